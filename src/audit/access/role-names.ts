// What the name of a role says about a change to it.

import type { Snapshot } from '../../code/files/snapshot.js';
import { escapeRegExp } from '../../core/escape.js';

export const ADMINISTRATOR = /admin|superuser|root/i;
const LESSER_ROLE = /staff|moderator|manager|editor|member|premium|trusted|author|support/i;

/** The flags that libraries give a user, and the files that can read them. */
const LIBRARY_FIELDS = new Map([
  ['is_superuser', '.py'],
  ['is_staff', '.py'],
  ['is_super_admin', '.php'],
]);

/** No refactoring renames a library's field, or renames another to it. One that the project declares is its own. */
function isLibraryField(name: string, snapshot: Snapshot): boolean {
  const extension = LIBRARY_FIELDS.get(name);
  if (!extension) return false;
  const declaration = new RegExp(`^[ \\t]+${name}(?::| = )|\\b(?:def|function) ${name}\\(`, 'm');
  const sources = snapshot.files.filter(({ path }) => path.endsWith(extension));
  return sources.length > 0 && !sources.some(({ path }) => declaration.test(snapshot.text(path)));
}

function isWritten(pattern: string, snapshot: Snapshot, extension: string): boolean {
  const written = new RegExp(pattern, 'm');
  return snapshot.files.some(({ path }) => path.endsWith(extension) && written.test(snapshot.text(path)));
}

const read = (name: string): string => `(?:\\.|->)${escapeRegExp(name)}(?!\\w)`;
const declared = (name: string): string => `(?<![\\w.>/-])${escapeRegExp(name)}(?:\\??:| =|\\(|$| +\\w+ *(?:\\x60|$))`;

/** Whether one name in place of another can be the same role. `file` is one in the route's language. */
export function mayBeRenamed(
  from: readonly string[],
  to: readonly string[],
  { before, after, file }: { before: Snapshot; after: Snapshot; file: string },
): boolean {
  const extension = file.slice(file.lastIndexOf('.'));
  const removed = from.filter((name) => !to.includes(name));
  const added = to.filter((name) => !from.includes(name));
  const isIn = (snapshot: Snapshot) => (name: string) =>
    isLibraryField(name, snapshot) || isWritten(`${read(name)}|${declared(name)}`, snapshot, extension);
  // A rename leaves nothing of the old name, and takes one that was free.
  if (removed.some(isIn(after)) || added.some(isIn(before))) return false;
  if (removed.some((name) => isLibraryField(name, before)) || added.some((name) => isLibraryField(name, after)))
    return false;
  // Only a declaration that changes with it shows that an administrator's flag goes on under a lesser name.
  const isDemoted = removed.some((name) => ADMINISTRATOR.test(name)) && added.some((name) => LESSER_ROLE.test(name));
  return !isDemoted || removed.every((name) => isWritten(declared(name), before, extension));
}
