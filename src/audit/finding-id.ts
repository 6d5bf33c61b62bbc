import type { Snapshot } from '../code/files/snapshot.js';
import type { CallGraph } from '../code/results.js';
import { sha256 } from '../core/hash.js';
import { withoutSpacing } from '../core/quotes.js';
import { type Claim, compareFindings, type Finding, ownStep } from './finding.js';
import { countAbove, linesQuotedAs } from './quotes.js';

export const ID_CHARACTERS = 16;

/**
 * An id stands for the rule, the file, the function and the quoted text, and for no line number. The quote is
 * masked, so no id derives from a secret.
 */
export function identify(claims: readonly Claim[], snapshot: Snapshot, callGraph: CallGraph): Finding[] {
  const used = new Map<string, number>();
  return claims.toSorted(compareFindings).map(({ saw: _saw, ...claim }) => {
    const lines = snapshot.lines(claim.file) ?? [];
    const quote = ownStep(claim)?.quote ?? '';
    const owner = functionAt(claim, snapshot, callGraph);
    // Counting equal lines, and not equal findings, keeps this id when one of those lines is mended.
    const twins = linesQuotedAs(quote, lines);
    const twinsAbove = countAbove(twins, claim.line) - countAbove(twins, owner.line);
    const key = [claim.rule, claim.file, owner.label, withoutSpacing(quote), twinsAbove].join('\0');
    const repeat = used.get(key) ?? 0;
    used.set(key, repeat + 1);
    const id = `f-${sha256(`${key}\0${repeat}`).slice(0, ID_CHARACTERS)}`;
    const { entry_points = [], paths = [], ...rest } = claim;
    return { id, ...rest, function: owner.label, entry_points, paths };
  });
}

/** The id of each file's top-level code. It lives as long as the graph. */
const topLevels = new WeakMap<CallGraph, Map<string, string | undefined>>();

/** The function that holds a line, and its first line. Top-level code has an empty label. */
export function functionAt(
  { file, line }: { file: string; line: number },
  snapshot: Snapshot,
  callGraph: CallGraph,
): { label: string; line: number } {
  const known = topLevels.get(callGraph) ?? new Map<string, string | undefined>();
  topLevels.set(callGraph, known);
  if (!known.has(file)) known.set(file, callGraph.functionsIn(file)[0]?.id);
  const owner = callGraph.functionAt(file, line);
  if (!owner || owner.id === known.get(file)) return { label: '', line: 1 };
  const firstLine = isNamed(owner.name) ? '' : (snapshot.lines(file)?.[owner.line - 1] ?? '');
  return { label: isNamed(owner.name) ? owner.name : labelOf(firstLine), line: owner.line };
}

function isNamed(name: string): boolean {
  return /^[\p{L}_$#][\p{L}\p{N}_$.#]*[?!]?$/u.test(name) && name !== 'anonymous';
}

/** A function with no name of its own is told from its neighbours by the route or event on its first line. */
function labelOf(firstLine: string): string {
  return /\w*\(\s*["'`][^"'`]*/.exec(firstLine.slice(0, 200))?.[0] ?? '';
}
