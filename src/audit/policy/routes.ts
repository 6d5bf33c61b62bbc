// The proofs that a route with no login or owner check is fixed: it has that check now, or it is gone.
import { groupBy } from '../../core/lists.js';
import type { AccessRow } from '../access/rows.js';
import { entryName } from '../finding.js';
import { linesQuotedAs } from '../quotes.js';
import type { KnownFinding } from '../report/comparison.js';
import { placeOf } from '../report/wording.js';
import { type ChangedFiles, firstInCode, type LinesOf, type Side } from './known.js';
import { isNamedIn } from './matching.js';

/** By rule: whether the access map shows the defence that a route lacked. */
const DEFENDED = new Map<string, (row: AccessRow) => boolean>([
  ['missing-authentication', ({ level }) => level === 'signed_in' || level === 'restricted'],
  ['missing-owner-check', (row) => row.owner_check !== undefined],
]);
const FIXED_SEGMENT = /(?<=\/)[\w-]+/g;

export function routeJudge(
  earlier: Side,
  access: readonly AccessRow[] | undefined,
  linesOf: LinesOf,
  changedFiles: ChangedFiles,
): (finding: KnownFinding) => boolean {
  const routes = groupBy(access ?? [], entryName);
  const newRows = (access ?? []).filter((row) => !earlier.entries.has(entryName(row)));
  const registered = new Set(access?.map(placeOf));

  const isStillWritten = ({ file, quote, function: handler }: KnownFinding): boolean => {
    const lines = linesOf(file) ?? [];
    return linesQuotedAs(quote, lines).length > 0 || (Boolean(handler) && isNamedIn(lines, handler ?? ''));
  };
  /** A changed line that has its address may register it in a way that the engine does not know. */
  const mayBeRegistered = (entry: string): boolean => {
    const address = new RegExp(`[/"'\`]${entry.match(FIXED_SEGMENT)?.at(-1) ?? ''}\\b`);
    const files = changedFiles();
    return !files || firstInCode(files, (text, place) => address.test(text) && !registered.has(place)) !== undefined;
  };

  return (finding) => {
    const isDefended = DEFENDED.get(finding.rule);
    const entries = (finding.paths ?? []).map(({ entry = '' }) => entry);
    if (!access || !isDefended || entries.length === 0 || entries.includes('')) return false;
    if (entries.every((entry) => routes.get(entry)?.every(isDefended))) return true;
    if (entries.some((entry) => routes.has(entry)) || isStillWritten(finding)) return false;
    return newRows.every(isDefended) && !entries.some(mayBeRegistered);
  };
}
