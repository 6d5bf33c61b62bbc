import { useState } from 'react';
import type { Failure } from '../api';

interface Basis<Revision> {
  /** For the form's fields: they follow the stored value until the user types, and then keep what is typed. */
  key: string;
  begin(): void;
  save(write: (basedOn: Revision) => Promise<unknown>): Promise<void>;
}

/**
 * An edit of a stored value that others may change too. It is sent with the revision at which typing began, so the
 * server refuses to overwrite what the user has not seen. Once told, they may send it again.
 */
export function useBasis<Revision>(revision: Revision, reload: () => void): Basis<Revision> {
  const [edit, setEdit] = useState<{ from: Revision; wasTold?: boolean }>();
  return {
    key: String(edit ? edit.from : revision),
    begin: () => setEdit(edit ?? { from: revision }),
    async save(write) {
      try {
        await write(edit && !edit.wasTold ? edit.from : revision);
        setEdit(undefined);
        if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
      } catch (error) {
        if ((error as Failure).code?.endsWith('_changed'))
          setEdit({ from: edit ? edit.from : revision, wasTold: true });
        throw error;
      } finally {
        reload();
      }
    },
  };
}
