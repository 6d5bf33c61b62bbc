// Whether the engine matches a taught rule. It runs with the rule and without it, so no other rule's work can pass for this one's.
import type { SourceFile } from '../../code/codebase.js';
import { UNTYPED_RECEIVER } from '../../code/results.js';
import { ROUTING_SECTIONS } from '../../code/rules/routing.js';
import type { IdleRule } from '../../code/verdicts/idle-rules.js';
import { canonicalJson } from '../../core/hash.js';
import { fieldsOf } from '../../core/json.js';
import { linesNaming, symbolsOf } from '../taught/matches.js';
import { distinctRules, type TaughtRule } from '../taught/rules-file.js';
import { openTaught, type Pass } from '../taught/second-pass.js';
import type { Source } from './queue/source.js';

/** `adds` is the number of entry points or sinks that the engine owes to a route or a sink. */
export type Result = { fault: string; adds?: undefined } | { fault?: undefined; adds?: number };

/** What the engine makes of the code, as texts that can be compared. */
interface View {
  routes: Set<string>;
  sinks: Set<string>;
  all: string;
  idle: IdleRule[];
  /** The symbols of sinks that are undecided for want of their receiver's type. */
  untyped: Set<string>;
}

const NO_CALL =
  'the engine resolves no call to it. Name a library by its import, and a function of the project as `name`, `Class.name` or `module.name`';
const NO_EFFECT: Record<string, string> = {
  routes:
    'with it the engine finds no entry point that it lacked. Name the function as `Class.method` or `module.function`, and check `path` and `handler`',
  sinks:
    'with it the engine finds no sink that it lacked. Check the owner in `symbol`, `argument`, `category` and any conditions',
  checks: 'with it the engine finds no flaw that it lacked. Check that some call meets its conditions',
};
const NO_CHANGE =
  "the engine's results are the same without it. Check its name and any conditions, and send it with the rules that it completes";
/** These hold of every call to their symbol, whether or not any input gets from there to a sink today. */
const DESCRIBING = new Set(['sources', 'sanitizers', 'guards', 'passes']);

/** Gives a result for each of `tried`, in order. Of two rules that say the same, the first is kept. */
export async function tryRules(
  tried: readonly TaughtRule[],
  earlier: readonly TaughtRule[],
  source: Source,
  pass: Pick<Pass, 'policy' | 'cache'>,
): Promise<Result[]> {
  if (tried.length === 0) return [];
  const { snapshot } = source;
  const results = new Map<string, Result>();
  const viewOf = (files: readonly SourceFile[], without?: TaughtRule): Promise<View> => {
    const isIn = (key: string): boolean => key !== canonicalJson(without ?? null) && !results.get(key)?.fault;
    const rules = distinctRules([...earlier, ...tried]).filter((rule) => isIn(canonicalJson(rule)));
    return view(rules, files, pass);
  };
  const whole = await viewOf(snapshot.files);
  for (const rule of tried) {
    const fault = mayBeCalled(rule, whole, source) ? undefined : uncalledFault(rule, whole.idle);
    if (fault || needsOnlyACall(rule)) results.set(canonicalJson(rule), fault ? { fault } : {});
  }
  const open = (): TaughtRule[] => distinctRules(tried).filter((rule) => !results.has(canonicalJson(rule)));

  // In a large repository, the files that name the rules usually show enough, at a fraction of the cost.
  if (source.isLarge && open().length > 0) {
    const naming = new Set(tried.flatMap((rule) => linesNaming(rule, snapshot)).map(({ file }) => file));
    const files = snapshot.files.filter(({ path }) => naming.has(path));
    const part = await viewOf(files);
    for (const rule of open()) {
      const result = compare(rule, part, await viewOf(files, rule));
      if (!result.fault) results.set(canonicalJson(rule), result);
    }
  }
  // A rule whose symbol is never called still lists its namesakes, so the view is taken again without it.
  const hasFaults = [...results.values()].some(({ fault }) => fault);
  let current = hasFaults && open().length > 0 ? await viewOf(snapshot.files) : whole;
  for (const rule of open().toReversed()) {
    const without = await viewOf(snapshot.files, rule);
    const result = compare(rule, current, without);
    results.set(canonicalJson(rule), result);
    if (result.fault) current = without;
  }
  return tried.map((rule) => results.get(canonicalJson(rule)) as Result);
}

async function view(
  rules: readonly TaughtRule[],
  files: readonly SourceFile[],
  pass: Pick<Pass, 'policy' | 'cache'>,
): Promise<View> {
  const codebase = await openTaught(rules, files, pass);
  const entries = codebase.entryPoints();
  const listed = codebase.inventory().sinks;
  const { verdicts, notSinks, flaws } = await codebase.analyse(entries, listed);
  const untyped = new Set(verdicts.filter(({ reason }) => reason.includes(UNTYPED_RECEIVER)).map(({ id }) => id));
  const others = new Set(notSinks);
  const sinks = verdicts.filter(({ id }) => !others.has(id));
  return {
    routes: new Set(entries.map((entry) => JSON.stringify(entry))),
    sinks: new Set(sinks.map(({ id }) => id)),
    all: JSON.stringify([entries, sinks, flaws, codebase.access()]),
    // A rule about routes is judged by what it changes, since its call may be there and not run at start-up.
    idle: codebase.idleRules().filter(({ section }) => !ROUTING_SECTIONS.some((routing) => routing === section)),
    untyped: new Set(listed.filter(({ id }) => untyped.has(id)).map((sink) => sink.sink_symbol)),
  };
}

function compare({ section }: TaughtRule, withIt: View, without: View): Result {
  const fault = NO_EFFECT[section] ?? NO_CHANGE;
  if (withIt.all === without.all) return { fault };
  if (section !== 'routes' && section !== 'sinks') return {};
  const adds = [...withIt[section]].filter((each) => !without[section].has(each)).length;
  // A sink of some categories is not listed, and shows only as a finding.
  return adds > 0 ? { adds } : section === 'routes' ? { fault } : {};
}

function needsOnlyACall({ section, rule }: TaughtRule): boolean {
  const { symbol, when, unless } = fieldsOf(rule);
  return DESCRIBING.has(section) && symbol !== undefined && when === undefined && unless === undefined;
}

/** A sink whose only calls are on objects of unknown type. The project must declare its owner, or a slip would pass. */
function mayBeCalled(rule: TaughtRule, { untyped }: View, { snapshot, files }: Source): boolean {
  if (rule.section !== 'sinks') return false;
  const owners = symbolsOf(rule).flatMap((symbol) => (untyped.has(symbol) && /(\w+)\.\w+$/.exec(symbol)?.[1]) || []);
  return owners.some((owner) => {
    const declaration = new RegExp(`\\b(?:class|interface|module|type)\\s+${owner}\\b`);
    return files.some(({ path }) => declaration.test(snapshot.text(path)));
  });
}

function uncalledFault(rule: TaughtRule, idle: readonly IdleRule[]): string | undefined {
  const symbols = 'symbol' in fieldsOf(rule.rule) ? symbolsOf(rule) : [];
  const unmet = symbols.flatMap(
    (name) => idle.find(({ section, symbol }) => section === rule.section && symbol === name) ?? [],
  );
  if (symbols.length === 0 || unmet.length < symbols.length) return undefined;
  const nearest = unmet.find((each) => each.nearest)?.nearest;
  return nearest ? `${NO_CALL}. The nearest symbol is ${nearest}` : NO_CALL;
}
