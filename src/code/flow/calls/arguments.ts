// Evaluating a call's arguments, with what spreading a list or a map gives.
import type { Argument } from '../../ir/ir.js';
import { evaluate } from '../interpreter/expressions.js';
import { spread } from '../interpreter/iterables.js';
import { underAnyKey, usable } from '../interpreter/members.js';
import { type HeapObject, read, UNSET } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { elementOf, fieldsOf, isSharedStore, REST } from '../values/containers.js';
import { join, joinAll, NOTHING, OPAQUE, objectsOf, opaque, shaped, type Value, whereSet } from '../values/values.js';
import { type Call, NO_NAMED } from './call.js';

export function evaluateArguments(
  machine: Machine,
  syntax: readonly Argument[],
): Pick<Call, 'args' | 'named' | 'rest'> {
  const args: Value[] = [];
  let named: Map<string, Value> | undefined;
  let rest: Value | undefined;
  for (const argument of syntax) {
    const value = evaluate(machine, argument.value);
    if (argument.name !== undefined) named = (named ?? new Map()).set(argument.name, value);
    else if (argument.spread === 'fields') {
      for (const [name, field] of keywordsIn(value)) {
        const earlier = named?.get(name);
        named = (named ?? new Map()).set(name, earlier ? whereSet(field, () => earlier) : field);
      }
      const others = objectsOf(value).reduce(
        (all, map) =>
          join(all, hasKnownKeys(machine, map) ? (read(map, REST) ?? NOTHING) : elementOf(machine, shaped(map))),
        value.marks.length > 0 || value.shapes.includes(OPAQUE) ? opaque(value.marks) : NOTHING,
      );
      if (others !== NOTHING) rest = join(rest ?? NOTHING, others);
    } else {
      const { items, rest: others } = argument.spread ? spread(machine, value) : { items: [value], rest: undefined };
      if (rest) rest = joinAll([rest, ...items]);
      else args.push(...items);
      if (others) rest = join(rest ?? NOTHING, others);
    }
  }
  return { args, named: named ?? NO_NAMED, rest };
}

function hasKnownKeys(machine: Machine, map: HeapObject): boolean {
  return machine.wiring !== undefined || (map.form === 'map' && !map.open && !isSharedStore(machine, map));
}

/** The value may be one of several maps. A key that some of them lack may be absent. */
function keywordsIn(value: Value): [string, Value][] {
  const maps = objectsOf(value);
  const names = new Set(maps.flatMap(fieldsOf).map(([name]) => name));
  const elsewhere = maps.length < usable(value).shapes.length ? UNSET : NOTHING;
  const entry = (map: HeapObject, name: string): Value =>
    join(read(map, name) ?? UNSET, map.form === 'map' ? underAnyKey(map, name) : NOTHING);
  return Array.from(names, (name) => [name, joinAll([...maps.map((map) => entry(map, name)), elsewhere])]);
}
