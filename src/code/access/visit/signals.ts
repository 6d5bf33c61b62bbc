// Telling a refusal from an ordinary error, and both from an answer.

import type { Expr } from '../../ir/ir.js';
import { lastName } from '../../ir/walk.js';
import { remembering, wordsOf } from '../../names/words.js';
import { bothTests, flatten, isAboutCaller, lastPart, type Term, type Test, testsOf } from './terms.js';
import type { Refusal, Visit } from './visit.js';

/** `explicit` says that access is denied. `error` and `elsewhere` deny it only if a test of the caller led to them. */
export type Signal = 'explicit' | 'error' | 'elsewhere';

const DENIED =
  /unauthori[sz]ed|unauthenticated|forbid|(?:access|permission)_denied|not_(?:authenticated|authori[sz]ed|logged|signed_in|allowed|permitted|login)|no_permission|(?:^|_)(?:no|un|need)_?login(?:_|$)|(?:^|_)40[13](?:_|$)|^challenge|^deny|(?:authentication|authorization|auth|permission|credentials?|security)_(?:failed|error|exception|required)|login_required|(?:must|please|need_to)_(?:be_)?(?:log|sign)|invalid_(?:token|api_key)|insufficient_(?:perm|priv|role|scope)/;
const FAILS =
  /^(?:abort\w*|die|wp_die|fail\w*|halt)$|(?:^|_)(?:error|err|not_found|bad_request|not_allowed|unprocessable\w*|conflict)(?:_(?:resp\w*|result|page|json|with\w*|str\w*|f))?$|(?:^|_)(?:4\d\d|5\d\d)(?:_|$)/;
const LOGS =
  /^(?:log\w*|trace|debug\w*|info\w*|warn\w*|print\w*|fatal\w*|error_log|errorf|sprintf|with_(?:fields?|error)|slog|string|any|int\d*)$/;
const LOGIN_PAGE = /^(?:redirect_\w*|(?:\w+_)?(?:login|signin|sign_in)(?:_(?:html|php|ejs|page))?)$/;

export const isLogging = remembering((name) => LOGS.test(wordsOf(name)) && !/^log_?(?:in|out)/.test(wordsOf(name)));

const signalOfName = remembering((name): Signal | undefined => {
  const words = wordsOf(name);
  if (DENIED.test(words)) return 'explicit';
  if (/redirect|^location$/.test(words))
    return /^(?:get|is|build|safe|valid)\w*_|_(?:ur[il]|path|target)$/.test(words) ? undefined : 'elsewhere';
  return FAILS.test(words) && !/^(?:is|has|get|on|as|map|first_or|find_or)_|_or_/.test(words) ? 'error' : undefined;
});

function signalOfValue(term: Term): Signal | undefined {
  const { constant: value, entries } = term;
  if (typeof value === 'number')
    return value === 401 || value === 403
      ? 'explicit'
      : [400, 404, 405, 409, 410, 415, 422, 429, 500, 502, 503].includes(value)
        ? 'error'
        : undefined;
  if (entries) {
    const inner = signalOfValues(
      [...entries].flatMap(([name, held]) =>
        /status|code|error|message|msg|detail|json|redirect|destination/i.test(name) ? [held] : [],
      ),
    );
    const isFailure =
      entries.get('error')?.truth ||
      entries.get('success')?.truth === false ||
      entries.get('ok')?.truth === false ||
      entries.get('notFound')?.truth;
    return inner ?? (isFailure ? 'error' : entries.has('redirect') ? 'elsewhere' : undefined);
  }
  if (term.items) return signalOfValues(term.items);
  if (term.role || term.callable || term.input) return undefined;
  const words = wordsOf(
    typeof value === 'string' ? value.slice(0, 120) : (term.class?.name ?? term.label ?? lastPart(term.path)),
  );
  // An enumeration's member has a class, and says more by its own name.
  if (
    DENIED.test(words) ||
    (term.class && /^[A-Z_]+$/.test(term.label ?? '') && DENIED.test(wordsOf(term.label ?? '')))
  )
    return 'explicit';
  if (
    /^(?:(?:http_|status_|sc_)\w*)?(?:not_found|bad_request|internal_server_error|unprocessable\w*|method_not_allowed|conflict|too_many_requests)$|^error$/.test(
      words,
    ) &&
    (value === undefined || words !== 'error')
  )
    return 'error';
  return typeof value === 'string' && LOGIN_PAGE.test(words) && /^redirect:|^\/|\.\w+$|^login$/.test(value)
    ? 'elsewhere'
    : undefined;
}

function signalOfValues(terms: readonly Term[]): Signal | undefined {
  const signals = terms.map(signalOfValue);
  return (['explicit', 'error', 'elsewhere'] as const).find((signal) => signals.includes(signal));
}

const ANSWERS =
  /status|send|json|respon|render|write|abort|head|error|exception|throw|halt|die|^(?:code|end|text|html|view|string|result|fail\w*|next|done|new|create\w*|exit|echo|xml|data)$/;

/** What calling this name with these arguments tells the client. */
export function signalOf(name: string, args: readonly Term[], path = ''): Signal | undefined {
  const isLogger = /(?:^|[./])(?:_?log\w*|console|slog|zap|errors|fmt)\./i.test(path);
  if (isLogger) return undefined;
  const own = signalOfName(name);
  const given = own || ANSWERS.test(wordsOf(name)) ? signalOfValues(args) : undefined;
  return given === 'explicit' ? given : (own ?? given);
}

/** The refusal that this is, if a test of the caller led here. */
export function refusalOf(visit: Visit, signal: Signal, tests: readonly Test[], worked: boolean): Refusal | undefined {
  const isExplicit = signal === 'explicit';
  const decides = (test: Test): boolean => {
    if (!isAboutCaller(test)) return false;
    if (visit.caller.isMember && test.kind === 'presence') return false;
    // Reading a cookie or a store may fail for anyone.
    if (
      signal === 'error' &&
      test.undecided &&
      (test.kind === 'presence' || (test.kind === 'claim' && !visit.caller.forges))
    )
      return false;
    if (isExplicit || !visit.inHandler) return true;
    // A missing header may be a bad request, and a record that is missing may be just that.
    return !test.indirect && !worked && test.kind !== 'doubt' && !(test.kind === 'claim' && !test.areNames);
  };
  return tests.some(decides) ? { ...visit.spot, tests, isExplicit } : undefined;
}

export function raise(visit: Visit, signal: Signal | undefined, args: readonly Term[]): void {
  const { state } = visit;
  if (!signal || !state) return;
  visit.signals++;
  if (signal === 'explicit') visit.denial = visit.spot;
  if (signal === 'explicit' && visit.isBlind) visit.blindDenial = visit.spot;
  if (signal === 'elsewhere') visit.diversion = visit.spot;
  const refusal = refusalOf(
    visit,
    signal,
    bothTests(visit.tests, testsOf(flatten(args).filter((term) => !term.role))),
    state.worked,
  );
  if (refusal) {
    visit.sightings++;
    visit.refusals.push(refusal);
    if (!state.halt?.length) state.halt = [refusal];
    return;
  }
  if (signal !== 'elsewhere') state.halt ??= [];
  if (visit.inHandler && !visit.caller.isMember && !state.worked && mayLackIdentity(visit.frame.tests.at(-1)))
    visit.blindDenial = visit.spot;
}

/** The code asks who the caller is, and the answer for a stranger was not settled. */
function mayLackIdentity(test: Test | undefined): boolean {
  return test?.kind === 'presence' && test.undecided === true && !test.indirect;
}

export function noteStatus(visit: Visit, value: Term): void {
  raise(visit, signalOfValue(value), [value]);
}

/** A handler may answer with a bare value, such as `'Forbidden', 403`. */
export function noteReturned(visit: Visit, value: Term, written: Expr): void {
  const isAnswer =
    visit.language === 'go'
      ? isGoAnswer(visit, written)
      : value.items || value.entries || value.path || visit.frame.depth <= 1;
  if (visit.inHandler && isAnswer && !value.made) noteStatus(visit, value);
}

/** A status among the results, or a handler's `echo.ErrForbidden`. A deeper function's error is for its caller to answer. */
function isGoAnswer(visit: Visit, returned: Expr): boolean {
  const untyped = (expr: Expr): Expr => (expr.kind === 'typed' ? expr.value : expr);
  const written = untyped(returned);
  const isNamed = (expr: Expr): boolean => expr.kind === 'member' || expr.kind === 'symbol';
  if (isNamed(written)) return visit.frame.depth <= 1;
  const [first] = written.kind === 'builtin' && written.operation === 'results' ? written.args.map(untyped) : [];
  if (first && isNamed(first)) return /^Status[A-Z]/.test(lastName(first));
  return first?.kind === 'constant' && (first.value === 401 || first.value === 403);
}

export function signalOfThrown(value: Term): Signal {
  return signalOfValue(value) === 'explicit' || signalOfValues(value.made?.args ?? []) === 'explicit'
    ? 'explicit'
    : 'error';
}
