// What a library's call does to a store: whether it has an effect, and whose record it chooses.
import { remembering, wordsOf } from '../../names/words.js';
import type { Hop } from '../../results.js';
import { noteCheck } from '../checks.js';
import { withScope, withUnscopedUse } from '../switched-checks.js';
import type { Call } from './calls.js';
import { dependsOnSetting, isAlwaysCallers, isCallers, type Term, textIn } from './terms.js';
import type { Frame, Visit } from './visit.js';

export const LOOKS_UP =
  /^(?:get|find\w*|filter\w*|where\w*|first\w*|(?:delete|destroy|remove|update)(?:_\w+)?|execute|exec|query\w*|select\w*|fetch\w*|load\w*|get_\w*(?:by_\w+|or_404|one)|exists\w*|single\w*|take|run|all|one)$/;
export const BINDS = /^(?:bind_(?:value|param)|set_(?:string|int|long|object|parameter))$/;
export const ACTS =
  /^(?:save(?:_\w+)?|commit|persist|create|insert\w*|upsert|(?:destroy|delete|drop)(?:_\w+)?|truncate|update(?:_\w+)?|find_\w+_and_(?:update|delete|remove)|unlink\w*|rmtree|rm(?:_sync)?|write_file\w*|system|popen|spawn\w*|exec_sync|send_mail|remove(?:_\w+)?|splice)$/;
const NOT_A_STORE =
  /session|cache|cookie|header|hash|hmac|crypto|digest|log|metric|context|redis|^os\.path|url|^this\./i;
const NAMES_OWNER = /^(?:user|owner|author|creator|created_by|account|tenant)(?:_id)?$/;
export const isGetter = remembering(
  (name) => /^(?:get|load|read)_/.test(wordsOf(name)) && !/_(?:and|or)_/.test(wordsOf(name)),
);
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
  call: Call,
  path: string,
  operands: Term[],
  caller?: Term,
  chosen?: Term,
): void {
  const { state, seen } = visit;
  const { name, receiver } = call;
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
    if ((!caller || chosen) && !isInGetter(visit.frame)) state.acted ??= visit.spot;
  }
  const looksUp = isStore && (LOOKS_UP.test(words) || (caller !== undefined && BINDS.test(words)));
  if (looksUp || acts) noteScope(visit, call, operands, looksUp && chosen !== undefined);
  if (!chosen || (!acts && !looksUp && buildsSignInLink(visit))) return;
  state.worked = true;
  if (caller) seen.relation = true;
  if (!looksUp) return;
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

const REDIRECTS_TO_SIGN_IN = /redirect\w*[ (].*(?:log[-_]?in|sign[-_]?in|new_\w*session_(?:path|url))/i;

/** Telling the sign-in page where to come back to puts no input to use. */
function buildsSignInLink({ world, spot }: Visit): boolean {
  return REDIRECTS_TO_SIGN_IN.test(world.lines(spot.file)[spot.line - 1] ?? '');
}

/** What a getter stores on the side, such as a default or a cached copy, is not what the route is for. */
function isInGetter({ caller, closure, depth }: Frame): boolean {
  return depth > 1 && (isGetter(closure.ir.name) || (caller !== undefined && isInGetter(caller)));
}

function noteScope(visit: Visit, call: Call, operands: Term[], isChosen: boolean): void {
  const { state } = visit;
  if (!state) return;
  const kind = isChosen ? 'scope' : filtersByOwner(call.named, call.args) ? 'listing' : undefined;
  const key = kind && operands.some(isCallers) ? noteCheck(visit, kind) : undefined;
  if (!operands.some(isAlwaysCallers)) noteUnscopedUse(visit);
  else if (key) state.scopes = withScope(state.scopes, key);
}

export function noteUnscopedUse(visit: Visit): void {
  visit.unscopedUses++;
  if (visit.state) visit.state.scopes = withUnscopedUse(visit.state.scopes);
}

function filtersByOwner(fields: ReadonlyMap<string, Term> | undefined, given: readonly Term[]): boolean {
  return (
    [...(fields ?? [])].some(([name, value]) => isCallers(value) && NAMES_OWNER.test(wordsOf(name))) ||
    [...given, ...(fields?.values() ?? [])].some(({ entries }) => entries && filtersByOwner(entries, []))
  );
}

function callsTo({ caller, closure }: Frame): Hop[] {
  if (!caller || caller.depth === 0) return [];
  const hop = { file: caller.closure.file.path, line: caller.line, note: `calls ${closure.ir.name}` };
  return [...callsTo(caller), ...(closure.ir.name ? [hop] : [])];
}
