// Reading the calls that register routes.
import { constantOf, type Value } from '../../../flow/values/values.js';
import type { Annotation } from '../../../ir/ir.js';
import { lastName } from '../../../ir/walk.js';
import type { Place, Wiring, WiringCall } from '../../../wiring/framework.js';

export type Call = Omit<WiringCall, 'result'>;

export const VERBS = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options'];

/** The argument at this position, or under one of these keywords. */
export function argument(
  call: Call | undefined,
  position: number | undefined,
  ...keywords: string[]
): Value | undefined {
  const named = keywords.map((keyword) => call?.named.get(keyword)).find(Boolean);
  return named ?? (position === undefined ? undefined : call?.args[position]);
}

export function placeOf({ file, at }: Place): Place {
  return { file, at };
}

/** A route's path. One that is computed when the program runs is shown as `*`. */
export function pathOf(value: Value | undefined, wiring: Wiring): string {
  return value === undefined ? '' : (wiring.text(value) ?? '*');
}

export function methodsOf(value: Value | undefined, fallback: string, wiring: Wiring): string[] {
  const methods = wiring.texts(value).map((method) => (method === '*' ? 'ANY' : method.toUpperCase()));
  return methods.length > 0 ? methods : [fallback];
}

/** The HTTP methods that a class-based view defines, each with its function. */
export function verbsOf(
  view: Value | undefined,
  wiring: Wiring,
  nameOf = (verb: string): string => verb,
): [string, Value][] {
  return VERBS.flatMap((verb): [string, Value][] => {
    const handler = ownMethod(view, nameOf(verb), wiring);
    return handler ? [[verb.toUpperCase(), handler]] : [];
  });
}

/** A method that the project defines, and not one inherited from a library. */
export function ownMethod(view: Value | undefined, name: string, wiring: Wiring): Value | undefined {
  const method = wiring.member(view, name);
  return wiring.functionOf(method) ? method : undefined;
}

/** The names of a class's methods, with those that it inherits within the project. */
export function methodNames(view: Value | undefined, wiring: Wiring): string[] {
  return wiring.classOf(view)?.methodNames ?? [];
}

export function annotationsOf(handler: Value | undefined, name: RegExp, wiring: Wiring): Annotation[] {
  return wiring.functionOf(handler)?.ir.annotations?.filter(({ target }) => name.test(lastName(target))) ?? [];
}

export function annotationArgument(annotation: Annotation | undefined, position: number | undefined, keyword: string) {
  const found = annotation?.args.find(({ name }) => name === keyword);
  return (found ?? annotation?.args.filter(({ name }) => !name)[position ?? -1])?.value;
}

const SERVERS = /^(flask|quart|fastapi|starlette|aiohttp|bottle|sanic|falcon|pyramid|ninja)(\.|$)/;

/**
 * The library that a call belongs to. Where its receiver is a parameter of unknown type, the file's imports decide,
 * and last the shape of the call.
 */
export function libraryOf(call: Call, wiring: Wiring): string | undefined {
  if (call.symbol && !injectedName(call, wiring)) return call.symbol.split('.', 1)[0];
  const imported = wiring
    .importsOf(call.file)
    .find((name) => SERVERS.test(name))
    ?.split('.', 1)[0];
  if (imported) return imported === 'quart' ? 'flask' : imported;
  const routesFunction = call.decorated && wiring.text(call.args[0])?.startsWith('/');
  return (routesFunction && call.name === 'route') || call.name === 'add_url_rule' ? 'flask' : undefined;
}

/** The receiver's name, if the file neither defines nor imports it: a loader may have put it into the module. */
export function injectedName({ symbol, syntax, file }: Call, wiring: Wiring): string | undefined {
  const receiver = syntax?.callee.kind === 'member' ? syntax.callee.object : undefined;
  if (receiver?.kind !== 'name' || symbol !== `${receiver.name}.${lastName(syntax?.callee ?? receiver)}`)
    return undefined;
  return wiring.importsOf(file).some((name) => name.split('.')[0] === receiver.name) ? undefined : receiver.name;
}

export function definedAt(handler: Value | undefined, wiring: Wiring): Place | undefined {
  const found = wiring.functionOf(handler);
  return found && { file: found.file, at: found.ir.at };
}

/** Whether the value is certainly `False` or `None`. */
export function isFalse(value: Value | undefined): boolean {
  return constantOf(value) === false || constantOf(value) === null;
}
