// What was typed or chosen in a form and not yet sent.
import { type RefObject, type SyntheticEvent, useLayoutEffect, useRef } from 'react';
import { keptList } from './kept';

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** It holds only the fields that the user touched, so the others still follow their defaults. */
interface Draft {
  name: string;
  fields: Record<string, string>;
}

interface Unsent {
  ref: RefObject<HTMLFormElement | null>;
  keep(event: SyntheticEvent): void;
  forget(): void;
}

const drafts = keptList<Draft>('probative-unsent', ({ name }) => name);

function restore(form: HTMLFormElement, field: string, text: string): void {
  const control = form.elements.namedItem(field) as Control | null;
  const isGone = control instanceof HTMLSelectElement && ![...control.options].some(({ value }) => value === text);
  if (!control || isGone) return;
  control.value = text;
  // A draft comes back where the user can see it.
  const fold = control.closest('details');
  if (fold && text !== '') fold.open = true;
}

/** Fills a form with the draft of this name. With no name, nothing is kept. */
export function useUnsent(name: string | undefined): Unsent {
  const ref = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    const form = ref.current;
    if (form) for (const [field, text] of Object.entries(draftOf(name)?.fields ?? {})) restore(form, field, text);
  }, [name]);
  return {
    ref,
    keep({ target }) {
      if (name === undefined) return;
      const control = target as Control;
      const old = draftOf(name);
      drafts.replace(old, { name, fields: { ...old?.fields, [control.name]: control.value } });
    },
    forget: () => drafts.replace(draftOf(name), undefined),
  };
}

function draftOf(name: string | undefined): Draft | undefined {
  return drafts.all().find((draft) => draft.name === name);
}
