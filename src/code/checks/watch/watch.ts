// The checks that subscribe to the analysis's events. Most calls cost one lookup of their name.

import type { Call } from '../../flow/calls/call.js';
import { guardedByName } from '../../flow/sinks/named-defences.js';
import { noteNamedCheck } from '../../flow/sinks/possible-defences.js';
import { namesNoPage } from '../../flow/sinks/sink-reasons.js';
import { noteTestedInput } from '../../flow/sinks/tested-input.js';
import type { Machine } from '../../flow/state/machine.js';
import type { Observer } from '../../flow/state/observer.js';
import { fieldsOf } from '../../flow/values/containers.js';
import { objectsOf, textOf, type Value } from '../../flow/values/values.js';
import type { IndexExpr, MemberExpr } from '../../ir/ir.js';
import { remembering } from '../../names/words.js';
import { maySaveUpload, noteUpload, recordConduct } from '../routes/conduct.js';
import { mayRespond, watchLog, watchOrigin, watchResponse, watchReturn } from './exposure.js';
import { mayMatch, watchMatch } from './matching.js';
import { watchKeyedWrite } from './prototypes.js';
import { ratingOfCheck } from './purpose.js';
import { mayTouchRecord, watchComparison, watchFieldWrite, watchRecordCall } from './records.js';
import { mayStore, watchStoring, watchStoringWrite } from './storing.js';

type Watcher = (machine: Machine, call: Call, callee: Value) => void;

const LOGS =
  /^(?:log|trace|critical|exception|print(?:ln|f)?|error_log|(?:log)?(?:info|information|debug|warn|warning|error)f?)$/i;
const SETS_HEADER = /^(?:set|add|append|(?:set|add|with)?_?header)$/i;
const SETS_HEADERS = /^(?:set|header|writeHead|update|merge!|with_?headers)$/i;

const watchersOf = remembering((name): Watcher[] => {
  const candidates: [boolean, Watcher][] = [
    [mayRespond(name), watchResponse],
    [LOGS.test(name), watchLog],
    [SETS_HEADER.test(name), (machine, { args }) => watchHeader(machine, textOf(args[0]), args[1])],
    [SETS_HEADERS.test(name), watchHeaders],
    [guardedByName(name).length > 0, noteNamedCheck],
    [mayStore(name), watchStoring],
    [mayMatch(name), watchMatch],
    [mayTouchRecord(name), watchRecordCall],
    [maySaveUpload(name), noteUpload],
  ];
  return candidates.flatMap(([fits, watcher]) => (fits ? [watcher] : []));
});

function watchHeader(machine: Machine, name: string | undefined, value: Value | undefined): void {
  watchOrigin(machine, name, value);
  if (namesNoPage(name, value)) machine.root.isNoPage = true;
  else if (name?.toLowerCase() === 'content-type') machine.root.isNoPage = false;
}

function watchHeaders(machine: Machine, { args }: Call): void {
  const fields = objectsOf(args.at(-1)).flatMap(fieldsOf);
  if (fields.some(([name, value]) => namesNoPage(name, value))) machine.root.isNoPage = true;
}

function watchCall(machine: Machine, call: Call, callee: Value): void {
  if (machine.wiring) return;
  noteTestedInput(machine, call);
  for (const watcher of watchersOf(call.name)) watcher(machine, call, callee);
}

function watchWrite(machine: Machine, target: MemberExpr | IndexExpr, holder: Value, value: Value, key?: Value): void {
  if (machine.wiring) return;
  watchStoringWrite(machine, target, holder, value, key);
  if (target.kind === 'member') watchFieldWrite(machine, target.name, holder, value);
  else if (key) {
    watchHeader(machine, textOf(key), value);
    watchKeyedWrite(machine, target, holder, key);
  }
}

export const CHECKS: Observer = {
  onCall: watchCall,
  onWrite: watchWrite,
  onComparison: watchComparison,
  onReply: watchReturn,
  onEntryEnd: recordConduct,
  rateCheck: ratingOfCheck,
};
