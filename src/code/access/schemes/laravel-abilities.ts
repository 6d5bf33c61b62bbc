// What Laravel's gates and policies say of an ability.
import type { Closure } from '../../flow/values/values.js';
import type { Expr } from '../../ir/ir.js';
import { lineOf } from '../../ir/position.js';
import { constantText, lastName } from '../../ir/walk.js';
import { callTerm } from '../visit/calls.js';
import { identity, privilegeTest } from '../visit/identity.js';
import { methodOf } from '../visit/members.js';
import { NO_TERMS, type Term, textIn } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import type { World } from '../world.js';
import { callsIn } from './call-chains.js';
import { kernelOf } from './laravel-kernel.js';
import { classIn } from './route.js';

/** The name of the model whose policy is asked. Of several arguments, it is the first. */
export function subjectOf(given: Term | undefined): string {
  const subject = given?.items?.[0] ?? given ?? {};
  return classIn(subject)?.name ?? (subject.role === 'identity' ? 'user' : (textIn(subject) ?? subject.label ?? ''));
}

/** It refuses a guest unless it takes a user who may be null. Gives nothing where neither a policy nor a gate was found. */
export function allows(visit: Visit, ability: string, subject: string): Term | undefined {
  const { world } = visit;
  const policy = kernelOf(world).classes.get(
    `${subject
      .split(/[\\.$]/)
      .at(-1)
      ?.toLowerCase()}policy`,
  );
  const method = policy && methodOf(visit, world.instance(policy), ability.toLowerCase().replaceAll('-', ''));
  const closure = method?.callable?.closure ?? world.once(world, 'gates', () => gatesOf(world)).get(ability);
  if (!closure) return undefined;
  const takesGuests = /\(\s*\?|=\s*null/.test(world.lines(closure.file.path)[lineOf(closure.ir.at) - 1] ?? '');
  if (!takesGuests && !visit.caller.isMember) return identity(visit);
  const record = { input: 'id', made: { args: [], named: NO_TERMS } };
  const args = [identity(visit), record, record];
  const allowed = callTerm(
    visit,
    method ?? { callable: { closure, self: closure.owner && world.instance(closure.owner) } },
    { name: ability, args },
  );
  return allowed.truth === false && !allowed.why ? privilegeTest(visit, [ability]) : allowed;
}

/** A function, `[Policy::class, 'method']` or `'Policy@method'`. */
function testOf(world: World, provider: Closure, test: Expr): Closure | undefined {
  if (test.kind === 'function') return world.closure(provider.file, test.index);
  const [holder = '', method = ''] =
    test.kind === 'list'
      ? test.items.map(({ value }) => constantText(value) ?? lastName(value))
      : (constantText(test)?.split('@') ?? []);
  const policy = kernelOf(world).classes.get(holder.split(/[\\.]/).at(-1)?.toLowerCase() ?? '');
  return policy && world.methods(policy, method.toLowerCase())[0];
}

/** `Gate::define('ability', test)`. */
function gatesOf(world: World): Map<string, Closure> {
  const gates = new Map<string, Closure>();
  for (const provider of world.functionsCalling(/^define$/))
    for (const { name, args } of callsIn(provider, false)) {
      const [ability, test] = args.map(({ value }) => value);
      const closure = name === 'define' && test && testOf(world, provider, test);
      if (closure) gates.set(constantText(ability) ?? '', closure);
    }
  return gates;
}
