import type { Snapshot } from '../code/files/snapshot.js';
import type { CallGraph } from '../code/results.js';
import { sha256 } from '../core/hash.js';
import { withoutSpacing } from '../core/quotes.js';
import { type Claim, compareFindings, type Finding, ownStep } from './finding.js';
import { countAbove, linesQuotedAs } from './quotes.js';

const ID_CHARACTERS = 16;

/**
 * An id stands for the rule, the file, the function and the quoted text, and for no line number. The quote is
 * masked, so no id derives from a secret.
 */
export function identify(claims: readonly Claim[], snapshot: Snapshot, callGraph: CallGraph): Finding[] {
  const topLevels = new Map<string, string | undefined>();
  const used = new Map<string, number>();
  return claims.toSorted(compareFindings).map(({ saw: _saw, ...claim }) => {
    const lines = snapshot.lines(claim.file) ?? [];
    const quote = ownStep(claim)?.quote ?? '';
    const owner = callGraph.functionAt(claim.file, claim.line);
    if (!topLevels.has(claim.file)) topLevels.set(claim.file, callGraph.functionsIn(claim.file)[0]?.id);
    const isTopLevel = !owner || owner.id === topLevels.get(claim.file);
    const place = isTopLevel ? '' : functionLabel(owner.name, lines[owner.line - 1] ?? '');
    // Counting equal lines, and not equal findings, keeps this id when one of those lines is mended.
    const twins = linesQuotedAs(quote, lines);
    const twinsAbove = countAbove(twins, claim.line) - countAbove(twins, isTopLevel ? 1 : owner.line);
    const key = [claim.rule, claim.file, place, withoutSpacing(quote), twinsAbove].join('\0');
    const repeat = used.get(key) ?? 0;
    used.set(key, repeat + 1);
    return { id: `f-${sha256(`${key}\0${repeat}`).slice(0, ID_CHARACTERS)}`, ...claim };
  });
}

/** A function with no name of its own is told from its neighbours by the route or event on its first line. */
function functionLabel(name: string, firstLine: string): string {
  const isNamed = /^[\p{L}_$#][\p{L}\p{N}_$.#]*[?!]?$/u.test(name) && name !== 'anonymous';
  return isNamed ? name : (/\w*\(\s*["'`][^"'`]*/.exec(firstLine.slice(0, 200))?.[0] ?? '');
}
