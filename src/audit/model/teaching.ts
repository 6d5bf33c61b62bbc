// Rules in an answer: each must have the form of a rule, name real code, and be one that the engine matches.
import { z } from 'zod';
import { Codebase } from '../../code/codebase.js';
import type { Rules } from '../../code/rules/load.js';
import type { IdleRule } from '../../code/verdicts/idle-rules.js';
import { parseYaml } from '../../core/document.js';
import { messageOf, ProbativeError } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { canonicalJson } from '../../core/hash.js';
import { fieldsOf, isObject } from '../../core/json.js';
import { counted } from '../../core/numbers.js';
import type { Cache } from '../../store/cache.js';
import { MAX_REASON_CHARACTERS } from '../limits.js';
import type { Outcome, Worked } from '../orchestrator.js';
import type { Policy } from '../policy/policy.js';
import { placeOf } from '../report/wording.js';
import { TAUGHT_FILE } from '../taught/file-name.js';
import { labelOf, linesNaming, namesOf, symbolsOf, wordsIn } from '../taught/matches.js';
import { canOnlyAdd, type TaughtRule, withTaughtRules, writeTaught } from '../taught/rules-file.js';
import { secondPass } from '../taught/second-pass.js';
import type { CheckedPart } from './checks/answer.js';
import { isCode } from './checks/citations.js';
import type { Mask } from './checks/secrets.js';
import { type Engine, engineOf } from './engine-state.js';
import { MAX_RULES_PER_ANSWER, MAX_TITLE_CHARACTERS } from './limits.js';

export interface Classroom {
  root: string;
  policy: Pick<Policy, 'rules' | 'pendingRules' | 'threatModel'>;
  cache?: Cache;
}

type Place = { file: string; line: number };
/** A rule on its way through the checks. `place` is a line of code that it names. */
type Candidate = TaughtRule &
  Pick<CheckedPart, 'path' | 'isMalformed'> & { why: string; lines: Place[]; place?: Place; fault?: string };

/** A call may be listed on any of its lines, and an annotation's route on the method below it. */
const NEARBY_LINES = 5;
const NO_ROUTE =
  'with it the engine still finds no entry point there. Name the function as `Class.method` or `module.function`, and check `path` and `handler`';
const NO_CALL =
  'the engine resolves no call to it. Name a library by its import, and a function of the project as `name`, `Class.name` or `module.name`';
const NO_SINK = 'with it the engine still finds no sink there. Check `argument`, `category` and any conditions';

/** Checks the rules, and gives the engine's results with the good ones added to `earlier`. */
export async function teach(
  given: unknown,
  engine: Engine,
  earlier: readonly TaughtRule[],
  room: Classroom,
  mask: Mask,
): Promise<{ parts: CheckedPart[]; engine?: Engine; write(reviewer: string): string | undefined }> {
  const candidates = candidatesIn(given, mask);
  for (const candidate of candidates) {
    candidate.fault ??= formFault(candidate, room.policy.rules);
    candidate.isMalformed = candidate.fault !== undefined;
    candidate.fault ??= await faultOf(candidate, engine);
    candidate.fault ??= await argumentFault(candidate, engine, room);
  }
  const good = (): Candidate[] => candidates.filter(({ fault }) => !fault);
  const tried = good();
  // Rules that must wait for a commit take part in the trial, which shows what they match, and in nothing else.
  const trial =
    tried.length > 0 ? await passWith([...earlier.filter(canOnlyAdd), ...tried.map(plain)], engine, room) : undefined;
  const idle = trial?.codebase.idleRules() ?? [];
  for (const candidate of tried) candidate.fault = trial && idleFault(candidate, trial.outcome, idle);
  const rules = [...earlier, ...good().map(plain)];
  let taught: Engine | undefined;
  if (trial && good().length === tried.length && tried.every(canOnlyAdd)) taught = engineAfter(trial, engine, rules);
  else if (good().some(canOnlyAdd)) taught = await applyRules(engine, rules, room);

  const parts = candidates.map((candidate): CheckedPart => {
    const { path, place, fault, isMalformed } = candidate;
    const head = { kind: 'rule' as const, title: truncate(labelOf(candidate), MAX_TITLE_CHARACTERS), ...place };
    if (fault)
      return {
        path,
        isMalformed,
        checked: { ...head, type: 'refused', reason: truncate(mask(fault), MAX_REASON_CHARACTERS) },
      };
    return {
      path,
      checked: { ...head, type: 'rule', rule: plain(candidate), effect: effectOf(candidate, taught?.outcome) },
    };
  });
  /** Gives a warning if the file cannot be written. The rules still hold for this review. */
  const write = (reviewer: string): string | undefined => {
    const commented = good().map((candidate) => {
      const where = candidate.place ? placeOf(candidate.place) : '';
      const caution = canOnlyAdd(candidate) ? [] : ['IT CAN CLEAR OR LOWER A FINDING.'];
      return {
        ...plain(candidate),
        comment: [`From ${reviewer}, for ${where}.`, ...caution, candidate.why].join(' ').trim(),
      };
    });
    try {
      if (commented.length > 0) writeTaught(room.root, room.policy.rules, commented);
      return undefined;
    } catch (error) {
      return `The rules hold for this review only, since ${TAUGHT_FILE} was not written: ${messageOf(error)}`;
    }
  };
  return { parts, engine: taught, write };
}

/** `rules` are all that the review holds. The engine's earlier results are kept, and added to. */
export async function applyRules(engine: Engine, rules: readonly TaughtRule[], room: Classroom): Promise<Engine> {
  return engineAfter(await passWith(rules.filter(canOnlyAdd), engine, room), engine, rules);
}

function passWith(
  rules: readonly TaughtRule[],
  { outcome, near }: Engine,
  { policy, cache }: Classroom,
): Promise<Worked> {
  const distinct = new Map([...policy.pendingRules, ...rules].map((rule) => [canonicalJson(rule), rule]));
  return secondPass(outcome, [...distinct.values()], { goal: 'audit', snapshot: near.source.snapshot, policy, cache });
}

function engineAfter({ outcome, codebase }: Worked, { near }: Engine, rules: readonly TaughtRule[]): Engine {
  return engineOf(outcome, near.source.snapshot, codebase.callGraph(), rules.length);
}

function plain({ section, rule }: TaughtRule): TaughtRule {
  return { section, rule };
}

/** A rule file as an object or as YAML, or a list of those. */
function candidatesIn(given: unknown, mask: Mask): Candidate[] {
  const refused = (path: string, fault: string): Candidate[] => [
    { section: 'rules', rule: {}, path, why: '', lines: [], fault },
  ];
  const candidates = [given ?? []].flat().flatMap((file): Candidate[] => {
    let document: unknown = file;
    try {
      if (typeof file === 'string') document = parseYaml(file, 'rules', z.unknown());
    } catch (error) {
      return refused('rules', messageOf(error));
    }
    if (!isObject(document))
      return refused('rules', 'it is not a rule file, such as {"sinks": [{"symbol": "db.run", "category": "sql"}]}');
    const { version: _version, language: _language, ...sections } = document;
    return Object.entries(sections).flatMap(([name, rules]): Candidate[] => {
      const section = truncate(mask(name), MAX_TITLE_CHARACTERS);
      if (!Array.isArray(rules))
        return refused(
          `rules.${section}`,
          `\`${section}\` is not a list of rules, as \`routes\`, \`sources\` or \`sinks\` is`,
        );
      return rules.map((written, index) => {
        const masked: unknown = JSON.parse(JSON.stringify(written ?? null), (_key, value) =>
          typeof value === 'string' ? mask(value) : value,
        );
        const { why, ...rule } = fieldsOf(masked);
        return {
          section,
          rule,
          path: `rules.${section}[${index}]`,
          why: truncate(String(why ?? ''), MAX_REASON_CHARACTERS),
          lines: [],
        };
      });
    });
  });
  if (candidates.length <= MAX_RULES_PER_ANSWER) return candidates;
  const message = `The answer was not taken: it has ${candidates.length} rules, and the limit is ${MAX_RULES_PER_ANSWER}.`;
  throw new ProbativeError('bad_answer', message, 'Join symbols with braces, or answer the item again with the rest.');
}

function formFault(candidate: Candidate, own: Rules): string | undefined {
  try {
    withTaughtRules(own, [candidate]);
    return undefined;
  } catch (error) {
    if (!(error instanceof ProbativeError)) throw error;
    return error.message.replace(new RegExp(`${TAUGHT_FILE}[:\\d]* ?`, 'g'), '').replaceAll('\n', ' ');
  }
}

async function faultOf(candidate: Candidate, { near, changed }: Engine): Promise<string | undefined> {
  const { snapshot } = near.source;
  const [first] = changed;
  if (first) return `${first} has changed since the review began. Start a new review`;
  const names = namesOf(candidate);
  if (names.length === 0 || names.some((words) => words.length === 0)) return 'it names nothing, or everything';
  candidate.lines = linesNaming(candidate, snapshot);
  for (const place of candidate.lines) {
    if (!(await isCode(snapshot, place.file, place.line))) continue;
    candidate.place = place;
    break;
  }
  if (!candidate.place) return `no line of code names ${names.map((words) => words.at(-1)).join(' or ')}`;
  const roots = [...new Set(names.map(([root = '']) => root.toLowerCase()))];
  const mentions = (path: string): boolean => {
    const text = `${path}\n${snapshot.text(path)}`.toLowerCase();
    return roots.some((root) => text.includes(root) && wordsIn(text).has(root));
  };
  return near.source.files.some(({ path }) => mentions(path)) ? undefined : `no code names ${roots.join(' or ')}`;
}

/** Another rule may list the same call, so the argument is tried alone, under categories that stand in for its own. */
async function argumentFault(
  candidate: Candidate,
  { near }: Engine,
  { policy }: Classroom,
): Promise<string | undefined> {
  const { symbol, category, assigned, argument = 0 } = fieldsOf(candidate.rule);
  if (candidate.section !== 'sinks' || symbol === undefined || assigned) return undefined;
  const [any, chosen] = ['ldap', 'xpath', 'nosql'].filter((name) => name !== String(category).toLowerCase());
  const rules = withTaughtRules(policy.rules, [
    { section: 'sinks', rule: { symbol, category: any, argument: 'all' } },
    { section: 'sinks', rule: { symbol, category: chosen, argument } },
  ]);
  const naming = new Set(candidate.lines.map(({ file }) => file));
  const files = near.source.snapshot.files.filter(({ path }) => naming.has(path));
  const { sinks } = (await Codebase.open(files, { rules, threatModel: policy.threatModel })).inventory();
  const lists = (name?: string): boolean =>
    sinks.some((sink) => sink.category === name && isNamedBy(candidate, sink.sink_symbol));
  if (!lists(any) || lists(chosen)) return undefined;
  return `no call to it passes the argument ${JSON.stringify(argument)}. Positions count from 0, and a name must be written at the call`;
}

function isNamedBy(candidate: Candidate, symbol: string): boolean {
  const words = wordsIn(symbol);
  return namesOf(candidate).some((name) => words.has(name.at(-1)?.toLowerCase() ?? ''));
}

function isAt({ lines }: Candidate): (place: Place) => boolean {
  return ({ file, line }) => lines.some((named) => named.file === file && Math.abs(named.line - line) <= NEARBY_LINES);
}

/** What the engine lists for a route or a sink shows whether the rule matched. */
function matchesOf(candidate: Candidate, { map, findings }: Outcome): Place[] | undefined {
  if (candidate.section === 'routes') return map.entry_points.filter(isAt(candidate));
  if (candidate.section !== 'sinks') return undefined;
  const category = String(fieldsOf(candidate.rule).category).toLowerCase();
  const sinks = map.sink_inventory.filter(
    (sink) => sink.category === category && isNamedBy(candidate, sink.sink_symbol),
  );
  if (sinks.length > 0) return sinks;
  // Some categories are not in the inventory, and show only as findings.
  const others = new Set(map.sink_inventory.filter((sink) => sink.category !== category).map(({ id }) => id));
  return findings
    .filter(({ rests_on: rules, sink_id: id = '' }) => rules?.includes(labelOf(candidate)) && !others.has(id))
    .filter(isAt(candidate));
}

function idleFault(candidate: Candidate, outcome: Outcome, idle: readonly IdleRule[]): string | undefined {
  if (candidate.section === 'routes') return matchesOf(candidate, outcome)?.length ? undefined : NO_ROUTE;
  const symbols = 'symbol' in fieldsOf(candidate.rule) ? symbolsOf(candidate) : [];
  const unmet = symbols.flatMap(
    (name) => idle.find(({ section, symbol }) => section === candidate.section && symbol === name) ?? [],
  );
  if (symbols.length === 0 || unmet.length < symbols.length)
    return matchesOf(candidate, outcome)?.length === 0 ? NO_SINK : undefined;
  const nearest = unmet.find((rule) => rule.nearest)?.nearest;
  return nearest ? `${NO_CALL}. The nearest symbol is ${nearest}` : NO_CALL;
}

function effectOf(candidate: Candidate, outcome: Outcome | undefined): string {
  if (!canOnlyAdd(candidate) || !outcome) return `it takes effect once a person commits ${TAUGHT_FILE}`;
  const matches = matchesOf(candidate, outcome);
  const found = outcome.findings.filter(({ rests_on: rules }) => rules?.includes(labelOf(candidate)));
  const noun = candidate.section === 'routes' ? 'entry point' : 'sink';
  return `the engine now has ${matches ? `${counted(matches.length, noun)} there, and ` : ''}${counted(found.length, 'finding')} resting on it`;
}
