// Text that was typed in the editor and not saved. The browser keeps it, so every tab knows of it and a reload loses none.
import { useSyncExternalStore } from 'react';

export interface Edit {
  folder: string;
  path: string;
  text: string;
  /** The digest of the file as it was opened. */
  basedOn: string;
}

const KEY = 'probative-edits';
const read = (): Edit[] => JSON.parse(localStorage.getItem(KEY) ?? '[]');
const listeners = new Set<() => void>();
let edits = read();

function adopt(latest: Edit[]): void {
  edits = latest;
  for (const listener of listeners) listener();
}

window.addEventListener('storage', ({ key }) => key === KEY && adopt(read()));
// The next console may have another port, and then the browser keeps other storage for it.
window.addEventListener('beforeunload', (event) => edits.length > 0 && event.preventDefault());

export function editOf(folder: string, path: string): Edit | undefined {
  return edits.find((edit) => edit.folder === folder && edit.path === path);
}

export function setEdit(folder: string, path: string, edit?: Pick<Edit, 'text' | 'basedOn'>): void {
  const old = editOf(folder, path);
  adopt([...edits.filter((other) => other !== old), ...(edit ? [{ ...edit, folder, path }] : [])]);
  try {
    localStorage.setItem(KEY, JSON.stringify(edits));
  } catch {
    // The text is larger than the browser keeps. This tab still has it, and warns before it is closed.
  }
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** The paths of a workspace's files with unsaved edits. */
export function useUnsaved(folder?: string): string[] {
  return useSyncExternalStore(subscribe, () => edits).flatMap((edit) => (edit.folder === folder ? [edit.path] : []));
}
