import type { SyntheticEvent } from 'react';
import type { Failure } from '../api';
import { keptList } from './kept';

type Fields = Record<string, string>;
type Revision = string | number | null;

interface Draft {
  name: string;
  fields: Fields;
  from: Revision;
  wasTold?: boolean;
}

interface Basis {
  /** For the form's fields: they follow the stored value until the user types, and then keep what is typed. */
  key: string;
  fields: Fields;
  keep(event: SyntheticEvent<HTMLFormElement>): void;
  save(write: (basedOn: Revision) => Promise<unknown>): Promise<void>;
}

const drafts = keptList<Draft>('probative-drafts', ({ name }) => name);

/**
 * An edit of a stored value that others may change too, kept under `name` until it is saved. It is sent with the revision
 * at which typing began, so the server refuses to overwrite what the user has not seen. Once told, they may send it again.
 */
export function useBasis(name: string, stored: Fields, revision: Revision, reload: () => void): Basis {
  const isOwn = (draft: Draft): boolean => draft.name === name;
  const draft = drafts.useAll().find(isOwn);
  const setDraft = (latest?: Draft): void => drafts.replace(drafts.all().find(isOwn), latest);
  const from = draft ? draft.from : revision;
  const fields = draft?.fields ?? stored;
  return {
    key: String(from),
    fields,
    keep({ currentTarget: form }) {
      const typed = Object.fromEntries(new FormData(form)) as Fields;
      const isChanged = Object.entries(typed).some(([field, text]) => text !== stored[field]);
      setDraft(isChanged ? { ...draft, name, from, fields: typed } : undefined);
    },
    async save(write) {
      try {
        await write(draft?.wasTold ? revision : from);
        setDraft(undefined);
        if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
      } catch (error) {
        if ((error as Failure).code?.endsWith('_changed'))
          setDraft({ name, from, fields, ...drafts.all().find(isOwn), wasTold: true });
        throw error;
      } finally {
        reload();
      }
    },
  };
}
