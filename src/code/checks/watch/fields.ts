import type { Call } from '../../flow/calls/call.js';
import { fieldsOf } from '../../flow/values/containers.js';
import { objectsOf, type Value } from '../../flow/values/values.js';
import { MAX_FIELDS_SEARCHED, MAX_OPTION_DEPTH } from '../limits.js';

/** The keys of the maps and lists in a value, with what they hold. */
export function nestedFields(value: Value, levels = MAX_OPTION_DEPTH): [string, Value][] {
  const fields: [string, Value][] = [];
  let level = [value];
  for (let depth = 0; depth < levels && level.length > 0 && fields.length < MAX_FIELDS_SEARCHED; depth++) {
    const containers = level.flatMap(objectsOf).filter(({ form }) => form === 'map' || form === 'list');
    const found = [...new Set(containers)].flatMap(fieldsOf).slice(0, MAX_FIELDS_SEARCHED);
    fields.push(...found);
    level = found.map(([, field]) => field);
  }
  return fields;
}

/** What a call is given by name, whether as keywords or in a map. */
export function givenFields({ args, named }: Call): [string, Value][] {
  return [...named, ...[...args, ...named.values()].flatMap((value) => nestedFields(value, 2))];
}
