// What still holds of a reviewer's words once the files have changed.
import type { Snapshot } from '../../code/files/snapshot.js';
import { isProse } from '../../code/names/paths.js';
import { type Claim, type Evidence, ownStep } from '../finding.js';
import { linesQuotedAs } from '../quotes.js';
import type { Engine } from './engine-state.js';
import type { Entry } from './ledger.js';
import type { Neighbours } from './queue/neighbours.js';

/** What an import may leave out: the extension, and the name of a folder's main file. */
const FILE_ENDING = /(?:\/(?:index|__init__|mod))?(?<=[^/])\.\w+$/;

/** Mending one finding moves the lines of others. Each step goes to the nearest line that still reads as quoted. */
export function asItStands(claim: Claim, snapshot: Snapshot): Claim {
  const evidence = claim.evidence.map((step) => {
    const distance = (line: number): number => Math.abs(line - step.line);
    const lines = linesQuotedAs(step.quote, snapshot.lines(step.file) ?? []);
    return { ...step, line: lines.toSorted((left, right) => distance(left) - distance(right))[0] ?? step.line };
  });
  const own = evidence[claim.evidence.indexOf(ownStep(claim) as Evidence)];
  return { ...claim, evidence, line: own?.line ?? claim.line };
}

/**
 * The changed file that voids an entry. An edit can undo a dispute or an opinion without touching a quoted line, and
 * they would then vouch for a flaw. Findings are checked by their quotes, and rules by the engine.
 */
export function editUnder(entry: Entry, { outcome, near, changed }: Engine): string | undefined {
  if (changed.size === 0 || !entry.file) return undefined;
  const own = { file: entry.file, line: entry.line ?? 1 };
  switch (entry.type) {
    case 'dispute': {
      const path = outcome.findings.find(({ id }) => id === entry.findingId)?.evidence ?? [];
      return editAround([own, entry.dispute.guard ?? [], path].flat(), near, changed);
    }
    case 'safe_sink':
      return editAround([own, ...entry.opinion.evidence], near, changed);
    case 'entry_point':
    case 'sink':
      return changed.has(own.file) ? own.file : undefined;
    default:
      return undefined;
  }
}

/** A value may come from a caller or a callee, or from a module or a file of settings that one of their files names. */
function editAround(
  places: readonly { file: string; line: number }[],
  near: Neighbours,
  changed: ReadonlySet<string>,
): string | undefined {
  const functions = new Set(places.flatMap(({ file, line }) => near.graph.functionAt(file, line)?.id ?? []));
  for (const way of ['callers', 'callees'] as const)
    for (const id of functions) for (const next of near.graph.node(id)?.[way] ?? []) functions.add(next);
  const nodes = [...functions].flatMap((id) => near.graph.node(id) ?? []);
  const files = [...new Set([...places, ...nodes].map(({ file }) => file))];
  const direct = files.find((file) => changed.has(file));
  if (direct) return direct;
  const words = new Set(files.flatMap((file) => near.source.snapshot.lines(file) ?? []).flatMap(wordsOf));
  return [...changed].find((file) => !isProse(file) && words.has(wordsOf(file.replace(FILE_ENDING, '')).at(-1) ?? ''));
}

function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_-]+/gu) ?? [];
}
