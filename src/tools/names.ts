import { compareText, sha256 } from '../core/hash.js';
import { MAX_NAME_LENGTH } from './limits.js';
import { editDistance } from './search/distance.js';

export const SEPARATOR = '__';
const HASH_LENGTH = 6;
const MIN_PREFIX_LENGTH = 12;

/** An empty prefix leaves the name bare. */
export interface NameParts {
  prefix: string;
  name: string;
}

export function joinName({ prefix, name }: NameParts): string {
  return prefix === '' ? name : prefix + SEPARATOR + name;
}

export function validCharacters(text: string): string {
  return text.replace(/[^\w-]/gu, '_');
}

/** One unique, valid name for each entry. A name that needs no change is never displaced by one that does. */
export function assignNames(entries: readonly NameParts[], reserved: readonly string[] = []): string[] {
  const taken = new Set(reserved);
  const claim = (name: string): string | undefined => {
    if (name === '' || name.length > MAX_NAME_LENGTH || taken.has(name)) return undefined;
    taken.add(name);
    return name;
  };
  const unchanged = entries.map(joinName).map((name) => (validCharacters(name) === name ? claim(name) : undefined));
  return entries.map((entry, index) => {
    // A name in another script would be all underscores, and its place in the list would decide who gets it.
    const readable = /^[ -~]*$/.test(joinName(entry));
    let name = unchanged[index] ?? (readable ? claim(validCharacters(joinName(entry))) : undefined);
    for (let attempt = 0; name === undefined; attempt++) name = claim(hashedName(entry, attempt));
    return name;
  });
}

/** Shortens the prefix before the tool's own name, which says more. */
function hashedName(entry: NameParts, attempt: number): string {
  const room = MAX_NAME_LENGTH - HASH_LENGTH - 1;
  const name = validCharacters(entry.name);
  const prefixLength = Math.max(MIN_PREFIX_LENGTH, room - SEPARATOR.length - name.length);
  const start = joinName({ prefix: validCharacters(entry.prefix).slice(0, prefixLength), name }).slice(0, room);
  return `${start}_${sha256(JSON.stringify([entry.prefix, entry.name, attempt])).slice(0, HASH_LENGTH)}`;
}

/** The real names that are spelt most like `wanted`, with or without their prefix. Nearest first. */
export function nearestNames(wanted: string, names: Iterable<string>, limit = 3): string[] {
  const plain = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const ownPart = (name: string): string => plain(name.split(SEPARATOR).at(-1) ?? name);
  const shortened = wanted.slice(0, 4 * MAX_NAME_LENGTH);
  const [whole, own] = [plain(shortened), ownPart(shortened)];
  const reach = Math.max(1, Math.floor(own.length / 3));
  return Array.from(names, (name) => ({
    name,
    distance: Math.min(editDistance(whole, plain(name), reach), editDistance(own, ownPart(name), reach) + 0.5),
  }))
    .filter(({ distance }) => distance < reach + 1)
    .sort((left, right) => left.distance - right.distance || compareText(left.name, right.name))
    .slice(0, limit)
    .map(({ name }) => name);
}
