// In Rust, a handler's parameter is a guard if its type's `from_request` can fail.
import type { Closure } from '../../flow/values/values.js';
import type { Parameter } from '../../ir/ir.js';
import { lastName } from '../../ir/walk.js';
import { type Layer, runLibraryGuard } from '../layers.js';
import { argumentsFor } from '../parameters.js';
import { callTerm } from '../visit/calls.js';
import { demand } from '../visit/guards.js';
import { identity } from '../visit/identity.js';
import { methodOf } from '../visit/members.js';
import type { Term } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import { type Route, spotOfCall } from './route.js';

export function extractorLayers({ world, closure }: Route): Layer[] {
  if (world.home.languageName !== 'rust' || !closure) return [];
  return closure.ir.parameters.flatMap((parameter): Layer[] => {
    const outer = lastName(parameter.annotations?.[0]?.target ?? { kind: 'constant', value: null });
    const { type } = parameter;
    if (!type || !/^\w*$/.test(outer)) return [];
    const spot = spotOfCall({ file: closure.file.path, at: closure.ir.at });
    const run = (visit: Visit): void => {
      const earlier = visit.supply;
      const header =
        world
          .lines(closure.file.path)
          .slice(spot.line - 1, closure.ir.endLine)
          .join('')
          .split('{')[0] ?? '';
      const isOptional = new RegExp(`\\b(?:Option|Result)<[\\w:]*${outer}\\b`).test(header.split('->')[0] ?? '');
      const value = extracted(visit, closure, parameter, outer);
      if (value && !isOptional) demand(visit, value);
      else if (!value && !isOptional && !world.resolve(closure, type).shape?.kind.includes('class'))
        runLibraryGuard(visit, outer, {}, false);
      visit.supply = (holder, each) => (each === parameter ? value : earlier?.(holder, each));
    };
    return [{ spot, name: lastName(type), run }];
  });
}

function extracted(visit: Visit, closure: Closure, { type }: Parameter, outer: string): Term | undefined {
  const made = type ? visit.world.resolve(closure, type) : {};
  // An extension is there only if middleware put it there.
  if (/^(?:Extension|ReqData)$/.test(outer))
    return visit.caller.isMember && /user|claims|auth|session/i.test(made.label ?? '')
      ? { ...identity(visit), truth: true }
      : undefined;
  const method = methodOf(visit, made, 'from_request_parts') ?? methodOf(visit, made, 'from_request');
  if (!method?.callable || /^(?:State|Json|Data|Path|Query|Form)$/.test(outer)) return undefined;
  return callTerm(visit, method, { name: '', args: argumentsFor(visit, method.callable.closure, false) });
}
