// A branch on what a call says of the input may be a defence, whatever the call is named and whatever it gives.

import type { FunctionIR, Position } from '../../ir/ir.js';
import { type Clause, clauseAt, clausesOf } from '../../topics/clauses.js';
import { type Call, operandsOf } from '../calls/call.js';
import type { Frame, Machine } from '../state/machine.js';
import { RootNotes } from '../state/root.js';
import { picksPart, stepsSince } from '../values/keys.js';
import type { Mark } from '../values/marks.js';

/** These ask whether there is a value, read a part of one, or only convert it. */
const RESTRICTS_NOTHING =
  /empty|blank|null|nil|present|isset|^has_?(?:text|length|key)|^(?:len|length|strlen|size|count|isinstance|is_?(?:string|array)|get|trim|strip|str|to_?s(?:tring)?|(?:to_?)?(?:lower|upper)(?:case)?)$/i;
const FINDS_FILE = /^(?:is_?(?:file|dir(?:ectory)?)|(?:file_)?exists?(?:sync|\?)?|l?stat(?:sync)?)$/i;
const HOST = /\.(?:get_?)?(?:host(?:name)?|netloc|origin)(?:\(\))?$/i;
const LOOKS_UP = /^(?:get|find|find_?(?:one|unique|first|by_?(?:id|pk)))$/i;
const IDENTIFIER = /(?:[._(]id|[a-z]Id)\b/;
const MAX_TESTS_KEPT = 64;

interface Test {
  key: string;
  name: string;
  ir: FunctionIR;
  at: Position;
  /** The call stands in the branch's own condition, and not on the line before it. */
  isDirect: boolean;
  /** The input is the id of a record that has to exist, and such ids are seldom of the client's choice. */
  isRecordKey: boolean;
}

const testsMade = new RootNotes<Test>();

export function noteTestedInput({ root, frame: { ir } }: Machine, call: Call): void {
  const isTraced = ({ origin, key }: Mark): boolean => origin === 'request' && key !== '';
  const operands = operandsOf(call);
  if (!operands.some(({ marks }) => marks.some(isTraced))) return;
  const isLookup = call.receiver !== undefined && LOOKS_UP.test(call.name);
  if (!isLookup && RESTRICTS_NOTHING.test(call.name)) return;
  const clauses = clausesOf(ir);
  const clause = clauseAt(clauses, call.at);
  if (!clause) return;
  const next = clauses[clauses.indexOf(clause) + 1];
  const isDirect = clause.kind === 'if';
  if (!isDirect && !(next?.kind === 'if' && clause.assigned.some((name) => next.names.has(name)))) return;
  const mustExist = isLookup && leavesIfAbsent(clauses, clauses.indexOf(clause) + Number(!isDirect));
  const identifiers = mustExist
    ? call.args.flatMap(({ marks }) => marks.filter(({ key }) => IDENTIFIER.test(key)))
    : [];
  const tested = RESTRICTS_NOTHING.test(call.name) ? identifiers : operands.flatMap(({ marks }) => marks);
  const tests = testsMade.of(root);
  for (const mark of tested.filter(isTraced)) {
    const { key } = mark;
    const isRecordKey = identifiers.includes(mark);
    const isKnown = tests.some((test) => test.key === key && test.ir === ir && test.at === call.at);
    if (!isKnown && tests.length < MAX_TESTS_KEPT)
      tests.push({ key, name: call.name, ir, at: call.at, isDirect, isRecordKey });
  }
}

/** As in `if (!record) return`. */
function leavesIfAbsent(clauses: readonly Clause[], index: number): boolean {
  const test = clauses[index]?.value;
  const isNullTest =
    test?.kind === 'binary' && test.operator === '==' && test.right.kind === 'constant' && test.right.value === null;
  return (test?.kind === 'not' || isNullTest) && /^(?:return|throw)$/.test(clauses[index + 1]?.kind ?? '');
}

/** Whether the input was tested on its way here, and if so whether that test `likely` keeps an attack from this sink. */
export function testedBefore(machine: Machine, mark: Mark, category: string): 'perhaps' | 'likely' | undefined {
  const tests = testsMade
    .of(machine.root)
    .filter(
      (test) =>
        isOfSameValue(test, mark) && !isRunning(machine, test) && !(category === 'path' && FINDS_FILE.test(test.name)),
    );
  if (tests.length === 0) return undefined;
  // There is little else to test a redirect's target for, and an attack on a page is seldom the name of a file.
  const isFitting = ({ name, isDirect, isRecordKey }: Test): boolean =>
    (isRecordKey && category === 'path') ||
    (isDirect && (category === 'redirect' || (category === 'html' && FINDS_FILE.test(name))));
  return tests.some(isFitting) ? 'likely' : 'perhaps';
}

function isOfSameValue({ key, name }: Test, mark: Mark): boolean {
  if (HOST.test(key) && stepsSince(key.replace(HOST, ''), mark.key) !== undefined) return true;
  const steps = stepsSince(key, mark.key) ?? stepsSince(mark.key, key);
  // A call that the input went through is judged as a step of its path.
  return steps !== undefined && !picksPart(steps) && !steps.includes(`.${name}(`);
}

/** The sink is that very call, or lies inside it. */
function isRunning({ frame }: Machine, { ir, at }: Test): boolean {
  for (let open: Frame | undefined = frame; open; open = open.caller) if (open.ir === ir && open.at === at) return true;
  return false;
}
