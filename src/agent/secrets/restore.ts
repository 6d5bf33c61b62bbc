// A mask that reached a tool would be written over the secret that it stands for.
import { truncate } from '../../core/escape.js';
import { copyJson, stringifyExactJson } from '../../core/exact-json.js';
import { MASK } from '../../core/redact.js';
import type { Tool } from '../../core/tool.js';
import { callTool } from '../loop/call.js';
import type { Run } from '../loop/run.js';
import { argumentsOf, serverOf } from '../tools/reach.js';
import type { Toolbox } from '../tools/toolbox.js';
import { isContent, originOf, targetOf } from './address.js';
import { PLACEHOLDER, Placeholders, withPlainMasks } from './placeholders.js';

export type Restored = { input: Record<string, unknown>; secrets: string[]; refusal?: undefined } | { refusal: string };

/** Also one that was cut short, escaped or encoded. `rows[masked]` is code. */
const ANY_MASK =
  /\[masked:[\da-f]{8}\]|(?:\[|%5B)masked(?::|%3A)[\da-f]{0,8}|masked:[\da-f]{8}|(?<![\w)\]])(?:\[|%5B)masked(?:\\*\]|%5D|…)/gi;
const WHAT_TO_DO = 'Change the text around the secret and leave it in its place, or ask the user to do this step.';

/** The arguments with each placeholder replaced by its secret, or why the call may not run. */
export async function restoreSecrets(
  run: Run,
  toolbox: Toolbox,
  tool: Tool,
  input: Record<string, unknown>,
): Promise<Restored> {
  const masks = masksIn(stringifyExactJson(input).replace(/\\[nrt]/g, ' '));
  if (masks.length === 0) return { input, secrets: [] };
  const inContent = argumentsOf(tool, input)
    .filter((argument) => isContent(argument) && !argument.isKey)
    .flatMap(({ value }) => masksIn(String(value)));
  if (inContent.length < masks.length) {
    return { refusal: `A mask is not the secret, and cannot be used in a path, command or query. ${WHAT_TO_DO}` };
  }

  const origin = originOf(tool, input);
  const target = targetOf(tool, input, toolbox.placeOf(tool));
  const values = new Map<string, string>();
  for (const mask of new Set(masks)) {
    // A file may really hold such text, as this project's manual does.
    if (target !== undefined && countIn(target.text, mask) >= masks.filter((other) => other === mask).length) continue;
    if (!run.placeholders.get(mask)) await readAgain(run, toolbox, mask);
    const secret = run.placeholders.get(mask);
    if (!secret) {
      const cause = `${truncate(mask, 40)} is a mask, and the secret behind it is not at hand.`;
      return { refusal: `${cause} If it came from a file, read that again, and keep each placeholder as it is shown.` };
    }
    const isSameAddress = origin !== '' && secret.origin === origin && !secret.isEscaped;
    const isSameFile = target?.text.includes(secret.value) && (target.isInFolders || secret.server === serverOf(tool));
    if (!isSameAddress && !isSameFile) {
      const cause = `${mask} stands for a secret, and this call cannot be shown to put it back where it came from.`;
      return {
        refusal: `${cause} Name that one place alone, a file by its absolute path, to the server that showed it. ${WHAT_TO_DO}`,
      };
    }
    values.set(mask, secret.value);
  }
  const restore = (_key: string, item: unknown): unknown =>
    typeof item === 'string' ? item.replace(PLACEHOLDER, (name) => values.get(name) ?? name) : item;
  return { input: copyJson(input, restore), secrets: [...values.values()] };
}

/**
 * No secret outlives its process, and an approval often comes in the next one. So the read that first showed the
 * placeholder is made again. If all else in its result is the same, each secret takes its old name.
 */
async function readAgain(run: Run, toolbox: Toolbox, name: string): Promise<void> {
  if (withPlainMasks(name) === name) return;
  const { blobs } = run.options.store;
  for (const [handle, result] of run.state.results) {
    const stored = result.citable ? blobs.text(result.blob) : '';
    if (!stored.includes(name)) continue;
    const resolved = toolbox.resolve(result.tool, result.input);
    if (!resolved.tool?.readOnly || masksIn(stringifyExactJson(result.input)).length > 0) continue;
    run.journal.record('call', { call: `${handle}_again`, tool: result.tool, input: result.input, sideEffects: false });
    const fresh = new Placeholders();
    const again = await callTool(run, resolved.tool, resolved.input, { placeholders: fresh });
    if (!again || withPlainMasks(again.text) !== withPlainMasks(stored)) return;
    const names = masksIn(again.text);
    for (const [index, old] of masksIn(stored).entries()) {
      const secret = fresh.get(names[index] ?? '');
      if (secret && old !== MASK) run.placeholders.nameOf(secret, old);
    }
    return;
  }
}

function masksIn(text: string): string[] {
  return text.match(ANY_MASK) ?? [];
}

function countIn(text: string, part: string): number {
  return text.split(part).length - 1;
}
