// Binding a function's parameters, and running its body.
import type { Parameter } from '../../ir/ir.js';
import { MAX_VISIT_DEPTH } from '../limits.js';
import { argumentsOf, type Call } from './calls.js';
import { evaluate, setVariable, typed } from './expressions.js';
import { doubt } from './guards.js';
import { callLibrary } from './library.js';
import { runReturn, runStatements } from './statements.js';
import { type Callable, list, NIL, type Term } from './terms.js';
import type { Exit, Visit } from './visit.js';

/** Runs the function, and gives each way in which it returns. */
export function enter(visit: Visit, { closure, variables, self }: Callable, call: Call): Exit[] {
  const { ir } = closure;
  visit.world.entered.add(ir);
  const isUnbound = ir.explicitThis && !ir.static && self?.shape?.kind === 'class';
  const args = isUnbound ? call.args.slice(1) : call.args;
  const receiver = isUnbound ? call.args[0] : (self ?? (ir.lexicalThis ? undefined : call.receiver));
  return visit.inFrame(closure, variables, receiver, () => {
    const others = new Map([...(call.named ?? [])].filter(([name]) => !ir.parameters.some((own) => own.name === name)));
    const argumentOf = ({ name, rest, default: fallback }: Parameter, position: number): Term => {
      if (rest) return rest === 'items' ? list(args.slice(position)) : { entries: others };
      const given = args[position] ?? call.named?.get(name) ?? call.named?.get(name.replace(/^\$/, ''));
      if (given) return given;
      if (position === args.length && others.size > 0 && closure.file.language.semantics.keywordsAsMap)
        return { entries: others };
      return fallback ? evaluate(visit, fallback) : NIL;
    };
    for (const [position, parameter] of ir.parameters.entries()) {
      const value = argumentOf(parameter, position);
      setVariable(
        visit,
        parameter.name,
        parameter.type && !parameter.rest ? typed(visit, value, parameter.type) : value,
        true,
      );
    }
    runStatements(visit, ir.body);
    runReturn(visit, NIL);
  });
}

export function invoke(visit: Visit, callable: Callable, call: Call): Term {
  let repeats = 0;
  for (let frame = visit.frame.caller; frame; frame = frame.caller)
    repeats += Number(frame.closure.ir === callable.closure.ir);
  const isCut = repeats > 1 || visit.frame.depth >= MAX_VISIT_DEPTH || callable.closure.ir.abstract;
  const isGivenRequest = argumentsOf(call).some(({ role }) => role === 'request' || role === 'next');
  if (visit.frame.depth >= MAX_VISIT_DEPTH && isGivenRequest)
    doubt(visit, 'the calls here are nested too deep to follow');
  return isCut ? callLibrary(visit, { path: call.name }, call) : visit.resume(enter(visit, callable, call));
}
