import { useCallback, useEffect, useState } from 'react';
import { parseExactJson } from '../src/core/exact-json';

export interface Failure {
  code?: string;
  message: string;
  /** Absent where the page itself failed. */
  fix?: string;
}

export interface Loading<Data> {
  data?: Data;
  error?: Failure;
  reload(): void;
}

/** How often a view of something that is still going on asks again. */
export const LIVE_MS = 1000;
export const LIST_MS = 3000;
const TOKEN_KEY = 'probative-token';

/** Moves the token from the address bar to storage, which unlike a cookie belongs to this port alone. */
export function adoptToken(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return false;
  localStorage.setItem(TOKEN_KEY, token);
  history.replaceState(null, '', location.pathname + location.search);
  return true;
}

async function fetchText(method: string, path: string, body?: unknown): Promise<string> {
  const response = await fetch(`/api${path}`, {
    method,
    headers: { authorization: `Bearer ${localStorage.getItem(TOKEN_KEY)}`, 'content-type': 'application/json' },
    body: body === undefined ? undefined : JSON.stringify(body),
    credentials: 'omit',
  }).catch(() => {
    throw {
      message: 'The console does not answer.',
      fix: 'Run `probative console`, and open its URL.',
    } satisfies Failure;
  });
  if (response.ok) return response.text();
  // Node refuses some requests itself, with no body, such as one whose address is too long.
  const refusal = await response.json().catch(() => undefined);
  throw refusal?.error ?? ({ message: `The console refused this: ${response.statusText}.` } satisfies Failure);
}

export async function send<Data = unknown>(method: string, path: string, body?: unknown): Promise<Data> {
  return parseExactJson(await fetchText(method, path, body)) as Data;
}

export async function download(path: string, name: string): Promise<void> {
  const href = URL.createObjectURL(new Blob([await fetchText('GET', path)], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** The last reply stays in view through any other failure. */
const isGone = ({ code = '' }: Failure): boolean => code.endsWith('not_found');

interface Asking {
  /** A new value asks again, and the last reply stays in view meanwhile. */
  revision?: string;
  /** A question that is too long for an address. It is posted, and must change nothing. */
  body?: object;
}

/** Reads a path, and again every `everyMs`. An unchanged reply keeps its identity, so nothing is drawn twice. */
export function useApi<Data>(
  path: string | undefined,
  everyMs?: number,
  { revision, body }: Asking = {},
): Loading<Data> {
  const key = path === undefined ? undefined : JSON.stringify([path, body]);
  const [state, setState] = useState<{ key?: string; text?: string; data?: Data; error?: Failure }>({});
  const [round, setRound] = useState(0);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `key` stands for the path and the body, and a new round or revision asks again
  useEffect(() => {
    if (path === undefined) return;
    return repeat(everyMs, async (isCurrent) => {
      try {
        const text = await fetchText(body ? 'POST' : 'GET', path, body);
        if (!isCurrent()) return;
        setState((old) =>
          old.key === key && old.text === text ? old : { key, text, data: parseExactJson(text) as Data },
        );
      } catch (error) {
        if (!isCurrent()) return;
        const failure = error as Failure;
        setState((old) => ({ key, data: old.key === key && !isGone(failure) ? old.data : undefined, error: failure }));
      }
    });
  }, [key, everyMs, round, revision]);
  const reload = useCallback(() => setRound((number) => number + 1), []);
  return state.key === key ? { data: state.data, error: state.error, reload } : { reload };
}

/** Follows an append-only log, asking only for what is new. */
export function useLog<Entry extends { seq: number }>(path: string): { entries: Entry[]; error?: Failure } {
  const [state, setState] = useState<{ entries: Entry[]; error?: Failure }>({ entries: [] });
  useEffect(() => {
    let entries: Entry[] = [];
    return repeat(LIVE_MS, async (isCurrent) => {
      try {
        for (;;) {
          const page = await send<Entry[]>('GET', `${path}?after=${entries.at(-1)?.seq ?? 0}`);
          if (!isCurrent()) return;
          if (page.length > 0) entries = entries.concat(page);
          setState((old) => (old.entries === entries && !old.error ? old : { entries }));
          if (page.length === 0) return;
        }
      } catch (error) {
        if (!isCurrent()) return;
        if (isGone(error as Failure)) entries = [];
        setState({ entries, error: error as Failure });
      }
    });
  }, [path]);
  return state;
}

/**
 * Runs `work` now, again `everyMs` after each end while the tab is in view, and at once when the tab comes back into view.
 * Returns the way to stop.
 */
function repeat(everyMs: number | undefined, work: (isCurrent: () => boolean) => Promise<void>): () => void {
  const stopper = new AbortController();
  const { signal } = stopper;
  let timer: number | undefined;
  const turn = async (): Promise<void> => {
    await work(() => !signal.aborted);
    if (everyMs && !signal.aborted) timer = window.setTimeout(turnInView, everyMs);
  };
  const turnInView = (): void => {
    if (document.hidden) document.addEventListener('visibilitychange', turnInView, { once: true, signal });
    else void turn();
  };
  void turn();
  return () => {
    stopper.abort();
    clearTimeout(timer);
  };
}
