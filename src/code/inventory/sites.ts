// Finding the sinks of one file.
import { inputOfLine, runsInput } from '../command-lines/roles.js';
import type { Argument, CallExpr, Expr, MemberExpr, Position } from '../ir/ir.js';
import { constantText, lastName } from '../ir/walk.js';
import { choosesByPosition, type RuleSet } from '../rules/rule-set.js';
import type { SinkRule } from '../rules/schema.js';
import { isLogStream } from './log-streams.js';
import type { Resolver } from './resolver.js';

export interface Site {
  at: Position;
  symbol: string;
  category: string;
  resolution: 'resolved' | 'by_name';
  /** The function that holds it. */
  function: number;
  /** Its argument is a literal, which clears it whether or not the analysis gets there. */
  literal?: true;
  /** The function is handed on here as a value, and called elsewhere. */
  passed?: true;
  flag?: string;
}

/** The sinks that a call, or an assignment to a member, may be. There is at most one for each category. */
export function sitesOf(expr: Expr, where: number, resolver: Resolver, rules: RuleSet): Site[] {
  const called = calledSites(expr, where, resolver, rules);
  const passed = expr.kind === 'call' ? passedSites(expr, where, resolver, rules) : [];
  const isFirst = (site: Site, index: number, all: Site[]): boolean =>
    all.findIndex(({ category }) => category === site.category) === index;
  return passed.length === 0 ? called : [...called, ...passed].filter(isFirst);
}

/** `submit(os.system, line)`. A class is more often a type than a function to call. */
function passedSites({ args, at }: CallExpr, where: number, resolver: Resolver, rules: RuleSet): Site[] {
  return args.flatMap(({ value }) => {
    const symbol = resolver.referenceIn(value, where);
    const sinks = symbol && !symbol.described ? symbol.rules.sinks : [];
    return sinks
      .filter(({ assigned, category }) => !assigned && rules.categories.get(category).inventory)
      .map(
        ({ category, flag }): Site => ({
          at,
          symbol: symbol?.name ?? '',
          category,
          resolution: 'resolved',
          function: where,
          passed: true,
          flag,
        }),
      );
  });
}

function calledSites(expr: Expr, where: number, resolver: Resolver, rules: RuleSet): Site[] {
  const use = sinkUseIn(expr);
  if (!use) return [];
  const name = lastName(use.callee);
  const resolution = resolver.resolve(use.callee, where);
  const symbol = typeof resolution === 'object' ? resolution : undefined;
  const exact = (symbol?.rules.sinks ?? []).map((rule) => ({ rule, symbol: symbol?.name ?? name }));
  const candidates = exact.length > 0 ? exact : candidatesByName(use.callee, name, where, resolver, rules);

  const sites: Site[] = [];
  for (const { rule, symbol: named } of candidates) {
    if (Boolean(rule.assigned) !== use.assigned || !rules.categories.get(rule.category).inventory) continue;
    if (writesToLog(rule, use.args) || isOtherHeader(rule, use.args, rules)) continue;
    const isByName =
      resolver.semantics.namesAnyArgument &&
      use.args.some(({ name }) => name !== undefined) &&
      choosesByPosition(rule, use.args.filter(({ name }) => name === undefined).length);
    const values = isByName ? undefined : argumentsFor(rule, use.args);
    if (values?.length === 0 || !(isByName || mayApply(rule, use.args))) continue;
    // As in `users.find((user) => …)`: a callback is no query, whatever the receiver is called.
    if (exact.length === 0 && values?.every(({ kind }) => kind === 'function')) continue;
    const literal =
      values?.every((value) => value.kind === 'constant' && isComplete(rule, String(value.value))) || undefined;
    const twin = sites.find(({ category }) => category === rule.category);
    if (twin) twin.literal &&= literal;
    else {
      const found = exact.length > 0 ? 'resolved' : 'by_name';
      sites.push({
        at: use.at,
        symbol: named,
        category: rule.category,
        resolution: found,
        function: where,
        literal,
        flag: rule.flag,
      });
    }
  }
  return sites;
}

/** As in `Fprintln(os.Stderr, text)`. The analysis still adds the sink if such a writer proves to be a response. */
function writesToLog({ category, when = [], argument }: SinkRule, [writer]: readonly Argument[]): boolean {
  const takesWriter = !argument.includes(0) && when.some((condition) => condition.argument.includes(0));
  return category === 'html' && takesWriter && isLogStream(writer?.value);
}

/** As in `setHeader('Vary', value)`: the literal that would make the call a redirect is another one. */
function isOtherHeader(
  { category, field: headers, when = [] }: SinkRule,
  args: readonly Argument[],
  rules: RuleSet,
): boolean {
  if (category !== 'redirect') return false;
  // Where the headers are not written out, the analysis adds the sink if it finds such a header among them.
  if (headers && when.length > 0) return !args.some(({ value }) => hasKey(value, headers));
  return when.some(({ argument, field, matches }) => {
    const [name, ...others] = argumentsFor({ argument }, args) ?? [];
    if (!matches || field || others.length > 0 || name?.kind !== 'constant') return false;
    return !rules.matches(matches, String(name.value));
  });
}

function hasKey(value: Expr, names: readonly string[]): boolean {
  if (value.kind !== 'map') return false;
  return value.entries.some((entry) => names.includes(constantText(entry.key) ?? '') || hasKey(entry.value, names));
}

/** A command may get more words later, or read its script from standard input. */
function isComplete(rule: SinkRule, text: string): boolean {
  if (rule.words && (rule.words.kept_in || !rule.words.or_line)) return false;
  return rule.category !== 'command' || !runsInput(inputOfLine(text));
}

function sinkUseIn(expr: Expr): (Pick<CallExpr, 'callee' | 'args' | 'at'> & { assigned: boolean }) | undefined {
  if (expr.kind === 'call')
    return expr.mode === 'decorate'
      ? undefined
      : { callee: expr.callee, args: expr.args, at: expr.at, assigned: false };
  if (expr.kind !== 'assign') return undefined;
  const { target } = expr;
  const key = target.kind === 'index' ? constantText(target.index) : undefined;
  const callee: MemberExpr | undefined =
    target.kind === 'member'
      ? target
      : target.kind === 'index' && key
        ? { kind: 'member', object: target.object, name: key, at: target.at }
        : undefined;
  return callee && { callee, args: [{ value: expr.value }], at: callee.at, assigned: true };
}

function candidatesByName(
  callee: Expr,
  name: string,
  where: number,
  resolver: Resolver,
  rules: RuleSet,
): { rule: SinkRule; symbol: string }[] {
  // The user's sinks may be the project's own functions, which only the analysis can resolve.
  const usersOwn = (rules.sinkNames.get(name) ?? []).filter(({ rule, symbol }) =>
    rules.userSymbols.exactly(symbol)?.sinks.includes(rule),
  );
  if (callee.kind !== 'member') return usersOwn;
  const receiver = resolver.resolve(callee.object, where);
  const anywhere = rules.symbols.onAnyReceiver(name).sinks.map((rule) => ({ rule, symbol: name }));
  if (receiver === 'own' || receiver?.described) return usersOwn;
  const fitting = (rules.sinksByName.get(name) ?? []).filter(
    ({ rule }) =>
      rule.by_name === true ||
      (typeof rule.by_name === 'string' && rules.matches(rule.by_name, lastName(callee.object))),
  );
  return [...usersOwn, ...anywhere, ...fitting];
}

/** The arguments that the rule names. Nothing where that cannot be told, as after a spread. */
function argumentsFor(rule: Pick<SinkRule, 'argument'>, args: readonly Argument[]): Expr[] | undefined {
  if (args.some(({ spread }) => spread) || rule.argument.includes('receiver')) return undefined;
  const positional = args.filter(({ name }) => name === undefined);
  const chosen = rule.argument.flatMap((choice) => {
    if (choice === 'all') return args;
    if (choice === 'last') return positional.slice(-1);
    return typeof choice === 'number'
      ? positional.slice(choice, choice + 1)
      : args.filter(({ name }) => name === choice);
  });
  return chosen.map(({ value }) => value);
}

/** A sink that needs an option, such as `shell=True`, is none where that argument is not even written. */
function mayApply(rule: SinkRule, args: readonly Argument[]): boolean {
  return (rule.when ?? []).every(
    (condition) => condition.present === false || argumentsFor(condition, args)?.length !== 0,
  );
}
