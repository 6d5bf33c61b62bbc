// A guard that asks what the handler is marked with, through NestJS's `Reflector` or Java's reflection.
import type { Closure } from '../../flow/values/values.js';
import type { Annotation } from '../../ir/ir.js';
import { lineOf } from '../../ir/position.js';
import { lastName } from '../../ir/walk.js';
import { type Call, callTerm } from './calls.js';
import { evaluate, listOf } from './expressions.js';
import { ANYTHING, flatten, lastPart, list, NIL, type Term } from './terms.js';
import type { Visit } from './visit.js';

export function readMetadata(visit: Visit, { name, receiver, args }: Call): Term | undefined {
  const { marks } = visit;
  if (!marks) return undefined;
  if (
    /^get(?:Handler|Method|Signature)$/.test(name) &&
    (receiver?.annotations || (receiver?.role === 'request' && name === 'getHandler'))
  )
    return { annotations: marks.handler, truth: true };
  if (
    /^get(?:Class|BeanType|DeclaringClass|Target)$/.test(name) &&
    (receiver?.annotations || receiver?.role === 'request')
  )
    return { annotations: marks.class, truth: true };
  if (receiver?.made && receiver.entries?.has('\0annotation'))
    return receiver.entries.get(name) ?? receiver.entries.get('\0annotation')?.entries?.get(name) ?? ANYTHING;
  const operands = flatten(receiver ? [receiver, ...args] : args);
  const targets = operands.filter(({ annotations }) => annotations);
  const key = flatten(args).find(({ annotations }) => !annotations);
  if (targets.length === 0 || !key || !/^(?:get|find|is|has)/.test(name)) return undefined;
  visit.sightings++;
  for (const { annotation, closure } of targets.flatMap(({ annotations = [] }) => annotations)) {
    const value = inScopeOf(visit, closure, () =>
      visit.language === 'javascript' ? setBy(visit, annotation, key) : written(visit, annotation, key),
    );
    if (!value) continue;
    visit.seen.mark = {
      file: closure.file.path,
      line: lineOf(annotation.at),
      note: `is marked ${lastName(annotation.target)}`,
    };
    // It counts only if the route turns out to be open, and then the mark is why.
    visit.seen.declaration ??= visit.seen.mark;
    return value;
  }
  return NIL;
}

export function inScopeOf<Result>(visit: Visit, closure: Closure, work: () => Result): Result {
  let result: Result | undefined;
  visit.inFrame(closure, undefined, undefined, () => {
    result = work();
  });
  return result as Result;
}

/** What a decorator sets under the key. */
function setBy(visit: Visit, { target, args }: Annotation, key: Term): Term | undefined {
  const decorator = evaluate(visit, target);
  const given = listOf(visit, args).items ?? [];
  if (decorator.shape && decorator.shape === key.shape) return given[0] ?? { truth: true };
  const made = decorator.callable
    ? callTerm(visit, decorator, { name: '', args: given })
    : { path: decorator.path, made: { args: given } };
  const isKey = (other: Term | undefined): boolean =>
    other !== undefined && (key.constant === undefined ? other.label === key.label : other.constant === key.constant);
  const search = (term: { path?: string; made?: { args: Term[] } }): Term | undefined => {
    const inner = term.made?.args ?? [];
    return lastPart(term.path) === 'SetMetadata' && isKey(inner[0])
      ? inner[1]
      : flatten(inner).map(search).find(Boolean);
  };
  return search(made);
}

/** A Java annotation, as an object whose methods give its arguments or their defaults. */
export function written(visit: Visit, { target, args }: Annotation, key: Term): Term | undefined {
  if (lastName(target) !== (key.label ?? lastPart(key.path))) return undefined;
  const defaults = new Map<string, Term>();
  const [part] = key.shape?.kind === 'class' ? key.shape.parts : [];
  const source = part ? visit.world.text(part.file.path) : '';
  for (const [, name = '', value = ''] of source.matchAll(/(\w+)\(\)\s+default\s+(true|false|""|\{\s*\})/g))
    defaults.set(
      name,
      value.startsWith('{') ? list([]) : { constant: value === '""' ? '' : value === 'true', truth: value === 'true' },
    );
  const entries = new Map(args.map(({ name = 'value', value }): [string, Term] => [name, evaluate(visit, value)]));
  for (const [name, value] of entries)
    if (new RegExp(`\\[\\]\\s+${name}\\(`).test(source) && !value.items) entries.set(name, list([value]));
  return {
    entries: entries.set('\0annotation', { entries: defaults }),
    truth: true,
    made: { args: [], named: new Map() },
  };
}
