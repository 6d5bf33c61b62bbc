// The URL is the state of every view: its path names the thing, and its query the selection and the filters.
import { type ComponentProps, type ReactNode, useSyncExternalStore } from 'react';

type Query = Record<string, string | number | undefined>;

function subscribe(onChange: () => void): () => void {
  window.addEventListener('popstate', onChange);
  return () => window.removeEventListener('popstate', onChange);
}

const WORKSPACE_KEY = 'probative-workspace';
const isInLab = ({ pathname }: { pathname: string }): boolean => /^\/lab(\/|$)/.test(pathname);

/** The workspace that this tab has open. Outside the lab, that is the one that it had open last. */
function openWorkspace(): string {
  if (isInLab(location))
    sessionStorage.setItem(WORKSPACE_KEY, new URLSearchParams(location.search).get('folder') ?? '');
  return sessionStorage.getItem(WORKSPACE_KEY) ?? '';
}

/** Every way into the lab keeps the open workspace, unless it names another. */
function withWorkspace(to: string): string {
  const url = new URL(to, location.origin);
  const folder = openWorkspace();
  if (!isInLab(url) || url.searchParams.has('folder') || folder === '') return to;
  url.searchParams.set('folder', folder);
  return url.pathname + url.search;
}

export function navigate(to: string, replace = false): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', withWorkspace(to));
  window.dispatchEvent(new PopStateEvent('popstate'));
}

/** A path with a query. Fields that are absent or empty are left out. */
export function address(path: string, query: Query): string {
  const fields = Object.entries(query).flatMap(([name, value]) =>
    value === undefined || value === '' ? [] : [[name, String(value)]],
  );
  return fields.length > 0 ? `${path}?${new URLSearchParams(fields)}` : path;
}

export interface Place {
  segments: string[];
  query: Record<string, string | undefined>;
  /** This view's URL with some of its query changed. */
  amended(changes: Query): string;
}

export function usePlace(): Place {
  const { pathname, searchParams } = new URL(useSyncExternalStore(subscribe, () => location.href));
  const query = Object.fromEntries(searchParams);
  return {
    segments: pathname.split('/').filter(Boolean),
    query,
    amended: (changes) => address(pathname, { ...query, ...changes }),
  };
}

export function Link({ to, ...rest }: { to: string } & ComponentProps<'a'>): ReactNode {
  return (
    <a
      {...rest}
      href={withWorkspace(to)}
      onClick={(event) => {
        event.stopPropagation();
        if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
        event.preventDefault();
        navigate(to);
      }}
    />
  );
}
