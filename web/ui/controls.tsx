import { type ComponentProps, type ReactNode, type SyntheticEvent, useLayoutEffect, useRef, useState } from 'react';
import type { Failure } from '../api';
import { visible, words } from '../format';
import { navigate, usePlace } from '../router';
import { unsettle, useSettled } from './clicks';
import { Problem } from './page';
import { useUnsent } from './unsent';

/** A failure is forgotten once there is nothing left to try again. */
function useAction(isDisabled?: boolean): {
  isBusy: boolean;
  error?: Failure;
  perform(work: () => unknown): Promise<void>;
} {
  const [state, setState] = useState<{ isBusy: boolean; error?: Failure }>({ isBusy: false });
  if (isDisabled && state.error) setState({ isBusy: false });
  // Two events may arrive before the first has been drawn.
  const isWorking = useRef(false);
  const perform = async (work: () => unknown): Promise<void> => {
    if (isWorking.current) return;
    isWorking.current = true;
    setState({ isBusy: true });
    try {
      await work();
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, error: error as Failure });
    }
    isWorking.current = false;
    unsettle();
  };
  return { ...state, perform };
}

interface ActionProps extends ComponentProps<'button'> {
  run(): unknown;
  /** What to ask first. */
  confirm?: string | (() => Promise<string>);
  settleMs?: number;
}

/** A button that waits for its work and shows its failure. Give it, or what holds it, the `key` of what it acts on. */
export function Action({ run, confirm, settleMs, ...rest }: ActionProps): ReactNode {
  const { isBusy, error, perform } = useAction(rest.disabled);
  const isSettled = useSettled(settleMs);
  const confirmAndRun = async (): Promise<unknown> => {
    const question = typeof confirm === 'function' ? await confirm() : confirm;
    return (!question || window.confirm(visible(question))) && run();
  };
  return (
    <>
      <button
        type="button"
        {...rest}
        aria-disabled={isBusy || !isSettled}
        onClick={(event) => {
          event.stopPropagation();
          if (isSettled) void perform(confirmAndRun);
          else unsettle();
        }}
      />
      <Problem error={error} />
    </>
  );
}

type Fields = Record<string, string>;

const fieldsOf = (form: HTMLFormElement): Fields => Object.fromEntries(new FormData(form)) as Fields;

interface FormProps extends Pick<ComponentProps<'form'>, 'children'> {
  /** Is told what the form would send: at first, and after each change. */
  onFields?(fields: Fields): void;
  /** The name under which unsent fields outlive the view and a reload, or else the way to keep them. */
  draft: string | ((event: SyntheticEvent<HTMLFormElement>) => void);
  /** The name of its button. */
  action: string;
  run(fields: Fields, form: HTMLFormElement): unknown;
  confirm?: string;
  disabled?: boolean;
}

/** What was typed stays where it is when the work fails. Enter in a field needs no wait: the field was chosen. */
export function Form({ action, run, confirm, disabled, draft, onFields, children }: FormProps): ReactNode {
  const { isBusy, error, perform } = useAction(disabled);
  const isSettled = useSettled();
  const unsent = useUnsent(typeof draft === 'string' ? draft : undefined);
  useLayoutEffect(() => {
    if (unsent.ref.current) onFields?.(fieldsOf(unsent.ref.current));
  }, [onFields, unsent.ref]);
  return (
    <form
      ref={unsent.ref}
      onInput={typeof draft === 'string' ? unsent.keep : draft}
      onChange={(event) => onFields?.(fieldsOf(event.currentTarget))}
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        const fields = fieldsOf(form);
        void perform(async () => {
          if (confirm && !window.confirm(visible(confirm))) return;
          await run(fields, form);
          unsent.forget();
        });
      }}
    >
      {children}
      <button
        type="submit"
        className="primary"
        disabled={disabled}
        aria-disabled={isBusy || !isSettled}
        onClick={(event) => {
          const isFromField = event.detail === 0 && document.activeElement !== event.currentTarget;
          if (isSettled || isFromField) return;
          event.preventDefault();
          unsettle();
        }}
      >
        {action}
      </button>
      <Problem error={error} />
    </form>
  );
}

/** Its fields count while they are folded away too, so `summary` must say what they will do. A wrong one opens it. */
export function Fold({ summary, children }: { summary: string; children: ReactNode }): ReactNode {
  return (
    <details
      className="whole last"
      onInvalidCapture={({ currentTarget }) => {
        currentTarget.open = true;
      }}
    >
      <summary className="muted">{summary}</summary>
      <fieldset className="row">{children}</fieldset>
    </details>
  );
}

export function Field({ label, ...rest }: { label: string } & ComponentProps<'input'>): ReactNode {
  return (
    <input className="grow" aria-label={label} placeholder={label} autoComplete="off" spellCheck={false} {...rest} />
  );
}

/** For a name that the user gave. It is shown as the command line takes it. */
export const verbatim = (name: string): string => name;

export function Options({ values, labelOf = words }: Pick<ChoiceProps, 'values' | 'labelOf'>): ReactNode {
  return values.map((value) => (
    <option key={value} value={value}>
      {visible(labelOf(value))}
    </option>
  ));
}

/** A search box whose text is the URL's `q`. */
export function Filter({ label, placeholder = label }: { label: string; placeholder?: string }): ReactNode {
  const { query, amended } = usePlace();
  return (
    <Field
      type="search"
      data-key="/"
      label={label}
      placeholder={placeholder}
      value={query.q ?? ''}
      onChange={(event) => navigate(amended({ q: event.target.value }), true)}
    />
  );
}

interface ChoiceProps {
  name: string;
  none: string;
  values: readonly string[];
  labelOf?(value: string): string;
}

/** A choice that is kept in the URL under `name`. It shows the URL's value even where that is none of its own. */
export function Choice({ name, none, values, labelOf = words }: ChoiceProps): ReactNode {
  const { query, amended } = usePlace();
  const chosen = query[name] ?? '';
  return (
    <select
      aria-label={name}
      value={chosen}
      onChange={(event) => navigate(amended({ [name]: event.target.value }), true)}
    >
      <option value="">{none}</option>
      {values.map((value) => (
        <option key={value} value={value}>
          {visible(labelOf(value))}
        </option>
      ))}
      {chosen !== '' && !values.includes(chosen) && <option value={chosen}>{visible(words(chosen))} (none)</option>}
    </select>
  );
}
