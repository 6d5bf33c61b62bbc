export interface Activation {
  name: string;
  tokens: number;
  ttlMs: number;
  /** Milliseconds since 1970. */
  expiresAt: number;
}

export interface ActivationOutcome {
  activated: string[];
  evicted: string[];
  /** Asked for, but with no room beside the others that were asked for. */
  overBudget: string[];
}

/** The tools in a model's view. Their cost never passes the budget. The caller owns the clock, and calls `expire`. */
export class ActiveSet {
  /** Least recently used first. */
  private readonly entries = new Map<string, Activation>();

  constructor(readonly budgetTokens: number) {}

  get tokens(): number {
    return this.list().reduce((sum, entry) => sum + entry.tokens, 0);
  }

  list(): Activation[] {
    return [...this.entries.values()];
  }

  /** Takes `tools` in order while they fit, and evicts older ones to make room. One request never evicts its own. */
  activate(tools: readonly { name: string; tokens: number }[], ttlMs: number, now: number): ActivationOutcome {
    const outcome: ActivationOutcome = { activated: [], evicted: [], overBudget: [] };
    let room = this.budgetTokens;
    for (const { name, tokens } of new Map(tools.map((tool) => [tool.name, tool])).values()) {
      if (tokens > room) {
        outcome.overBudget.push(name);
        continue;
      }
      room -= tokens;
      this.entries.delete(name);
      this.entries.set(name, { name, tokens, ttlMs, expiresAt: now + ttlMs });
      outcome.activated.push(name);
    }
    outcome.evicted = this.evict();
    return outcome;
  }

  /** Renews a tool's time to live. Returns nothing if it is not active. */
  use(name: string, now: number): Activation | undefined {
    const entry = this.entries.get(name);
    if (!entry || entry.expiresAt <= now) return undefined;
    const renewed = { ...entry, expiresAt: now + entry.ttlMs };
    this.entries.delete(name);
    this.entries.set(name, renewed);
    return renewed;
  }

  /** Returns the names that were active. */
  deactivate(names: readonly string[]): string[] {
    return names.filter((name) => this.entries.delete(name));
  }

  expire(now: number): string[] {
    return this.deactivate(this.list().flatMap((entry) => (entry.expiresAt <= now ? [entry.name] : [])));
  }

  /** Follows a changed catalogue, where a tool may have grown or gone. Returns the names that left. */
  reprice(tokensOf: (name: string) => number | undefined): string[] {
    const gone: string[] = [];
    for (const entry of this.list()) {
      const tokens = tokensOf(entry.name);
      if (tokens === undefined || tokens > this.budgetTokens) gone.push(entry.name);
      else this.entries.set(entry.name, { ...entry, tokens });
    }
    return [...this.deactivate(gone), ...this.evict()];
  }

  private evict(): string[] {
    const evicted: string[] = [];
    let excess = this.tokens - this.budgetTokens;
    for (const { name, tokens } of this.list()) {
      if (excess <= 0) break;
      excess -= tokens;
      evicted.push(name);
    }
    return this.deactivate(evicted);
  }
}
