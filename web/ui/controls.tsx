import { type ComponentProps, type ReactNode, useState } from 'react';
import type { Failure } from '../api';
import { visible, words } from '../format';
import { navigate, usePlace } from '../router';
import { Problem } from './page';

function useAction(): { isBusy: boolean; error?: Failure; perform(work: () => unknown): Promise<void> } {
  const [state, setState] = useState<{ isBusy: boolean; error?: Failure }>({ isBusy: false });
  const perform = async (work: () => unknown): Promise<void> => {
    setState({ isBusy: true });
    try {
      await work();
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, error: error as Failure });
    }
  };
  return { ...state, perform };
}

/** A button that waits for its work and shows its failure. With `confirm`, it asks first. */
export function Action({
  run,
  confirm,
  ...rest
}: { run(): unknown; confirm?: string } & ComponentProps<'button'>): ReactNode {
  const { isBusy, error, perform } = useAction();
  return (
    <>
      <button
        type="button"
        {...rest}
        disabled={isBusy || rest.disabled}
        onClick={(event) => {
          event.stopPropagation();
          if (!confirm || window.confirm(confirm)) void perform(run);
        }}
      />
      <Problem error={error} />
    </>
  );
}

interface FormProps {
  /** The name of its button. */
  action: string;
  run(fields: Record<string, string>, form: HTMLFormElement): unknown;
  children: ReactNode;
}

/** What was typed stays where it is when the work fails. */
export function Form({ action, run, children }: FormProps): ReactNode {
  const { isBusy, error, perform } = useAction();
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        void perform(() => run(Object.fromEntries(new FormData(form)) as Record<string, string>, form));
      }}
    >
      {children}
      <button type="submit" className="primary" disabled={isBusy}>
        {action}
      </button>
      <Problem error={error} />
    </form>
  );
}

export function Field({ label, ...rest }: { label: string } & ComponentProps<'input'>): ReactNode {
  return (
    <input className="grow" aria-label={label} placeholder={label} autoComplete="off" spellCheck={false} {...rest} />
  );
}

export function Options({ values }: { values: readonly string[] }): ReactNode {
  return values.map((value) => (
    <option key={value} value={value}>
      {visible(words(value))}
    </option>
  ));
}

/** A search box whose text is the URL's `q`. */
export function Filter({ label }: { label: string }): ReactNode {
  const { query, amended } = usePlace();
  return (
    <Field
      type="search"
      label={label}
      value={query.q ?? ''}
      onChange={(event) => navigate(amended({ q: event.target.value }), true)}
    />
  );
}

/** A choice that is kept in the URL under `name`. */
export function Choice({ name, none, values }: { name: string; none: string; values: readonly string[] }): ReactNode {
  const { query, amended } = usePlace();
  return (
    <select
      aria-label={name}
      value={query[name] ?? ''}
      onChange={(event) => navigate(amended({ [name]: event.target.value }), true)}
    >
      <option value="">{none}</option>
      <Options values={values} />
    </select>
  );
}
