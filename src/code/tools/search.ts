import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { z } from 'zod';
import { ProbativeError } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { groupBy } from '../../core/lists.js';
import { counted } from '../../core/numbers.js';
import type { ToolContext } from '../../core/tool.js';
import { packingOf } from '../files/bundles.js';
import type { Skipped } from '../files/listing.js';
import { splitLines } from '../files/reading.js';
import { isGenerated, isMedia } from '../names/source-kinds.js';
import { maskSource } from '../secrets/mask.js';
import { DEFAULT_MATCHES, MAX_LINE_CHARACTERS, MAX_MATCHES, MAX_SKIPPED_NAMED } from './limits.js';
import { shownText } from './shown.js';
import type { Selected, Workspace } from './workspace.js';

/** The lines that match, counted from 1, or why the file could not be searched. */
export type Found = number[] | { reason: string };

export const MATCH_LIMIT = z.int().min(1).max(MAX_MATCHES).default(DEFAULT_MATCHES);

/** Prints `file:line: text` for each match, until the limit is passed, and then what was not searched. */
export async function searchFiles(
  workspace: Workspace,
  selected: Selected,
  { limit, ...context }: { limit: number } & ToolContext,
  find: (path: string, masked: string) => Found | Promise<Found>,
): Promise<string> {
  const rows: string[] = [];
  const skipped = [...selected.skipped];
  let searched = 0;
  let hasSecrets = false;
  for (const path of selected.files) {
    // A long search must not keep a cancellation, or another caller's request, from being heard.
    await yieldToEvents();
    context.signal?.throwIfAborted();
    const text = searchableText(workspace, path, path === selected.under);
    // Only masked text is searched, or a series of guesses could spell out a secret.
    const masked = typeof text === 'string' ? maskSource(path, text) : text;
    const found = typeof masked === 'string' ? await find(path, masked) : masked;
    hasSecrets ||= masked !== text;
    if (!Array.isArray(found)) {
      skipped.push({ path, ...found });
      continue;
    }
    searched++;
    const lines = found.length > 0 ? splitLines(shownText(path, String(text), context)) : [];
    for (const line of found) {
      if (rows.length === limit) return [...rows, `Stopped at ${limit} matches. Narrow the search.`].join('\n');
      rows.push(`${path}:${line}: ${truncate(lines[line - 1]?.trim() ?? '', MAX_LINE_CHARACTERS)}`);
    }
  }
  const matches =
    rows.length > 0
      ? rows
      : [`No match in ${counted(searched, 'file')}.${hasSecrets ? ' Secrets were masked, and not searched.' : ''}`];
  return [...matches, ...describeSkipped(skipped)].join('\n');
}

/** A file that the caller names is searched whatever its kind, so long as it is text. */
function searchableText(workspace: Workspace, path: string, isNamed: boolean): string | { reason: string } {
  if (!isNamed && isMedia(path)) return { reason: 'media or binary' };
  if (!isNamed && isGenerated(path)) return { reason: 'generated' };
  try {
    const text = workspace.text(path);
    const isCarried = !isNamed && packingOf(path, text) !== undefined;
    return isCarried ? { reason: 'minified or a library' } : text;
  } catch (error) {
    const code = error instanceof ProbativeError ? error.code : '';
    return { reason: { not_text: 'media or binary', too_large: 'too large' }[code] ?? 'cannot be read' };
  }
}

function describeSkipped(skipped: readonly Skipped[]): string[] {
  if (skipped.length === 0) return [];
  const groups = Array.from(
    groupBy(skipped, ({ reason }) => reason),
    ([reason, group]) => {
      const named = group.slice(0, MAX_SKIPPED_NAMED).map(({ path }) => truncate(path, 100));
      const more = group.length > named.length ? ` and ${group.length - named.length} more` : '';
      return `${named.join(', ')}${more} (${reason})`;
    },
  );
  return [`Not searched: ${groups.join('; ')}. To search one of them, give it as the path.`];
}
