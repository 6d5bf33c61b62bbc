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
  /** The values of the form's fields: they follow the stored value until the user types, and then keep what is typed. */
  fields: Fields;
  keep(event: SyntheticEvent<HTMLFormElement>): void;
  save(write: (basedOn: Revision) => Promise<unknown>): Promise<void>;
}

const drafts = keptList<Draft>('probative-drafts', ({ name }) => name);
/** What this tab last saved under each name, and the revision that it replaced. */
const saves = new Map<string, { fields: Fields; over: Revision }>();

const isSame = (left: Fields, right: Fields): boolean =>
  Object.entries(left).every(([field, text]) => text.trim() === right[field]?.trim());

/**
 * An edit of a stored value that others may change too, kept under `name` until it is saved. It is sent with the revision
 * at which typing began, so the server refuses to overwrite what the user has not seen. Once told, they may send it again.
 */
export function useBasis(name: string, loaded: Fields, revision: Revision, reload: () => void): Basis {
  const isOwn = (draft: Draft): boolean => draft.name === name;
  const draft = drafts.useAll().find(isOwn);
  const setDraft = (latest?: Draft): void => drafts.replace(drafts.all().find(isOwn), latest);
  const saved = saves.get(name);
  // The page hears of its own save only with the next reply.
  const stored = saved?.over === revision ? saved.fields : loaded;
  const from = draft ? draft.from : revision;
  const fields = draft?.fields ?? stored;
  return {
    fields,
    keep({ currentTarget: form }) {
      const typed = Object.fromEntries(new FormData(form)) as Fields;
      const isChanged = Object.entries(typed).some(([field, text]) => text !== stored[field]);
      setDraft(isChanged ? { ...draft, name, from, fields: typed } : undefined);
    },
    async save(write) {
      // At once, since the next keys are meant for the page, and by the reply another field may have the focus.
      if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
      const hasSeenLatest = draft?.wasTold || (saved && isSame(saved.fields, loaded));
      try {
        await write(hasSeenLatest ? revision : from);
        saves.set(name, { fields, over: revision });
        const latest = drafts.all().find(isOwn);
        if (latest && isSame(latest.fields, fields)) setDraft(undefined);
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
