// The rules about routes, by the last name of what they match.
import type { BindingRule, MiddlewareRule, MountRule, RouteRule } from './routing-schema.js';
import type { RuleFile } from './schema.js';
import type { SymbolTable } from './symbols.js';

interface Rules {
  routes: RouteRule;
  mounts: MountRule;
  middleware: MiddlewareRule;
  bindings: BindingRule;
}
export type Section = keyof Rules;
export type Listed<Which extends Section = Section> = {
  [Each in Which]: { section: Each; rule: Rules[Each]; symbol: string; fromUser: boolean };
}[Which];

/** A call may fit several rules. The first that can use its arguments wins. */
export const ROUTING_SECTIONS = ['mounts', 'routes', 'middleware', 'bindings'] as const;

export class Routing {
  readonly calls = new Map<string, Listed[]>();
  readonly annotations = new Map<string, Listed[]>();
  /** The types on which a call adds an HTTP route. */
  readonly routerTypes = new Set<string>();

  constructor(private readonly symbols: SymbolTable) {}

  get hasCalls(): boolean {
    return this.calls.size > 0;
  }

  add(file: RuleFile, fromUser: boolean, spell: (name: string) => string[]): void {
    for (const section of ROUTING_SECTIONS) {
      for (const rule of file[section]) {
        const written = 'symbol' in rule ? rule.symbol : undefined;
        const names = written ?? ('annotation' in rule ? rule.annotation : undefined) ?? [];
        for (const symbol of names.flatMap(spell)) {
          const listed = { section, rule, symbol, fromUser } as Listed;
          const dot = symbol.lastIndexOf('.');
          const [index, name] = [written ? this.calls : this.annotations, symbol.slice(dot + 1)];
          const others = index.get(name) ?? [];
          index.set(name, others);
          if (fromUser) others.splice(others.findLastIndex((other) => other.fromUser) + 1, 0, listed);
          else others.push(listed);
          const isHttp = listed.section === 'routes' && listed.rule.type === 'http';
          if (!written || symbol.startsWith('*.') || !(isHttp || section === 'mounts')) continue;
          // So that a parameter of this type is known for a router, and a wildcard import finds the name.
          this.symbols.entry(symbol);
          if (isHttp && dot > 0) this.routerTypes.add(symbol.slice(0, dot));
        }
      }
    }
  }

  /** Which of the names of one of the project's functions a user's rule has. */
  ownName(lastName: string, names: readonly (string | undefined)[]): string | undefined {
    return this.calls.get(lastName)?.find(({ symbol, fromUser }) => fromUser && names.includes(symbol))?.symbol;
  }
}
