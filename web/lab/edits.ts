// Text that was typed in the editor and not saved.
import { keptList } from '../ui/kept';

export interface Edit {
  folder: string;
  path: string;
  text: string;
  /** The digest of the file as it was opened. */
  basedOn: string;
}

const edits = keptList<Edit>('probative-edits', ({ folder, path }) => JSON.stringify([folder, path]));

// The next console may have another port, and then the browser keeps other storage for it.
window.addEventListener('beforeunload', (event) => edits.all().length > 0 && event.preventDefault());

export function editOf(folder: string, path: string): Edit | undefined {
  return edits.all().find((edit) => edit.folder === folder && edit.path === path);
}

export function setEdit(folder: string, path: string, edit?: Pick<Edit, 'text' | 'basedOn'>): void {
  edits.replace(editOf(folder, path), edit && { ...edit, folder, path });
}

/** The paths of a workspace's files with unsaved edits. */
export function useUnsaved(folder?: string): string[] {
  return edits.useAll().flatMap((edit) => (edit.folder === folder ? [edit.path] : []));
}
