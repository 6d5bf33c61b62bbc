// Making an instance of one of the project's classes.
import { CONSTRUCTOR } from '../../flow/calls/classes.js';
import type { ProjectClass } from '../../flow/values/values.js';
import { argumentsOf, type Call, callTerm } from './calls.js';
import { invoke } from './invocation.js';
import { raise, signalOf } from './signals.js';
import { type Callable, isCallers, madeFrom, NO_TERMS, type Term } from './terms.js';
import type { Visit } from './visit.js';

export function construct(visit: Visit, made: ProjectClass, call: Call): Term {
  const { world } = visit;
  const given = argumentsOf(call);
  const [part] = made.parts;
  // A wrapper around the caller, such as Rust's `AuthUser(claims)`, is the caller.
  const [only] = given;
  const isData = part?.ir.record || world.methods(made, CONSTRUCTOR).length === 0;
  if (only?.role === 'identity' && isData && given.every(isCallers)) return { ...only, class: made };
  const named = call.named ?? NO_TERMS;
  const self: Term = {
    ...madeFrom(given),
    class: made,
    key: visit.newKey(),
    truth: true,
    made: { args: call.args, named },
  };
  const constructors = world.methods(made, CONSTRUCTOR);
  const closure = constructors.find(({ ir }) => ir.parameters.length === given.length) ?? constructors[0];
  const isError = /(?:Error|Exception|Denied|Forbidden|Unauthori[sz]ed)$/i.test(made.name);
  if (closure && !isError) invoke(visit, { closure, self: { ...self, role: undefined, input: undefined } }, call);
  else {
    const fields = part?.ir.record ? part.ir.fields.map(({ name }, index) => [name, call.args[index]] as const) : [];
    for (const [name, value] of [...fields, ...named]) if (value) visit.state?.store.set(`${self.key}.${name}`, value);
  }
  if (isError || /respon|result/i.test(made.name)) raise(visit, signalOf(made.name, given), given);
  return self;
}

/** JavaScript's `new` on a plain function, which fills `this` or returns an object of its own. */
export function constructWith(visit: Visit, callable: Callable, call: Call): Term {
  const { name } = call;
  const self: Term = { key: visit.newKey(), truth: true, label: name, made: { args: call.args, named: NO_TERMS } };
  const returned = callTerm(visit, { callable: { ...callable, self } }, call);
  return returned.constant === null ? self : returned;
}
