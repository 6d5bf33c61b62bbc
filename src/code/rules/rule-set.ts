import { createRequire } from 'node:module';
import { ProbativeError } from '../../core/errors.js';
import { MAX_CLEARED_CATEGORIES } from './limits.js';
import { Routing } from './routing.js';
import type { BuiltinRule, Category, RuleFile, SinkRule, SourceRule } from './schema.js';
import { SymbolTable } from './symbols.js';

export interface RuleSource {
  file: RuleFile;
  /** The user's rules also match the project's own functions, and their patterns run on RE2. */
  fromUser: boolean;
}

export type ValueKind = BuiltinRule['on'][number];

export const EVERY_CATEGORY = -1;

/** One bit for each category that something can clear. Shared by all languages, since input flows into templates. */
export class Categories {
  private readonly details = new Map<string, Category>();
  private readonly bits = new Map<string, number>();

  constructor(sources: readonly RuleSource[]) {
    for (const { file } of sources) {
      for (const [name, category] of Object.entries(file.categories)) this.details.set(name, category);
    }
  }

  get(name: string): Category {
    const category = this.details.get(name);
    if (category) return category;
    const fix = `Use one of ${[...this.details.keys()].join(', ')}, or define it under "categories".`;
    throw new ProbativeError('unknown_category', `A rule names the unknown category "${name}".`, fix);
  }

  ruleNames(): string[] {
    return Array.from(this.details.values(), ({ rule }) => rule);
  }

  /** The rules of the flaws that have no sink in the inventory. */
  rulesOutsideInventory(): string[] {
    return [...this.details.values()].flatMap(({ rule, inventory }) => (inventory ? [] : [rule]));
  }

  /** Gives each name its bit, on first use. */
  mask(names: readonly string[]): number {
    let mask = 0;
    for (const name of names) {
      if (name === 'all') return EVERY_CATEGORY;
      if (!this.bits.has(name)) {
        if (this.bits.size === MAX_CLEARED_CATEGORIES) {
          const message = `Sanitisers and guards name more than ${MAX_CLEARED_CATEGORIES} categories.`;
          throw new ProbativeError('too_many_categories', message, 'Merge some of your own categories.');
        }
        this.bits.set(name, 1 << this.bits.size);
      }
      mask |= this.bits.get(name) ?? 0;
    }
    return mask;
  }

  /** Whether a mask made by `mask` covers the category. */
  covers(mask: number, name: string): boolean {
    return (mask & (this.bits.get(name) ?? 1 << MAX_CLEARED_CATEGORIES)) !== 0;
  }
}

/** The rules that hold for one language, indexed for the inventory and the analysis. */
export class RuleSet {
  readonly symbols = new SymbolTable();
  /** The user's rules alone. */
  readonly userSymbols = new SymbolTable();
  readonly routing = new Routing(this.symbols);
  readonly hasUserRules: boolean;
  readonly sinksByName = new Map<string, { symbol: string; rule: SinkRule }[]>();
  /** The last name of every sink, for a search in text that would not parse. */
  readonly sinkNames = new Map<string, { symbol: string; rule: SinkRule }[]>();
  readonly parameterSources = new Map<string, SourceRule>();
  readonly variableSources = new Map<string, SourceRule>();
  readonly likelyHandlers: RuleFile['likely_handlers'];
  readonly notInput: RuleFile['not_input'];
  private readonly fixes: RuleFile['fixes'];
  private readonly methods = new Map<string, BuiltinRule[]>();
  private readonly patterns = new Map<string, { test(text: string): boolean }>();

  constructor(
    sources: readonly RuleSource[],
    readonly categories: Categories,
    caseInsensitive: boolean,
  ) {
    this.hasUserRules = sources.some(({ fromUser }) => fromUser);
    this.notInput = sources.flatMap(({ file }) => file.not_input);
    this.fixes = sources.toReversed().flatMap(({ file }) => file.fixes);
    this.likelyHandlers = sources.flatMap(({ file }) => file.likely_handlers);
    for (const { file, fromUser } of sources) {
      // Users write names as their code does.
      const spell = (name: string): string[] => {
        const dotted = fromUser ? name.replace(/::|->|\\/g, '.').replace(/^\./, '') : name;
        return fromUser && caseInsensitive ? [...new Set([dotted, dotted.toLowerCase()])] : [dotted];
      };
      indexSymbols(file, this.symbols, spell);
      if (fromUser) indexSymbols(file, this.userSymbols, spell);
      this.indexNames(file, spell);
      this.routing.add(file, fromUser, spell);
    }
  }

  /** The operation that a method of this name is, on a value of one of these kinds. Earlier kinds win. */
  method(name: string, kinds: readonly ValueKind[], property = false, count?: number): BuiltinRule | undefined {
    // `*` is any method of a function, as where a lambda implements an interface.
    const named = this.methods.get(name);
    const isOwn = kinds[0] !== 'function' || named?.some(({ on }) => on.includes('function'));
    const rules = isOwn ? named : (this.methods.get('*') ?? named);
    if (!rules) return undefined;
    for (const kind of kinds) {
      const rule = rules.findLast(
        (candidate) =>
          candidate.on.includes(kind) &&
          Boolean(candidate.property) === property &&
          (count === undefined || (candidate.arguments?.includes(count) ?? true)),
      );
      if (rule) return rule;
    }
    return undefined;
  }

  /** The category's fix, and the first advice that fits. The user's own advice comes first. */
  fixFor(category: string, place: { symbol: string; file: string; imports: readonly string[] }): string {
    const fits = ({ matches, imports }: RuleFile['fixes'][number]): boolean =>
      (!matches || this.matches(matches, `${place.symbol} ${place.file}`)) &&
      (!imports || place.imports.some((name) => this.matches(imports, name)));
    const fitting = this.fixes.filter((fix) => fix.category.includes(category) && fits(fix));
    // Imports do not tell which of two libraries a call belongs to, so each gets its own example.
    const rivals = fitting[0]?.imports ? fitting.filter(({ imports }) => imports) : [];
    const named = rivals.map(({ imports = '', advice }) => {
      const library = place.imports.find((name) => this.matches(imports, name));
      return `With ${library}: ${advice.replace(/^For example, /, '')}`;
    });
    const advice = named.length > 1 ? named : (fitting[0]?.advice ?? []);
    return [this.categories.get(category).fix, advice].flat().join(' ');
  }

  /** Tests a rule's pattern, ignoring letter case. RE2 takes linear time, whoever wrote the pattern or the text. */
  matches(pattern: string, text: string): boolean {
    let compiled = this.patterns.get(pattern);
    if (!compiled) {
      const { RE2JS } = createRequire(import.meta.url)('re2js') as typeof import('re2js');
      const regex = RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE);
      compiled = { test: (subject) => regex.test(subject) };
      this.patterns.set(pattern, compiled);
    }
    return compiled.test(text);
  }

  private indexNames(file: RuleFile, spell: (name: string) => string[]): void {
    for (const rule of file.sinks) {
      this.categories.get(rule.category);
      for (const symbol of rule.symbol.flatMap(spell)) {
        const name = symbol.slice(symbol.lastIndexOf('.') + 1);
        append(this.sinkNames, name, { symbol, rule });
        const listed = this.sinksByName.get(name)?.some((other) => other.rule === rule);
        if (rule.by_name && !listed) append(this.sinksByName, name, { symbol, rule });
      }
    }
    for (const rule of file.checks) this.categories.get(rule.category);
    for (const rule of [...file.sanitizers, ...file.guards]) this.categories.mask(rule.clears);
    for (const rule of file.sanitizers) this.categories.mask(rule.unrelated);
    for (const rule of file.passes) this.categories.mask(rule.restores);
    for (const rule of file.sources) {
      for (const name of rule.parameter ?? []) this.parameterSources.set(name, rule);
      for (const name of rule.variable ?? []) this.variableSources.set(name, rule);
    }
    for (const rule of file.builtins) {
      for (const name of rule.method ?? []) append(this.methods, name, rule);
    }
  }
}

function indexSymbols(file: RuleFile, table: SymbolTable, spell: (name: string) => string[]): void {
  const entries = (symbols: string[] | undefined, givesInput = false) =>
    (symbols ?? []).flatMap(spell).map((name) => table.entry(name, givesInput));
  for (const { symbol, is } of file.aliases) for (const entry of entries(symbol)) entry.alias = is;
  for (const { symbol, type } of file.returns) for (const entry of entries(symbol)) entry.returns = type;
  for (const entry of entries(file.safe_types)) entry.safeType = true;
  for (const entry of entries(file.calls_once)) entry.callsOnce = true;
  for (const rule of file.sources) {
    for (const entry of entries(rule.symbol, rule.origin === 'request')) entry.sources.push(rule);
  }
  for (const list of ['sinks', 'sanitizers', 'passes', 'guards', 'checks', 'builtins', 'renders'] as const) {
    for (const rule of file[list]) for (const entry of entries(rule.symbol)) (entry[list] as unknown[]).push(rule);
  }
}

export function append<Key, Item>(map: Map<Key, Item[]>, key: Key, item: Item): void {
  const items = map.get(key);
  if (items) items.push(item);
  else map.set(key, [item]);
}

/** The rule knows its argument by position alone, and a call with this many positional arguments has none there. */
export function choosesByPosition({ argument }: Pick<SinkRule, 'argument'>, count: number): boolean {
  return argument.every((choice) => typeof choice === 'number') && argument.some((choice) => Number(choice) >= count);
}
