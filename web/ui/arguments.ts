import { ExactNumber } from '../../src/core/exact-json.js';
import { json } from '../format.js';

interface ShownArgument {
  path: string;
  text: string;
  isJson: boolean;
}

const LONG = /\n|.{200}/;
/** Without quotes, such a text would pass for another value, or hide the space at its ends. */
const AMBIGUOUS = /^(?:|true|false|null|\[\]|\{\}|-?\d[-+.\deE]*|".*"|\s.*|.*\s)$/;

function leavesOf(value: unknown, path: string): [path: string, value: unknown][] {
  const isHolder = typeof value === 'object' && value !== null && !(value instanceof ExactNumber);
  const entries = isHolder ? Object.entries(value) : [];
  if (entries.length === 0) return [[path, value]];
  const pathOf = (key: string): string =>
    Array.isArray(value) ? `${path}[${key}]` : `${path && `${path}.`}${/^[\w-]+$/.test(key) ? key : json(key)}`;
  return entries.flatMap(([key, inner]) => leavesOf(inner, pathOf(key)));
}

/** A text stands as it would in its file, and any other value as the JSON that will be sent. */
export function shownArguments(value: unknown): ShownArgument[] {
  const shown = leavesOf(value, '').map(([path, leaf]) =>
    typeof leaf === 'string' && (LONG.test(leaf) || !AMBIGUOUS.test(leaf))
      ? { path, text: leaf, isJson: false }
      : { path, text: json(leaf), isJson: true },
  );
  // Long texts go last, so that none pushes a path or a flag out of view.
  return shown.sort((left, right) => Number(LONG.test(left.text)) - Number(LONG.test(right.text)));
}
