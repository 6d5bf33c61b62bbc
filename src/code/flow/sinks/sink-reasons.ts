// Why a value at a sink is harmless, or is no finding, in words that are true of its line.

import type { Expr, FunctionIR, Position } from '../../ir/ir.js';
import { constantText, lastName, walkExpr } from '../../ir/walk.js';
import type { Condition, SinkRule } from '../../rules/schema.js';
import { clauseAt, clausesOf } from '../../topics/clauses.js';
import { argumentsOf, type Call } from '../calls/call.js';
import { JUDGED_APART } from '../defences/apply.js';
import { escapesHere } from '../defences/template-escaping.js';
import { argumentSyntax } from '../libraries/conditions.js';
import type { Machine } from '../state/machine.js';
import { fieldsOf, isMarked } from '../values/containers.js';
import { plainKey } from '../values/keys.js';
import type { Mark } from '../values/marks.js';
import { skeletonOf } from '../values/text.js';
import { objectsOf, type Value } from '../values/values.js';

const NOT_A_PAGE =
  /(?:^|[._/-])(?:subject|sms|plain(?:text)?)[._-]|\.(?:txt|text|md|csv|json|ics)(?:\.|$)|(?:mail|notif).*[._/-]text[._-]/i;
const NOT_HTML =
  /^attachment|json|text\/(?:plain|csv|markdown|calendar|css|event-stream)|image\/(?!svg)\w|octet-stream|pdf|zip/i;
const MEDIA_TYPE = /^(?:text|application)\/|^(?:APPLICATION|TEXT)_/;
const DESCRIBES_RESPONSE = /^content-(?:type|disposition)$/i;

const PLACEHOLDER = /\?|[$:@]\w|%[(a-z]|\{\w*\}/i;
const COMPARES = /^(?:[!=]==?|[<>]=?)$/;

function conditionsOf({ when = [], unless = [] }: SinkRule): Condition[] {
  return [...when, ...unless];
}

/** Its conditions ask only what kind of thing the sink's own argument is. */
export function isAboutItsValue(rule: SinkRule): boolean {
  return conditionsOf(rule).every(
    ({ argument, field, history, older }) => !field && !history && !older && rule.argument.includes(argument[0] ?? 0),
  );
}

/** For a call that the rule's conditions leave out. `what` is the category's message. */
export function whyHarmless(rule: SinkRule, what: string): string {
  if (isAboutItsValue(rule)) return `safe type: what the call is given here does not reach ${what}`;
  if (rule.category === 'html') return 'safe type: what the call writes is not sent as HTML';
  if (conditionsOf(rule).some(({ history }) => history))
    return 'constant: its object is set up so that the call is safe';
  return `constant: with these other arguments, the value does not reach ${what}`;
}

/** For a call that the rule's conditions neither take in nor leave out. */
export function whyUnsettled(rule: SinkRule): string {
  if (isAboutItsValue(rule)) return 'it is not known whether the call is safe for a value of its kind';
  if (rule.category === 'html') return 'it is not known whether what the call writes is sent as HTML';
  return 'it is not known whether the other arguments make the call safe';
}

/** For a value that a call or a test on its way has cleared. */
export function whyCleared({ clearedBy }: Mark): string {
  return clearedBy.endsWith(JUDGED_APART)
    ? `safe type: the value is made by ${clearedBy}`
    : `sanitised: by ${clearedBy}`;
}

/** For a call in whose judged part nothing varies. A rule may judge only a value's top level, or some fields. */
export function whyUnmarked(rule: SinkRule, call: Call, values: readonly Value[], what: string): string {
  const hasOthers = call.args.length + call.named.size > values.length;
  // Another argument may also be a connection or an option.
  const binds = hasOthers && (values.length === 0 || values.some((value) => PLACEHOLDER.test(skeletonOf(value))));
  if (binds && ['sql', 'ldap', 'xpath'].includes(rule.category))
    return 'parameterised: the text is constant, and values are bound apart from it';
  if (values.length === 1 && isTest(argumentSyntax(call, rule.argument[0] ?? 0)))
    // A query builder overloads the operators, so that they give a condition.
    return `safe type: the value is ${rule.category === 'sql' ? 'a condition, and not text' : 'true or false'}`;
  return (rule.shallow || rule.field) && values.some((value) => isMarked([value]))
    ? `safe type: what varies is inside a list or an object, and does not reach ${what}`
    : 'constant: the value is made of constants';
}

function isTest(expr: Expr | undefined): boolean {
  return expr?.kind === 'not' || (expr?.kind === 'binary' && COMPARES.test(expr.operator));
}

/** Completes "the value comes from the input, but …". Names tell this, so it makes a doubt and clears nothing. */
export function whyNotInput(machine: Machine, { key }: Mark, category: string, isOutput: boolean): string | undefined {
  if (isOutput && NOT_A_PAGE.test(machine.frame.file.path)) return 'its template is named like text that is no page';
  return machine.rules.notInput.find(
    (rule) => (rule.category ?? category) === category && machine.rules.matches(rule.matches, plainKey(key)),
  )?.why;
}

/** As `whyNotInput`, for the outputs of a template that its engine may escape. */
export function whyOutputMayBeSafe(machine: Machine, { origin }: Mark, symbol: string, call: Call): string | undefined {
  const isPlaced = symbol.endsWith('placed');
  if (!isPlaced && symbol !== 'template.output') return undefined;
  const escapes = escapesHere(machine);
  if (escapes === undefined) return 'it is not known whether its template is rendered with escaping';
  const isField = origin === 'stored' && call.syntax?.args[0]?.value.kind !== 'name';
  return escapes && isField
    ? "it is escaped, and a record's field in such a place is mostly the site's own"
    : undefined;
}

export function namesNoPage(header: string | undefined, value: Value | undefined): boolean {
  return value !== undefined && DESCRIBES_RESPONSE.test(header ?? '') && NOT_HTML.test(skeletonOf(value));
}

export function isNoPage({ root, frame }: Machine, call: Call): boolean {
  const headers = argumentsOf(call).flatMap(objectsOf).flatMap(fieldsOf);
  if (frame.file.ir.template) return false;
  return (
    root.isNoPage === true ||
    headers.some(([name, value]) => namesNoPage(name, value)) ||
    isTypedLater(frame.ir, call.at)
  );
}

export function isInMarkup({ frame }: Machine, { places }: Mark, call: Call): boolean {
  const texts = [...places.map(({ before }) => before), ...argumentsOf(call).map(skeletonOf)];
  return frame.file.ir.template === true || texts.some((text) => text.includes('<'));
}

/** As in `reply = make_response(text)`, and then `reply.mimetype = 'text/plain'`. */
function isTypedLater(ir: FunctionIR, at: Position): boolean {
  const clauses = clausesOf(ir);
  const made = clauseAt(clauses, at);
  const types: string[] = [];
  for (const { names, value } of made ? clauses.slice(clauses.indexOf(made) + 1) : []) {
    if (!made?.assigned.some((name) => names.has(name))) continue;
    walkExpr(value, {
      expr(expr) {
        const text = constantText(expr) ?? lastName(expr);
        if (MEDIA_TYPE.test(text)) types.push(text.replace('_', '/'));
      },
    });
  }
  return types.length > 0 && types.every((type) => NOT_HTML.test(type));
}

/** An unknown value's label is often just a library's name, which tells a reviewer nothing. */
export function described({ label }: Mark): string {
  return /^\S+$/.test(label) ? `${label}, which the engine has no model of` : label;
}

/** Whoever runs a program sets its arguments and environment, but others may write its files. */
export function describedLocal({ label }: Mark): string {
  const readsDisk = /^(?:fs|std\.fs|File|IO)\./.test(label);
  return `${label}, which ${readsDisk ? 'reads from the disk' : 'is set by whoever runs the program'}`;
}
