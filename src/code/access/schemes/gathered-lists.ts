// A list of patterns that a Java configuration gathers in a variable before it hands it on.
import type { Closure } from '../../flow/values/values.js';
import type { Expr, Statement } from '../../ir/ir.js';
import { constantText, lastName, walkStatements } from '../../ir/walk.js';
import { flatten, list, type Term } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import type { World } from '../world.js';
import { argumentsAt, callsIn } from './call-chains.js';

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
    if (value.kind !== 'call' || !items) return;
    // A function that is given the list may add to it.
    if (lastName(value) !== 'addAll' && value.args.some((each) => isIt(each.value))) items.push({});
    if (value.callee.kind !== 'member') return;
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

/** The paths from which a list that was not read may be made: those of the configuration, and of classes whose members it names. */
export function loosePaths(world: World, closure: Closure): string[] {
  return world.once(closure.ir, 'loose paths', () => {
    const own = world.text(closure.file.path);
    const named = new Set([...own.matchAll(/\b([A-Z]\w+)\.(?!class\b)/g)].map(([, name]) => `${name}.java`));
    const others = world.files.filter(({ path }) => named.has(path.slice(path.lastIndexOf('/') + 1)));
    const texts = [own, ...others.map(({ path }) => world.text(path))];
    const written = texts.flatMap((text) => text.match(/(?<=")\/[\w*{][^"\s]*(?=")/g) ?? []);
    const placed = callsIn(closure)
      .filter(({ name }) => /(?:Matchers?|PathPatterns)$/.test(name))
      .flatMap(({ args }) => args.map(({ value }) => constantText(value)));
    return [...new Set(written)].filter((path) => !placed.includes(path) && !/^\/\*+$/.test(path));
  });
}
