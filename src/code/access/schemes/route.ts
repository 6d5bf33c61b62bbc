// What every scheme starts from: a route's handler, and the values that start-up put in front of it.
import type { Closure, ProjectClass, Value } from '../../flow/values/values.js';
import { lineOf } from '../../ir/position.js';
import type { WiringCall } from '../../wiring/framework.js';
import type { FoundEntry } from '../../wiring/start-up.js';
import { closureOf } from '../../wiring/view.js';
import type { Plan } from '../judge.js';
import { marksOf, marksOfClass } from '../layers.js';
import type { Spot, Term } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import type { World } from '../world.js';

export interface Route extends FoundEntry {
  world: World;
  /** As it was written, without its decorators. */
  closure: Closure | undefined;
  handler: Term | undefined;
  /** The class whose method the handler is. */
  owner: ProjectClass | undefined;
}

export type Scheme = (route: Route) => Plan;

export function routeOf(world: World, entry: FoundEntry): Route {
  const { placed, analysis } = entry;
  const given = placed
    ? closureOf(placed.route.handler)
    : analysis && world.closure(analysis.file, analysis.entry.function);
  if (!given) return { ...entry, world, closure: undefined, handler: undefined, owner: undefined };
  let closure = given;
  while (closure.wraps) closure = closure.wraps;
  const self = given.self && world.termOf(given.self);
  const owner = self?.class ?? given.owner;
  const [implementer] = closure.ir.abstract && owner ? world.implementers(owner, closure.ir.name) : [];
  const body = implementer && world.methods(implementer, closure.ir.name)[0];
  const callable = body ? { closure: body, self: world.instance(implementer) } : { closure, self };
  return { ...entry, world, closure, handler: { truth: true, callable }, owner: implementer ?? owner };
}

export function spotOfCall({ file, at }: { file: string; at: number }): Spot {
  return { file, line: lineOf(at) };
}

/** The call that registered the route. */
export function registration({ world, placed, closure }: Route): WiringCall | undefined {
  const calls = placed ? world.callsAt(placed.route) : [];
  const serves = ({ args, decorated }: WiringCall): boolean =>
    [decorated, ...args].some((value) => closureOf(value)?.ir === closure?.ir);
  return (calls.length > 1 ? calls.find(serves) : undefined) ?? calls[0];
}

/** The call that put this value in front of the route. */
export function attachment({ world, placed }: Route, value: Value): WiringCall | undefined {
  const [shape] = value.shapes;
  const index = world.once(world, 'attachments', () => {
    const byShape = new Map<unknown, WiringCall[]>();
    const add = (term: Term, call: WiringCall, depth: number): void => {
      if (term.shape) byShape.set(term.shape, [...(byShape.get(term.shape) ?? []).slice(-50), call]);
      for (const inner of depth < 2 ? (term.items ?? term.made?.args ?? []) : []) add(inner, call, depth + 1);
    };
    for (const call of world.calls) {
      if (!/use|group|with|layer|wrap|hook|mount|route|pre|before|fastapi/i.test(call.name)) continue;
      for (const given of [call.decorated, ...call.args, ...call.named.values()])
        if (given) add(world.termOf(given), call, 0);
    }
    return byShape;
  });
  const own = placed && world.callsAt(placed.route).find(({ args }) => args.some(({ shapes }) => shapes[0] === shape));
  const isAbove = ({ receiver, result }: WiringCall): boolean =>
    [receiver, result].some((router) => placed?.routers.includes(router?.shapes[0] as object));
  return own ?? index.get(shape)?.find(isAbove);
}

export function termsOf(
  world: World,
  { args, named }: Pick<WiringCall, 'args' | 'named'>,
): { args: Term[]; named: Map<string, Term> } {
  return {
    args: args.map((value) => world.termOf(value)),
    named: new Map([...named].map(([name, value]) => [name, world.termOf(value)])),
  };
}

/** Lets a guard read the annotations of the handler and its class. */
export function showMarks(visit: Visit, { world, closure, handler, owner }: Route): void {
  const body = handler?.callable?.closure;
  visit.marks = {
    handler: [...marksOf(body), ...(body?.ir === closure?.ir ? [] : marksOf(closure))],
    class: marksOfClass(world, owner),
  };
}

export function classIn({ shape, class: made }: Term): ProjectClass | undefined {
  return shape?.kind === 'class' ? shape : made;
}

/** The first line of a file that matches. */
export function lineMatching(world: World, file: string, pattern: RegExp | string): Spot {
  const index = world
    .lines(file)
    .findIndex((line) => (typeof pattern === 'string' ? line.includes(pattern) : pattern.test(line)));
  return { file, line: Math.max(1, index + 1) };
}
