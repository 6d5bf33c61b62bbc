// What the name of a role says about a change to it.
import type { Snapshot } from '../../code/files/snapshot.js';

export const ADMINISTRATOR = /admin|superuser|root/i;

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

/** Whether one name in place of another can be the same role. */
export function mayBeRenamed(
  from: readonly string[],
  to: readonly string[],
  before: Snapshot,
  after: Snapshot,
): boolean {
  return (
    !from.some((name) => !to.includes(name) && isLibraryField(name, before)) &&
    !to.some((name) => !from.includes(name) && isLibraryField(name, after))
  );
}
