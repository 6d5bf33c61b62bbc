// A list of patterns that a Java configuration gathers in a variable before it hands it on.
import type { Closure } from '../../flow/values/values.js';
import type { Expr, Statement } from '../../ir/ir.js';
import { lastName, walkStatements } from '../../ir/walk.js';
import { flatten, list, type Term } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import { argumentsAt } from './call-chains.js';

const COPIES = /^(?:toArray|toList|stream|copyOf|(?:Array|Linked)List|(?:Linked)?HashSet)$/;

/** What is copied in `new ArrayList<>(paths)`, `List.copyOf(paths)` and `paths.toArray(…)`. */
function sourceOf(expr: Expr): Expr {
  if (expr.kind === 'typed') return sourceOf(expr.value);
  if (expr.kind !== 'call' || !COPIES.test(lastName(expr))) return expr;
  const { callee, args, mode } = expr;
  if (mode !== 'new' && callee.kind === 'member' && callee.name !== 'copyOf') return sourceOf(callee.object);
  return args[0] ? sourceOf(args[0].value) : { kind: 'list', items: [] };
}

/** An item that only some runs put there, or that may be taken out again, is `among` its text. */
export function gatheredList(visit: Visit, closure: Closure, argument: Expr): Term | undefined {
  const source = sourceOf(argument);
  const itemsOf = (value: Expr): Term[] => flatten(argumentsAt(visit, closure, { args: [{ value: sourceOf(value) }] }));
  const unsure = (item: Term): Term => (item.constant === undefined ? item : { among: [item.constant] });
  const isIt = (expr: Expr | undefined): boolean =>
    source.kind === 'name' && expr?.kind === 'name' && expr.name === source.name;
  let items: Term[] | undefined;
  const gather = (statement: Statement): void => {
    if (statement.kind !== 'evaluate') return;
    const { value } = statement;
    const isSure = closure.ir.body.includes(statement);
    const add = (values: Expr[]): void => {
      items = [...(items ?? []), ...values.flatMap(itemsOf).map((item) => (isSure ? item : unsure(item)))];
    };
    if (value.kind === 'assign' && isIt(value.target)) {
      items = isSure ? [] : items?.map(unsure);
      add([value.value]);
    }
    if (value.kind !== 'call' || value.callee.kind !== 'member' || !items) return;
    const given = value.args.map((each) => each.value);
    const { name, object } = value.callee;
    if (name === 'addAll' && isIt(given[0])) add(given.slice(1));
    else if (isIt(object) && name.startsWith('add')) add(given);
    else if (isIt(object) && /^(?:remove|retain|clear)/.test(name)) items = items.map(unsure);
  };
  walkStatements(closure.ir.body, { statement: gather });
  if (items) return items.length > 0 ? list(items) : {};
  return source === argument ? undefined : list(itemsOf(source));
}
