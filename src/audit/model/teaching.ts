// Rules in an answer: each must have the form of a rule, name real code, and be one that the engine matches.
import { z } from 'zod';
import { Codebase } from '../../code/codebase.js';
import type { Rules } from '../../code/rules/load.js';
import { parseYaml } from '../../core/document.js';
import { messageOf, ProbativeError } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { fieldsOf, isObject } from '../../core/json.js';
import { counted } from '../../core/numbers.js';
import type { Cache } from '../../store/cache.js';
import type { Finding } from '../finding.js';
import { MAX_REASON_CHARACTERS } from '../limits.js';
import type { Policy } from '../policy/policy.js';
import { placeOf } from '../report/wording.js';
import { TAUGHT_FILE } from '../taught/file-name.js';
import { labelOf, linesNaming, namesOf, symbolsOf, wordsIn } from '../taught/matches.js';
import { canOnlyAdd, distinctRules, type TaughtRule, withTaughtRules, writeTaught } from '../taught/rules-file.js';
import { secondPass } from '../taught/second-pass.js';
import type { CheckedPart } from './checks/answer.js';
import { isCode } from './checks/citations.js';
import type { Mask } from './checks/secrets.js';
import { type Engine, engineOf } from './engine-state.js';
import { MAX_RULES_PER_ANSWER, MAX_TITLE_CHARACTERS } from './limits.js';
import type { Neighbours } from './queue/neighbours.js';
import { tryRules } from './rule-trial.js';

export interface Classroom {
  root: string;
  policy: Pick<Policy, 'rules' | 'pendingRules' | 'threatModel'>;
  cache?: Cache;
}

type Place = { file: string; line: number };
/** A rule on its way through the checks. `place` is a line of code that it names. */
type Candidate = TaughtRule &
  Pick<CheckedPart, 'path' | 'isMalformed'> & {
    why: string;
    lines: Place[];
    place?: Place;
    fault?: string;
    adds?: number;
  };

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
    candidate.fault ??= namesakeFault(candidate, engine.near);
    candidate.fault ??= await argumentFault(candidate, engine, room);
  }
  const good = (): Candidate[] => candidates.filter(({ fault }) => !fault);
  const tried = good();
  // Rules that must wait for a commit take part in the trial, which shows what they match, and in nothing else.
  const results = await tryRules(tried.map(plain), inForce(earlier, room), engine.near.source, room);
  for (const [at, candidate] of tried.entries()) Object.assign(candidate, results[at]);
  const rules = [...earlier, ...good().map(plain)];
  const taught = good().some(canOnlyAdd) ? await applyRules(engine, rules, room) : undefined;

  const parts = candidates.map((candidate): CheckedPart => {
    const { path, place, fault, isMalformed } = candidate;
    const head = { kind: 'rule' as const, title: truncate(labelOf(candidate), MAX_TITLE_CHARACTERS), ...place };
    if (fault)
      return {
        path,
        isMalformed,
        checked: {
          ...head,
          type: 'refused',
          reason: truncate(mask(fault), MAX_REASON_CHARACTERS),
          ...(candidate.why && { message: candidate.why }),
        },
      };
    const effect = effectOf(candidate, inForce(rules, room), taught?.outcome.findings ?? []);
    return { path, checked: { ...head, type: 'rule', rule: plain(candidate), effect } };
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
  const { snapshot } = engine.near.source;
  const pass = { goal: 'audit' as const, snapshot, policy: room.policy, cache: room.cache };
  const { outcome, codebase } = await secondPass(engine.outcome, inForce(rules, room), pass);
  return engineOf(outcome, snapshot, codebase.callGraph(), rules.length);
}

/** The rules that count before they are committed: those of the file, and then those of the review. */
function inForce(rules: readonly TaughtRule[], { policy }: Classroom): TaughtRule[] {
  return distinctRules([...policy.pendingRules, ...rules.filter(canOnlyAdd)]);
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

/** A name with no owner would match every function or method that has it, of which the reviewer may have read one. */
function namesakeFault(candidate: Candidate, near: Neighbours): string | undefined {
  const { symbol, by_name: byName } = fieldsOf(candidate.rule);
  if (symbol === undefined || candidate.section === 'access') return undefined;
  const symbols = symbolsOf(candidate);
  if (candidate.section === 'sinks' && (byName === true || symbols.some((name) => name.startsWith('*.'))))
    return "it would match that method of any object. Name the owner, and if the engine cannot tell a receiver's type, give `by_name` a pattern for the receiver's name";
  const functions = [...new Set(candidate.lines.map(({ file }) => file))].flatMap((file) => near.functionsIn(file));
  for (const [bare, ...more] of namesOf(candidate)) {
    if (more.length > 0 || symbols.includes(`${bare}.*`)) continue;
    const namesakes = functions.filter(({ name }) => name === bare).map(placeOf);
    if (namesakes.length > 1)
      return `it would match ${namesakes.length} functions, as at ${namesakes.slice(0, 2).join(' and ')}. Name the one that you mean as \`Class.${bare}\` or \`module.${bare}\``;
  }
  return undefined;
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

function effectOf(candidate: Candidate, rules: readonly TaughtRule[], findings: readonly Finding[]): string {
  if (!canOnlyAdd(candidate)) return `it takes effect once a person commits ${TAUGHT_FILE}`;
  const label = labelOf(candidate, rules);
  const found = findings.filter(({ rests_on: labels }) => labels?.includes(label));
  const noun = candidate.section === 'routes' ? 'entry point' : 'sink';
  const added = candidate.adds ? `${counted(candidate.adds, noun)} there, and ` : '';
  return `the engine now has ${added}${counted(found.length, 'finding')} resting on it`;
}
