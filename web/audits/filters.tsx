// The filters that an audit's counts lead to. A count and its list use the same test, so they cannot differ.
import { createContext, type ReactNode, useContext } from 'react';
import { fromRoot, visible } from '../format';
import { Link, type Place, usePlace } from '../router';

export const SEVERITIES = ['critical', 'high', 'medium', 'low'];
export const VERDICTS = ['reached', 'undecided', 'cleared'];

/** `under` names a folder with all that lies below it, and `in` only the folder's own files. The root is `.`. */
export function isInFolder({ under, in: own }: Place['query'], file: string): boolean {
  const folder = file.slice(0, Math.max(0, file.lastIndexOf('/'))) || '.';
  return (!under || file.startsWith(`${under}/`)) && (!own || folder === own);
}

/** The audited folder. */
export const Root = createContext('');

/** The text of the filter, in which a path may be written as an editor or a shell gives it. */
export function useSought(): string {
  return fromRoot(usePlace().query.q ?? '', useContext(Root));
}

export function FolderFilter(): ReactNode {
  const { query, amended } = usePlace();
  if (!query.under && !query.in) return null;
  return (
    <Link className="chip" title="Show every folder" to={amended({ under: undefined, in: undefined })}>
      {visible(query.under ? `under ${query.under}/` : `files in ${query.in}/`)} ×
    </Link>
  );
}
