// A fixed command may run a file that the same request wrote. What a file holds is not followed, so that is a doubt.
import { win32 } from 'node:path';
import type { Machine } from '../state/machine.js';
import { RootNotes } from '../state/root.js';
import { skeletonOf } from '../values/text.js';
import { possibleTexts, type Value } from '../values/values.js';

const opened = new RootNotes<string>();

export function noteOpened({ root }: Machine, paths: readonly Value[]): void {
  const names = opened.of(root);
  for (const name of paths.flatMap(possibleTexts).map((path) => win32.basename(path)))
    if (name && !names.includes(name)) names.push(name);
}

/** Completes "the value comes from …", if the command names a file that was opened before it. */
export function openedFileIn({ root }: Machine, command: readonly Value[]): string | undefined {
  const names = opened.of(root);
  if (names.length === 0) return undefined;
  const words = command.flatMap((value) => skeletonOf(value).split(/[\s'"<>|;&()=]+/));
  const name = words.map((path) => win32.basename(path)).find((word) => names.includes(word));
  return name && `the file ${name}, which was opened before and which the command may run`;
}
