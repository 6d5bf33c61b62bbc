// Defences that are turned off by a call, an annotation or an omission, with no value to look at.
import type { Annotation, CallExpr, Expr, FunctionIR, Position } from '../../ir/ir.js';
import { lineOf } from '../../ir/position.js';
import { constantText, dottedName, lastName, walkExpr } from '../../ir/walk.js';
import { topicsOfBody, topicsOfSignature } from '../../topics/clauses.js';
import { TOPIC } from '../../topics/topics.js';
import type { SourceCheck } from './source-check.js';

const CALLS = new Map([
  ['AllowAnyOrigin', 'open_cors'],
  ['applyPermitDefaultValues', 'open_cors'],
  ['_create_unverified_context', 'tls_off'],
  ['InsecureIgnoreHostKey', 'tls_off'],
  ['TrustAllStrategy', 'tls_off'],
  ['ParseUnverified', 'unverified_token'],
  ['parseClaimsJwt', 'unverified_token'],
  ['parseUnsecuredClaims', 'unverified_token'],
  ['insecure_disable_signature_validation', 'unverified_token'],
  ['UseDeveloperExceptionPage', 'debug_mode'],
  ['DebuggedApplication', 'debug_mode'],
  ['phpinfo', 'debug_mode'],
]);
const EXEMPTION = /^(?:csrf_exempt|csrf\.exempt|IgnoreAntiforgeryToken)$/;
/** Callers that are other servers, which hold no cookie to ride on. */
const FOR_MACHINES = /hook|callback|api|ipn|notif|saml|oauth|token|health|ping/i;
const INSECURE_COMMAND = /\bcurl\b[^|;]{0,200}\s(?:--insecure|-k)\b|\bwget\b[^|;]{0,200}--no-check-certificate/;

export function checkCall(check: SourceCheck, { callee, args, at }: CallExpr): void {
  const name = lastName(callee);
  const category = CALLS.get(name);
  if (category) check.report(at, { category, note: `${name} is called` });
  else if (name === 'disable' && callee.kind === 'member' && lastName(callee.object) === 'csrf')
    check.report(at, { category: 'csrf_off', note: 'the CSRF filter is disabled' });
  else if (name === 'csrf' && args[0] && disables(check, args[0].value))
    check.report(at, { category: 'csrf_off', note: 'the CSRF filter is disabled' });
  else if (
    name === 'skip_forgery_protection' ||
    (name.startsWith('skip_before_') && constantText(args[0]?.value)?.endsWith('verify_authenticity_token'))
  )
    check.report(at, { category: 'csrf_off', note: 'the token check is skipped', confidence: 'medium' });
}

function disables(check: SourceCheck, value: Expr): boolean {
  const [first] = value.kind === 'function' ? (check.ir.functions[value.index]?.body ?? []) : [];
  return lastName(first?.kind === 'return' || first?.kind === 'evaluate' ? first.value : value) === 'disable';
}

export function checkCommand(check: SourceCheck, text: string, at: Position): void {
  if (INSECURE_COMMAND.test(text))
    check.report(at, { category: 'tls_off', note: 'the command skips certificate checks' });
}

export function checkAnnotation(check: SourceCheck, { target, args, at }: Annotation, on?: FunctionIR): void {
  const name = lastName(target);
  if (
    /^(?:CrossOrigin|cross_origin)$/.test(name) &&
    args.every(({ name: key, value }) => !key && constantText(value) === '*')
  )
    check.report(at, { category: 'open_cors', note: `${name} allows every origin`, confidence: 'medium' });
  if (!on || !(EXEMPTION.test(name) || EXEMPTION.test(dottedName(target))) || FOR_MACHINES.test(on.name)) return;
  // A view with a check of its own kind, such as a token's, does not rest on the session's cookie.
  const guards = (on.annotations ?? []).map((annotation) => lastName(annotation.target));
  const ownCheck =
    topicsOfBody(on) & TOPIC.authentication || guards.some((guard) => /token|key|jwt|signature|_auth$/i.test(guard));
  const usesSession = (topicsOfSignature(check.ir, on) | topicsOfBody(on)) & (TOPIC.principal | TOPIC.authentication);
  if (!ownCheck)
    check.report(at, { category: 'csrf_off', note: `${on.name} is exempt`, confidence: usesSession ? 'high' : 'low' });
}

/** A list of middleware that is written out in full, and leaves a defence out. */
export function checkMiddleware(check: SourceCheck, value: Expr, at: Position): void {
  const names = value.kind === 'list' ? value.items.map((item) => constantText(item.value) ?? '') : [];
  const has = (pattern: RegExp): boolean => names.some((name) => pattern.test(name));
  if (!has(/sessions\.middleware/) || names.includes('')) return;
  if (!has(/csrf/i)) check.report(at, { category: 'csrf_off', note: 'sessions are on, with no CSRF middleware' });
  if (!has(/clickjacking|csp|frame/i))
    check.report(at, { category: 'framing_allowed', note: 'no middleware sets X-Frame-Options' });
}

/** A certificate check that was written to accept anything. */
export function checkTrustManager(check: SourceCheck, { name, body, abstract, at }: FunctionIR): void {
  if (name === 'checkServerTrusted' && !abstract && body.length === 0)
    check.report(at, { category: 'tls_off', note: 'checkServerTrusted is empty' });
}

const EXPECTED_CATCH = /(?:except|catch|rescue)\b\W*[A-Za-z][\w.\\]*?(?:Error|Exception|Exist|Invalid|Found|Denied)/;
const BROAD_CATCH =
  /[\s(.\\](?:Base|Runtime|Standard|IO|OS|Operational|Programming|Database|Integrity|PDO|\w*[sS][qQ][lL]\w*)?(?:Exception|Error|Throwable)\b/;

/** Whether a handler names errors that the code expects, whose text was written for the user. */
export function catchesExpectedError(check: SourceCheck, at: Position): boolean {
  const line = check.line(lineOf(at)).slice(0, 300);
  return EXPECTED_CATCH.test(line) && !BROAD_CATCH.test(line);
}

const OPT_IN = /dev|debug|test|local|prod|env|secure|verif|ssl|tls|cert|skip|allow|trust|ignore|disable|cors/i;

/** A test that makes what follows a developer's or an operator's own choice. */
export function isOptIn(test: Expr): boolean {
  let found = false;
  walkExpr(test, {
    expr(expr) {
      found ||= OPT_IN.test(constantText(expr) ?? lastName(expr));
    },
  });
  return found;
}
