// What a library's call does to a store: whether it has an effect, and whose record it chooses.
import { remembering, wordsOf } from '../../names/words.js';
import type { Hop } from '../../results.js';
import { noteCheck } from '../checks.js';
import type { Call } from './calls.js';
import { dependsOnSetting, type Term, textIn } from './terms.js';
import type { Frame, Visit } from './visit.js';

export const LOOKS_UP =
  /^(?:get|find\w*|filter\w*|where\w*|first\w*|(?:delete|destroy|remove|update)(?:_\w+)?|execute|exec|query\w*|select\w*|fetch\w*|load\w*|get_\w*(?:by_\w+|or_404|one)|exists\w*|single\w*|take|run|all|one)$/;
export const BINDS = /^(?:bind_(?:value|param)|set_(?:string|int|long|object|parameter))$/;
export const ACTS =
  /^(?:save(?:_\w+)?|commit|persist|create|insert\w*|upsert|(?:destroy|delete|drop)(?:_\w+)?|truncate|update(?:_\w+)?|find_\w+_and_(?:update|delete|remove)|unlink\w*|rmtree|rm(?:_sync)?|write_file\w*|system|popen|spawn\w*|exec_sync|send_mail|remove(?:_\w+)?|splice)$/;
const NOT_A_STORE =
  /session|cache|cookie|header|hash|hmac|crypto|digest|log|metric|context|redis|^os\.path|url|^this\./i;
const WRITING_QUERY = /^\s*(?:insert\s+into|update\s+\S+\s+set|delete\s+from|drop\s+table)\b/i;
export const isIdentifier = remembering((name) => {
  const words = wordsOf(name);
  // The other party to an action is the caller's to choose.
  return (
    /(?:^|_)(?:id|pk|uid|uuid|username|account(?:_number|_no)?)(?:_|$)/.test(words) &&
    !/(?:^|_)(?:to|recipient|receiver|target|dest|destination|friend|follow\w*|product|category|parent)_/.test(words)
  );
});

export function noteEffects(
  visit: Visit,
  { name, receiver }: Call,
  path: string,
  operands: Term[],
  caller?: Term,
  chosen?: Term,
): void {
  const { state, seen } = visit;
  const words = wordsOf(name);
  const isStore =
    !NOT_A_STORE.test(path) &&
    !receiver?.items &&
    !receiver?.entries &&
    receiver?.role !== 'session' &&
    receiver?.role !== 'request';
  const acts =
    isStore &&
    (ACTS.test(words) ||
      /^(?:child_process|subprocess)\./.test(path) ||
      operands.some((term) => WRITING_QUERY.test(textIn(term) ?? term.label ?? '')));
  if (!state) return;
  if (acts) visit.actions++;
  if (acts && visit.inHandler) {
    seen.action = true;
    // Noting when the caller was last seen is a guard's own work.
    if (!caller || chosen) state.acted ??= visit.spot;
  }
  if (!chosen) return;
  state.worked = true;
  if (caller) seen.relation = true;
  if (!isStore || !(LOOKS_UP.test(words) || (caller && BINDS.test(words)))) return;
  if (caller) noteCheck(visit, 'scope');
  if (caller && !dependsOnSetting(visit.tests))
    seen.scoped ??= { ...visit.spot, note: `${name} looks only among the caller's own` };
  if (!caller && isIdentifier(chosen.input as string) && (receiver !== chosen || chosen.made)) {
    visit.lookups++;
    if (visit.inHandler)
      seen.lookup ??= [
        ...callsTo(visit.frame),
        { ...visit.spot, note: `${chosen.input} chooses the record in ${name}` },
      ];
  }
}

function callsTo({ caller, closure }: Frame): Hop[] {
  if (!caller || caller.depth === 0) return [];
  const hop = { file: caller.closure.file.path, line: caller.line, note: `calls ${closure.ir.name}` };
  return [...callsTo(caller), ...(closure.ir.name ? [hop] : [])];
}
