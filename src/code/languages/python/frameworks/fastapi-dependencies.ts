// FastAPI fills a handler's parameters from the request or from its dependencies, and theirs in the same way.

import type { Binding } from '../../../contract/language.js';
import type { Value } from '../../../flow/values/values.js';
import { NUMBER } from '../../../inventory/route-rules.js';
import type { FunctionIR, Parameter } from '../../../ir/ir.js';
import { lastName } from '../../../ir/walk.js';
import type { HandlerFunction, Wiring } from '../../../wiring/framework.js';
import { convertedInput, typeOf } from './bindings.js';
import { argument, type Call } from './calls.js';
import { REQUEST as DJANGO_REQUEST } from './django-views.js';

export const DEPENDENCY = /^(Depends|Security)$/;
const INJECTED = /\.(Request|WebSocket|Response|BackgroundTasks|SecurityScopes|HTTPConnection)$/;

/** Bindings are worked out while start-up runs, since only then can a hint be evaluated. */
const prepared = new WeakMap<FunctionIR, Binding[]>();

export function bindPrepared({ ir }: HandlerFunction, library: string): Binding[] {
  const bindings = prepared.get(ir) ?? [];
  return library === 'ninja' ? [{ type: DJANGO_REQUEST }, ...bindings.slice(1)] : bindings;
}

/** Works out the function's bindings, and returns its dependencies and theirs. Each of them runs before it. */
export function prepare(value: Value | undefined, wiring: Wiring, seen = new Set<FunctionIR>()): Value[] {
  const handler = wiring.functionOf(value);
  if (!handler || seen.has(handler.ir)) return [];
  seen.add(handler.ir);
  const { parameters } = handler.ir;
  const dependencies = parameters.map((parameter) => wiring.madeBy(dependencyOf(parameter, handler, wiring)));
  const bindings = parameters.map((parameter, position) => bind(parameter, dependencies[position], handler, wiring));
  prepared.set(handler.ir, bindings);
  return dependencies.flatMap((dependency) => withOwnDependencies(dependency, wiring, seen));
}

/** Those under `dependencies=[…]`. */
export function listedDependencies(call: Call, wiring: Wiring): Value[] {
  const listed = wiring.items(call.named.get('dependencies')) ?? [];
  return listed.flatMap((item) => withOwnDependencies(wiring.madeBy(item), wiring, new Set()));
}

function withOwnDependencies(dependency: Call | undefined, wiring: Wiring, seen: Set<FunctionIR>): Value[] {
  const provider = argument(dependency, 0, 'dependency');
  return provider ? [...prepare(provider, wiring, seen), provider] : [];
}

function bind(parameter: Parameter, dependency: Call | undefined, handler: HandlerFunction, wiring: Wiring): Binding {
  if (INJECTED.test(typeOf(parameter, handler))) return 'declared';
  // With no argument, `Depends()` builds the parameter's own type from the request.
  if (dependency) return argument(dependency, 0, 'dependency') ? 'declared' : 'input';
  const type = parameter.type && wiring.classOf(wiring.evaluate(parameter.type, handler.file));
  return type?.libraryBases.some((base) => base.startsWith('enum.')) ? NUMBER : convertedInput(parameter);
}

/** A parameter's `Depends(…)`: its default, or part of an alias such as `CurrentUser = Annotated[User, Depends(f)]`. */
function dependencyOf(
  { default: fallback, type }: Parameter,
  { file }: HandlerFunction,
  wiring: Wiring,
): Value | undefined {
  if (fallback && DEPENDENCY.test(lastName(fallback))) return wiring.evaluate(fallback, file);
  const alias = type && wiring.madeBy(wiring.evaluate(type, file));
  return alias?.name === 'Annotated'
    ? alias.args.find((extra) => DEPENDENCY.test(wiring.madeBy(extra)?.name ?? ''))
    : undefined;
}
