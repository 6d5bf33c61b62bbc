import { MAX_ALIAS_HOPS } from './limits.js';
import type {
  BuiltinRule,
  CheckRule,
  GuardRule,
  PassRule,
  RenderRule,
  SanitizerRule,
  SinkRule,
  SourceRule,
} from './schema.js';

/** Everything that the rules say about one symbol. */
export interface SymbolRules {
  sources: SourceRule[];
  sinks: SinkRule[];
  sanitizers: SanitizerRule[];
  passes: PassRule[];
  guards: GuardRule[];
  checks: CheckRule[];
  builtins: BuiltinRule[];
  renders: RenderRule[];
  alias?: string;
  returns?: string;
  safeType?: true;
  callsOnce?: true;
}

const LISTS = ['sources', 'sinks', 'sanitizers', 'passes', 'guards', 'checks', 'builtins', 'renders'] as const;
/** Past this many names with no rule, a chain such as `a.b().c().d()` stops growing. */
const MAX_UNKNOWN_NAMES = 5;

function noRules(): SymbolRules {
  return { sources: [], sinks: [], sanitizers: [], passes: [], guards: [], checks: [], builtins: [], renders: [] };
}

export const NO_RULES: SymbolRules = noRules();

function combine(found: (SymbolRules | undefined)[]): SymbolRules {
  const present = found.filter((rules) => rules !== undefined);
  if (present.length < 2) return present[0] ?? NO_RULES;
  // The most exact comes first, and wins where only one value can.
  const combined: SymbolRules = Object.assign(noRules(), ...present.toReversed());
  for (const list of LISTS) Object.assign(combined, { [list]: present.flatMap((rules): unknown[] => rules[list]) });
  return combined;
}

/** The rules of one language, by symbol. */
export class SymbolTable {
  private readonly rules = new Map<string, SymbolRules>();
  private readonly owners = new Set<string>();
  private readonly inputOwners = new Set<string>();
  private readonly resolved = new Map<string, LibrarySymbol>();
  private readonly root = new LibrarySymbol(this, '', NO_RULES, 0);

  /** For filling the table, before any symbol is resolved. */
  entry(name: string, givesInput = false): SymbolRules {
    const rules = this.rules.get(name) ?? noRules();
    this.rules.set(name, rules);
    for (let dot = name.indexOf('.'); dot > 0; dot = name.indexOf('.', dot + 1)) {
      this.owners.add(name.slice(0, dot));
      if (givesInput) this.inputOwners.add(name.slice(0, dot));
    }
    return rules;
  }

  /** The symbol with this dotted name, after aliases. */
  resolve(name: string, aliasHops = 0): LibrarySymbol {
    let symbol = this.resolved.get(name);
    if (!symbol) {
      symbol = name.split('.').reduce((owner, part) => owner.member(part, aliasHops, true), this.root);
      this.resolved.set(name, symbol);
    }
    return symbol;
  }

  /** The rules written `*.name`. */
  onAnyReceiver(name: string): SymbolRules {
    return this.rules.get(`*.${name}`) ?? NO_RULES;
  }

  exactly(name: string): SymbolRules | undefined {
    return this.rules.get(name);
  }

  hasMembers(name: string): boolean {
    return this.owners.has(name);
  }

  hasSources(name: string): boolean {
    return this.inputOwners.has(name);
  }
}

/** A dotted name from outside the project. There is one object for each name, so that its rules are found once. */
export class LibrarySymbol {
  private readonly members = new Map<string, LibrarySymbol>();
  /** The rules describe its members, so a method that they do not list is not one of their sinks. */
  readonly described: boolean;
  /** Some rule names it or a member of it. */
  readonly known: boolean;
  /** Input can be read from it, as from a request. */
  readonly holdsInput: boolean;

  constructor(
    readonly table: SymbolTable,
    readonly name: string,
    readonly rules: SymbolRules,
    private readonly unknownNames: number,
  ) {
    this.described = table.hasMembers(name);
    this.known = this.described || table.exactly(name) !== undefined;
    this.holdsInput = table.hasSources(name);
  }

  /** Calling it is a sink. */
  get isCalledSink(): boolean {
    return this.rules.sinks.some(({ assigned }) => !assigned);
  }

  get lastName(): string {
    return this.name.slice(this.name.lastIndexOf('.') + 1);
  }

  /** The type of what calling it gives. */
  get result(): LibrarySymbol {
    return this.rules.returns === undefined ? this : this.table.resolve(this.rules.returns);
  }

  /** `inPath` is for a name that is spelt out in full, such as a package's, which is never shortened. */
  member(part: string, aliasHops = 0, inPath = false): LibrarySymbol {
    if (!inPath && this.unknownNames >= MAX_UNKNOWN_NAMES) return this.table.resolve('…').member(part);
    let symbol = this.members.get(part);
    if (!symbol) {
      symbol = this.makeMember(part, aliasHops);
      this.members.set(part, symbol);
    }
    return symbol;
  }

  private makeMember(part: string, aliasHops: number): LibrarySymbol {
    const { table } = this;
    const name = this.name ? `${this.name}.${part}` : part;
    const wild = this.name ? [table.exactly(`${this.name}.*`), table.exactly(`*.${part}`)] : [];
    const rules = combine([table.exactly(name), ...wild]);
    if (rules.alias !== undefined && rules.alias !== name && aliasHops < MAX_ALIAS_HOPS) {
      return table.resolve(rules.alias, aliasHops + 1);
    }
    const known = table.hasMembers(name) || table.exactly(name) !== undefined;
    return new LibrarySymbol(table, name, rules, known ? 0 : this.unknownNames + 1);
  }
}

/** A deserialiser, or a function that sets by a path, may fill an object that it is given. */
export function fillsArguments({ sinks }: SymbolRules): boolean {
  return sinks.some(({ category }) => category === 'deserialize' || category === 'polluting_path');
}
