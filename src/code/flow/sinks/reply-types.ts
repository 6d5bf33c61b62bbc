// A reply is no page only if every type that it is given, then or later, says so.

import { isNoPageType, mayMakePage, RETYPES_REPLY } from '../../inventory/retyping.js';
import { walkExpr } from '../../ir/walk.js';
import type { Condition, SinkRule } from '../../rules/schema.js';
import { clausesOf } from '../../topics/clauses.js';
import type { Call } from '../calls/call.js';
import { usable } from '../interpreter/members.js';
import { applies, chosenArguments } from '../libraries/conditions.js';
import { historyOf, UNKNOWN_ENTRY } from '../state/history.js';
import type { Machine } from '../state/machine.js';
import { objectsOf } from '../values/values.js';

const ASKS_FOR_TYPE = /html|json|plain/;
/** The type in a line of an object's history, such as `Set(Content-Type,text/plain)`. */
const GIVEN_TYPE = /(?:content.?type(?!.?options)|^type(?=\())\W*([^,]*)/gi;

/** A servlet's reply is buffered, so its type can be changed after its text is written. */
const BUFFERED = 'setContentType';

function isRetypedLater({ frame }: Machine, { at }: Call): boolean {
  let isRetyped = false;
  for (const { value } of clausesOf(frame.ir).filter(({ from }) => from > at))
    walkExpr(value, {
      expr(expr) {
        isRetyped ||= mayMakePage(expr);
      },
    });
  return isRetyped;
}

function historyOfReply(conditions: readonly Condition[], call: Call): string[] {
  return conditions
    .flatMap(({ argument }) => chosenArguments(call, argument))
    .flatMap((value) => objectsOf(usable(value)))
    .flatMap((reply) => historyOf(reply));
}

function typesIn(history: readonly string[]): string[] {
  return history
    .filter((done) => !/^get/i.test(done))
    .flatMap((done) => Array.from(done.matchAll(GIVEN_TYPE), ([, type = '']) => type));
}

/** A list or an object is sent as JSON, which keeps its `<`, under whatever type the reply has been given. */
export function maySendDataAsPage({ frame }: Machine, rule: SinkRule, call: Call): boolean {
  if (rule.category !== 'html' || !rule.shallow) return false;
  const histories = (rule.unless ?? []).filter(({ history }) => history);
  if (histories.length === 0) return frame.file.facts.mutated.includes(RETYPES_REPLY);
  return !typesIn(historyOfReply(histories, call)).every(isNoPageType);
}

/** For a call that the rule's conditions leave out. */
export function whyMayBePage(machine: Machine, rule: SinkRule, call: Call): string | undefined {
  if (rule.category !== 'html') return undefined;
  const conditions = [...(rule.when ?? []), ...(rule.unless ?? [])].filter(({ matches, history }) =>
    ASKS_FOR_TYPE.test(history ?? matches ?? ''),
  );
  if (conditions.length === 0) return undefined;
  const histories = conditions.filter(({ history }) => history);
  if (histories.length === 0)
    return machine.program.isMutated(RETYPES_REPLY) ? 'other code may give the reply another type' : undefined;
  const history = historyOfReply(histories, call);
  if (history.includes(UNKNOWN_ENTRY)) return 'the reply is given a header whose name is not known';
  const isBuffered = histories.some((condition) => condition.history?.includes(BUFFERED));
  if (isBuffered && isRetypedLater(machine, call)) return 'the reply may be given another type before it is sent';
  const types = typesIn(history);
  if (!types.every(isNoPageType)) return 'the reply is also given a type that may be a page';
  const isExcepted = histories.some(
    (condition) => rule.unless?.includes(condition) && applies(machine, { when: [condition] }, call),
  );
  const isUnproven = isExcepted && (types.length === 0 || applies(machine, rule, call, 'might'));
  return isUnproven ? 'it is not known whether what the call writes is sent as HTML' : undefined;
}
