// Whether a handler ties the record that it loads to its caller. Any sign that it does counts, since a miss costs less
// than a false alarm.
import type { Expr, FunctionIR } from '../../ir/ir.js';
import { lastName, walkExpr } from '../../ir/walk.js';
import { type Clause, clauseOf } from '../clauses.js';
import { TOPIC, topicsOfName } from '../topics.js';

const CALLER_PARAMETER = /^\$?(?:user|me|actor|viewer|auth|authentication|identity)$/;
const NO_RECORD = /^\$?(?:req|request|this|self)$/;

export function ownershipIn(clauses: readonly Clause[], lookup: Clause | undefined, handler: FunctionIR): boolean {
  if (!lookup) return true;
  const parameters = handler.parameters.map(({ name }) => name);
  const caller = new Set(
    parameters.filter((name) => topicsOfName(name) & TOPIC.principal || CALLER_PARAMETER.test(name)),
  );
  const isCaller = ({ topics, names }: Clause): boolean =>
    (topics & TOPIC.principal) !== 0 || [...names].some((name) => caller.has(name));
  for (const clause of clauses.slice(0, clauses.indexOf(lookup))) {
    const givesCaller = clause.topics & TOPIC.authentication || (isCaller(clause) && !isFallback(clause));
    if (givesCaller) for (const name of clause.assigned) caller.add(name);
  }
  if (isCaller(lookup)) return true;
  const record = new Set(
    [...lookup.assigned, ...lookup.names].filter((name) => !NO_RECORD.test(name) && !/^[A-Z]/.test(name)),
  );
  return clauses.some((clause) => isCaller(clause) && relates(clause.value, isCaller, record));
}

/** In `args.get('user_id', current_user.id)` the caller's id is only what a request may replace. */
function isFallback({ value }: Clause): boolean {
  const given = value.kind === 'assign' ? value.value : value;
  const isOthers = (expr: Expr): boolean => !(clauseOf(expr).topics & TOPIC.principal);
  if (given.kind === 'binary') return given.operator === '||' && isOthers(given.left);
  if (given.kind !== 'call' || lastName(given) !== 'get' || given.args.length !== 2) return false;
  return given.args[0]?.value.kind === 'constant' && isOthers({ ...given, args: given.args.slice(0, 1) });
}

/** A comparison of the caller with something, or a call that is given both the caller and the record. */
function relates(value: Expr, isCaller: (clause: Clause) => boolean, record: ReadonlySet<string>): boolean {
  let found = false;
  walkExpr(value, {
    expr(expr) {
      if (expr.kind === 'binary' && ['==', '!=', 'in'].includes(expr.operator)) {
        const isPresenceTest = [expr.left, expr.right].some(
          (side) => side.kind === 'constant' && (side.value === null || expr.operator === 'in'),
        );
        found ||= !isPresenceTest && isCaller(clauseOf(expr));
      } else if (!found && expr.kind === 'call' && !/^(?:render|json|log|info|debug|send)/.test(lastName(expr))) {
        const whole = clauseOf(expr);
        found = isCaller(whole) && [...whole.names].some((name) => record.has(name));
      }
    },
  });
  return found;
}
