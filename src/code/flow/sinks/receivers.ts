// Whether a method of an object of unknown type is a sink. The object's name makes that likelier, and never rules it out.

import { isLogStream } from '../../inventory/log-streams.js';
import { lastName } from '../../ir/walk.js';
import { UNTYPED_RECEIVER } from '../../results.js';
import type { SinkRule } from '../../rules/schema.js';
import type { Call } from '../calls/call.js';
import { guardedMarks } from '../interpreter/guards.js';
import { applies, argumentSyntax, chosenArguments } from '../libraries/conditions.js';
import { doubt } from '../recorder.js';
import { describe } from '../state/history.js';
import type { Machine } from '../state/machine.js';
import { deepMarksOfAll, isMarked } from '../values/containers.js';
import { TRAIT } from '../values/marks.js';
import { skeletonOf } from '../values/text.js';
import { noteDoubtedInputs } from './doubted-inputs.js';

/** Text in a sink's own language tells more than any name. */
const LANGUAGES: Record<string, RegExp> = {
  sql: /^[\s(]*(select\s.*\sfrom|insert\s+into|update\s.*\sset|delete\s+from|(drop|create|alter)\s+table|with\s.*\sselect)\s/is,
  html: /<\/?(html|body|div|span|h[1-6]|p|a|b|li|td|script)[\s>]/i,
  xpath: /^\/\/?[\w*]+.*\[/,
  ldap: /^\(([&|!]\(|\w+=)/,
};
/** Few methods of such names are anything but sinks, unlike `get`, `run` or `send`. */
const DISTINCT = /exec|query|sql|prepare|raw|xpath|from_string/i;
const STANDARD_STREAM = /^(?:process|sys)\.std(?:err|out)$/;

export function isLikelySink(machine: Machine, rule: SinkRule, call: Call): boolean {
  if (typeof rule.by_name !== 'string') return rule.by_name === true;
  const receiver = argumentSyntax(call, 'receiver');
  if (machine.rules.matches(rule.by_name, receiver ? lastName(receiver) : '')) return true;
  const isStandardStream = call.receiver?.shapes.every((shape) => STANDARD_STREAM.test(describe(shape)));
  if (rule.category === 'html' && (isStandardStream || isLogStream(receiver))) return false;
  const language = LANGUAGES[rule.category];
  return chosenArguments(call, rule.argument).some(
    (value) => value.marks.length > 0 && language?.test(skeletonOf(value)),
  );
}

/** Lists a call that nothing shows to be the sink, where it would be a flaw if it were. */
export function doubtReceiver(machine: Machine, rule: SinkRule, symbol: string, call: Call): void {
  const { rules, recorder } = machine;
  if (machine.wiring || !machine.live || !DISTINCT.test(call.name)) return;
  const input = guardedMarks(machine, deepMarksOfAll(chosenArguments(call, rule.argument), 1)).find(
    ({ origin, traits, clears }) =>
      origin === 'request' && !(traits & TRAIT.number) && !rules.categories.covers(clears, rule.category),
  );
  if (!input || rules.method(call.name, ['list', 'map', 'text']) || !applies(machine, rule, call, 'may')) return;
  const seen = recorder.observe(call.file, call.at, rule.category, symbol, true);
  doubt(seen, 'lost_input', `${input.label}, and ${UNTYPED_RECEIVER}`);
  noteDoubtedInputs(machine, seen, [input]);
}

/** Where other code assigns the variable or field, the object that start-up left there may have given way to a sink's. */
export function doubtReplaced(machine: Machine, call: Call): void {
  const replaced = call.receiver?.marks.find(({ traits }) => traits & TRAIT.replaced);
  if (!replaced || machine.wiring) return;
  for (const { category, symbol, literal } of machine.frame.file.sitesAt(call.at) ?? []) {
    if (literal || !isMarked(call.args.slice(0, 1), 1)) continue;
    const seen = machine.recorder.observe(call.file, call.at, category, symbol, true);
    doubt(seen, 'unknown_value', `an argument of a method of ${replaced.label}`);
  }
}

/** A user's sink, such as `Db.run`, may be any `run` of an object whose type is not known. */
export function doubtOwner(machine: Machine, call: Call): void {
  const { rules, recorder } = machine;
  if (!rules.hasUserRules || machine.wiring || !machine.live) return;
  for (const { rule, symbol } of rules.sinkNames.get(call.name) ?? []) {
    const isUsersMethod = symbol.includes('.') && rules.userSymbols.exactly(symbol)?.sinks.includes(rule);
    if (!isUsersMethod || rule.by_name === true || rule.assigned) continue;
    const open = guardedMarks(machine, deepMarksOfAll(chosenArguments(call, rule.argument), 1)).find(
      ({ traits, clears }) => !(traits & TRAIT.number) && !rules.categories.covers(clears, rule.category),
    );
    if (!open || !applies(machine, rule, call, 'may')) continue;
    const seen = recorder.observe(call.file, call.at, rule.category, symbol, true);
    doubt(seen, 'lost_input', `${open.label}, and ${UNTYPED_RECEIVER}`);
    noteDoubtedInputs(machine, seen, [open]);
  }
}
