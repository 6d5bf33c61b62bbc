// Where a call acts, as far as it takes to tell that a secret is going back to where it came from.
import { resolve } from 'node:path';
import { isInside, readText } from '../../core/files.js';
import { isSecretName } from '../../core/redact.js';
import type { Tool } from '../../core/tool.js';
import { MAX_RESULT_CHARACTERS } from '../limits.js';
import {
  type Argument,
  absolutePath,
  argumentsOf,
  CONTENT_KEY,
  isRelative,
  type LocalPlace,
  PATH_KEY,
  realPathOf,
  serverOf,
} from '../tools/reach.js';

/** These say how much is read, or how, and not from where. */
const MANNER_KEY = /^(?:head|tail|offset|limit|length|encoding|expected_replacements|(?:start|end)_line)$/;

export function isContent({ key }: Argument): boolean {
  return CONTENT_KEY.test(key) || isSecretName(key);
}

/** Any argument that is not known to be content may say where the call goes. */
function addressOf(tool: Tool, input: Record<string, unknown>): Argument[] {
  return argumentsOf(tool, input).filter(
    (argument) =>
      !isContent(argument) &&
      !argument.isChoice &&
      typeof argument.value !== 'boolean' &&
      !MANNER_KEY.test(argument.key),
  );
}

/** Equal for two calls that act on the same thing of the same server. It is empty for a call that names nothing. */
export function originOf(tool: Tool, input: Record<string, unknown>): string {
  const address = addressOf(tool, input).map(({ key, value }) => `${PATH_KEY.test(key) ? 'path' : key}=${value}`);
  return address.length === 0 ? '' : JSON.stringify([serverOf(tool), ...address.sort()]);
}

export interface Target {
  /** What the file holds now. */
  text: string;
  /** It lies in a folder that the tool was told to work in. Any other tool may take the path for a name somewhere else. */
  isInFolders: boolean;
}

/** The one file on this machine, if that is all that the call names. */
export function targetOf(tool: Tool, input: Record<string, unknown>, place?: LocalPlace): Target | undefined {
  const [only, ...others] = addressOf(tool, input);
  if (!place || !only || others.length > 0 || !PATH_KEY.test(only.key)) return undefined;
  const path = String(only.value);
  try {
    const readings = (isRelative(path) ? place.folders : ['']).map((base) => absolutePath(path, base));
    // A tool may drop `link/..` as text.
    const [file, ...rivals] = new Set([...readings, ...readings.map((each) => resolve(each))].map(realPathOf));
    if (file === undefined || rivals.length > 0) return undefined;
    const isInFolders = place.folders.some((folder) => isInside(realPathOf(folder), file));
    return { text: readText(file, MAX_RESULT_CHARACTERS), isInFolders };
  } catch {
    return undefined;
  }
}
