// Start-up builds prefixes and the names of modules from constants, so there these methods give their exact results.
import type { Call } from '../calls/call.js';
import { callValue } from '../calls/dispatch.js';
import { read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { knownItems, listValue } from '../values/containers.js';
import { constantValue, objectsOf, textOf, truthOf, type Value } from '../values/values.js';

type Method = (text: string, first: string, second: string | undefined) => string | undefined;

const withoutEnd: Method = (text, end) => (end && text.endsWith(end) ? text.slice(0, -end.length) : text);
const withoutCharacters: Method = (text, characters) => {
  let end = text.length;
  while (end > 0 && characters.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
};
const METHODS = new Map<string, Method>([
  ['removesuffix', withoutEnd],
  ['removeprefix', (text, start) => (text.startsWith(start) ? text.slice(start.length) : text)],
  ['rstrip', withoutCharacters],
  // With one match or none, the languages agree.
  [
    'replace',
    (text, sought, instead) =>
      sought && text.split(sought).length <= 2 && /^[\w/:-]*$/.test(instead ?? '$')
        ? text.replace(sought, instead as string)
        : undefined,
  ],
]);
const SOURCE_FILE = /\.[cm]?[jt]s$/;
/** A pattern for the ending of a file, such as `\.(js|ts)$` or `\.[^/.]+$`. */
const ENDING_PATTERN = /^\\\.[\w()[\]|?:^/.+]{1,20}\$$/;

export function exactAtStartUp(machine: Machine, receiver: Value, { name, args }: Call): Value | undefined {
  const [first, second] = args;
  const text = textOf(receiver);
  if (text !== undefined && first) {
    const [pattern] = objectsOf(first);
    const isEnding = name === 'replace' && pattern && ENDING_PATTERN.test(textOf(read(pattern, 'source')) ?? '');
    const sought = isEnding ? SOURCE_FILE.exec(text)?.[0] : textOf(first);
    const result = sought === undefined ? undefined : METHODS.get(name)?.(text, sought, textOf(second));
    return result === undefined ? undefined : constantValue(result);
  }
  const files = name === 'filter' || name === 'sort' ? knownItems(receiver) : undefined;
  if (!files?.some((file) => SOURCE_FILE.test(textOf(file) ?? ''))) return undefined;
  if (name === 'sort' || !first) return receiver;
  // A listing stays a list of single names, less those that surely fail the test.
  return listValue(
    machine,
    files.filter((file) => truthOf(callValue(machine, first, machine.call('', [file]))) !== false),
  );
}
