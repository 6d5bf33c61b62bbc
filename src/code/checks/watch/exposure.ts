// What must not leave the server: the text of errors, and fields such as a password or a card's number.
import { argumentsOf, type Call } from '../../flow/calls/call.js';
import type { Machine } from '../../flow/state/machine.js';
import { deepMarks } from '../../flow/values/containers.js';
import type { Mark } from '../../flow/values/marks.js';
import { constantsOf, isText, objectsOf, type Value } from '../../flow/values/values.js';
import type { Expr } from '../../ir/ir.js';
import { lineOf } from '../../ir/position.js';
import { constantText, dottedName, lastName } from '../../ir/walk.js';
import { remembering, wordsOf } from '../../names/words.js';
import { EVERY_CATEGORY } from '../../rules/rule-set.js';
import { servesRequest } from '../routes/conduct.js';
import { nestedFields } from './fields.js';
import { rawInput, report } from './report.js';

const ALWAYS_RESPONDS =
  /^(?:jsonify|json_response|make_response|render_template(?:_string)?|sendError|echo|die|HTTPException|ResponseEntity|ResponseStatusException|(?:Http|Json|JSON|HTML|PlainText)?Response(?:ServerError|BadRequest)?|StatusCode|BadRequest|Problem)$/;
const RESPONDS_ON_RESPONSE = /^(?:send|json|jsonp|end|write|render|body|ok|print|println|JSON|String|Error|Write)$/;
const RESPONSE = /^\$?(?:res|resp|response|reply|ctx|c|w|(?:net\/)?http|ResponseEntity|NextResponse|Response)\./;
const PRIVATE_FIELD =
  /(?:^|_)(?:password(?:_hash|_digest)?|passwd|ssn|social_security(?:_number)?|card_(?:number|num|no)|credit_card|cc_?(?:n|num|number)|cvv|cvc)$/;
const SECRET_FIELD =
  /(?:^|_)(?:(?:api|secret|private)_key|secret|(?:access|refresh|auth|session|reset|bearer)_token|jwt)$/;
const NOT_THE_VALUE =
  /(?:^|_)(?:has|is|show|use|needs?|requires?|with|no|forgot|reset|change|invalid|wrong|masked|allow|can)_(?!token)/;
const TRACE =
  /^(?:stack|format_exc|format_exception|format_stack|getStackTrace|getTraceAsString|StackTrace|backtrace)$/;
const HARMLESS_PART =
  /\.(?:code|status\w*|name|errors|issues|details?|messages|description|response|body|query|params|session|user|__class__|typeof)\b/;
const LOGGER = /(?:^|\.)_?\$?(?:console|log|logger|logging|slog|logrus|winston)\./i;

export const mayRespond = remembering((name) => ALWAYS_RESPONDS.test(name) || RESPONDS_ON_RESPONSE.test(name));

export function watchResponse(machine: Machine, call: Call): void {
  const { name, syntax } = call;
  if (!syntax || !(ALWAYS_RESPONDS.test(name) || RESPONSE.test(dottedName(syntax.callee)))) return;
  const written = syntax.args.flatMap(({ value }) => shownParts(value));
  if (written.some((part) => part.kind !== 'name' && TRACE.test(lastName(part))))
    report(machine, 'error_details', `a stack trace is sent by ${name}`, undefined, {
      severity: 'medium',
      confidence: 'medium',
    });
  // A template chooses which of its variables it shows.
  for (const value of argumentsOf(call)) judgeSent(machine, value, `sent by ${name}`, !name.startsWith('render'));
  const isFailure = syntax.args.some(({ value }) => lastName(value) === 'StatusInternalServerError');
  if (isFailure && written.some((part) => part.kind === 'call' && lastName(part) === 'Error'))
    report(machine, 'error_details', `sent by ${name}`, undefined, { confidence: 'low' });
}

/** What a handler returns, unless a call has already made a response of it. */
export function watchReturn(machine: Machine, value: Value): void {
  const isData = value.shapes.some((shape) => isText(shape) || (shape.kind === 'object' && shape.form !== 'library'));
  if (!isData || !servesRequest(machine)) return;
  const parts = [value, ...nestedFields(value, 1).map(([, item]) => item)];
  if (!parts.flatMap(objectsOf).some(({ made }) => made && mayRespond(made.name)))
    judgeSent(machine, value, 'returned to the client', true);
}

function judgeSent(machine: Machine, value: Value, note: string, showsFields: boolean): void {
  const error = deepMarks(value, 3).find((mark) => mark.origin === 'error' && revealsError(machine, mark));
  if (error) report(machine, 'error_details', note, error);
  for (const [name, field] of showsFields ? nestedFields(value) : []) {
    if (!isPrivate(name) || constantsOf(field) || field.shapes.some(isText)) continue;
    if (objectsOf(field).some(({ form }) => form !== 'library')) continue;
    const source = field.marks.find(({ origin }) => origin === 'stored');
    if (source || rawInput(machine, field).length === 0)
      report(machine, 'exposed_field', `${name} is ${note}`, source, source ? {} : { confidence: 'low' });
  }
}

function revealsError(machine: Machine, { key, clears, step }: Mark): boolean {
  if (clears === EVERY_CATEGORY || HARMLESS_PART.test(key)) return false;
  let caught = step;
  while (caught && caught.note !== 'an error is caught') caught = caught.previous;
  return !caught || !machine.program.files.get(caught.file)?.facts.expectedErrors?.includes(lineOf(caught.at));
}

const isPrivate = remembering((name) => PRIVATE_FIELD.test(wordsOf(name)) && !NOT_THE_VALUE.test(wordsOf(name)));

export function watchLog(machine: Machine, { name, syntax }: Call): void {
  if (!syntax) return;
  const callee = dottedName(syntax.callee);
  // A command that prints a new password is doing its job.
  const printsInRequest = servesRequest(machine) && /^(?:print|(?:System\.out|fmt)\.print\w*)$/i.test(callee);
  if (!printsInRequest && name !== 'error_log' && !LOGGER.test(callee)) return;
  for (const part of syntax.args.flatMap(({ value }) => shownParts(value))) {
    const shown = part.kind === 'call' && part.args[0] ? (constantText(part.args[0].value) ?? '') : lastName(part);
    const words = wordsOf(shown);
    const isSecret = PRIVATE_FIELD.test(words) || SECRET_FIELD.test(words);
    if (isSecret && !NOT_THE_VALUE.test(words))
      report(
        machine,
        'logged_secret',
        `${shown} is written by ${name}`,
        undefined,
        /debug|trace/i.test(name) ? { confidence: 'low' } : {},
      );
  }
}

/** The expressions whose values appear whole in the value of this one. */
function shownParts(expr: Expr): Expr[] {
  switch (expr.kind) {
    case 'concat':
      return expr.parts.flatMap(shownParts);
    case 'binary':
      return expr.operator === '+' || expr.operator === '%' ? [expr.left, expr.right].flatMap(shownParts) : [];
    case 'list':
      return expr.items.flatMap(({ value }) => shownParts(value));
    case 'map':
      return expr.entries.flatMap(({ value }) => shownParts(value));
    case 'typed':
      return shownParts(expr.value);
    case 'builtin':
      return /format|to_text/.test(expr.operation) ? expr.args.flatMap(shownParts) : [];
    case 'call':
      if (/^(?:format|[sS]printf|str|stringify|dumps)$/.test(lastName(expr)))
        return expr.args.flatMap(({ value }) => shownParts(value));
      return expr.args.length === 0 || /^get/.test(lastName(expr)) ? [expr] : [];
    default:
      return [expr];
  }
}

/** `Access-Control-Allow-Origin` set to whatever origin asks. */
export function watchOrigin(machine: Machine, header: string | undefined, value: Value | undefined): void {
  if (!value || header?.toLowerCase() !== 'access-control-allow-origin') return;
  const mark = rawInput(machine, value).find(({ clears }) => clears === 0);
  if (mark) report(machine, 'open_cors', 'sent back as the allowed origin', mark, { severity: 'high' });
}
