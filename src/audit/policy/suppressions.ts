import { type Snapshot, SUPPRESSION_MARK } from '../../code/files/snapshot.js';
import { truncate } from '../../core/escape.js';
import { groupBy } from '../../core/lists.js';
import { withoutSpacing } from '../../core/quotes.js';
import type { Finding, SuppressedFinding } from '../finding.js';
import { MAX_REASON_CHARACTERS } from '../limits.js';
import { quoteOf } from '../quotes.js';
import type { SuppressionEntry } from '../report/comparison.js';
import { placeOf } from '../report/wording.js';
import { markedComments } from './comments.js';
import type { Policy } from './policy.js';

interface InlineSuppression {
  kind: 'inline';
  file: string;
  line: number;
  target: number;
  quote: string;
  rules: string[];
  reason: string;
}

export interface Sorted {
  findings: Finding[];
  suppressed: SuppressedFinding[];
  entries: SuppressionEntry[];
  /** Suppressions that the base revision lacks. They are listed and not obeyed. */
  added: InlineSuppression[];
  warnings: string[];
}

const MARK = new RegExp(`${SUPPRESSION_MARK}(?![\\w-])`, 'i');
const FORM = /^(?:\s*\[([^\]]*)\])?\s*(?:[:：]|--)(.*)$/s;

/** Sets aside the findings that a comment or the triage file answers. Of a base revision, only its comments count. */
export function applySuppressions(
  findings: readonly Finding[],
  policy: Pick<Policy, 'triage' | 'obeysSuppressions'>,
  snapshot: Snapshot,
  base?: Snapshot,
): Sorted {
  const sorted: Sorted = { findings: [], suppressed: [], entries: [], added: [], warnings: [] };
  if (!policy.obeysSuppressions) return { ...sorted, findings: [...findings] };

  const written = inlineSuppressions(snapshot);
  for (const { file, line } of written.filter(({ reason }) => reason === '')) {
    sorted.warnings.push(
      `${file}:${line}: this suppression has no reason, so it is not obeyed. Write \`${SUPPRESSION_MARK}: REASON\`.`,
    );
  }
  const comments = written.filter(({ reason }) => reason !== '');
  const newer = new Set(base && withoutPair(comments, inlineSuppressions(base)));
  const inForce = comments.filter((comment) => !newer.has(comment));
  sorted.added = [...newer];

  const obeyed = groupBy(inForce, ({ file, target }) => placeOf({ file, line: target }));
  const decisions = new Map(policy.triage.map((entry) => [entry.id, entry]));
  const uses = new Map<InlineSuppression, number>();
  for (const finding of findings) {
    const covers = ({ rules }: InlineSuppression): boolean =>
      rules.length === 0 || rules.includes(finding.rule.toLowerCase()) || rules.includes(`cwe-${finding.cwe}`);
    // A comment on a helper's sink speaks for the calls that lead there.
    const places = new Set([finding, ...finding.evidence.slice(-1)].map(placeOf));
    const covering = [...places].flatMap((place) => obeyed.get(place) ?? []).filter(covers);
    for (const comment of covering) uses.set(comment, (uses.get(comment) ?? 0) + 1);
    const [inline] = covering;
    const decision = decisions.get(finding.id);
    if (inline) sorted.suppressed.push({ ...finding, suppression: { kind: 'inline', reason: inline.reason } });
    else if (decision) {
      const { status, reason } = decision;
      sorted.suppressed.push({ ...finding, suppression: { kind: 'triage', reason, status } });
    } else sorted.findings.push(finding);
  }

  const ids = new Set(findings.map(({ id }) => id));
  for (const comment of inForce) {
    const { target: _target, ...entry } = comment;
    sorted.entries.push({ ...entry, findings: uses.get(comment) ?? 0 });
  }
  for (const { id, reason } of decisions.values())
    sorted.entries.push({ kind: 'triage', finding_id: id, reason, findings: Number(ids.has(id)) });
  return sorted;
}

/**
 * The comments that no earlier one accounts for. One may move with its code, since a comparison lets it cover only
 * paths that were there before.
 */
function withoutPair(
  comments: readonly InlineSuppression[],
  earlier: readonly InlineSuppression[],
): Set<InlineSuppression> {
  const unpaired = new Set(comments);
  const waiting = new Set(earlier);
  const keys: ((comment: InlineSuppression) => unknown[])[] = [
    ({ reason, file, quote }) => [reason, file, withoutSpacing(quote)],
    ({ reason, file }) => [reason, file],
    ({ reason }) => [reason],
  ];
  for (const keyOf of keys) {
    const groups = groupBy(waiting, (comment) => JSON.stringify(keyOf(comment)));
    for (const comment of unpaired) {
      const group = groups.get(JSON.stringify(keyOf(comment))) ?? [];
      const at = group.findIndex(({ rules }) => rules.join() === comment.rules.join());
      for (const old of at < 0 ? [] : group.splice(at, 1)) {
        waiting.delete(old);
        unpaired.delete(comment);
      }
    }
  }
  return unpaired;
}

function inlineSuppressions(snapshot: Snapshot): InlineSuppression[] {
  return snapshot.files
    .filter(({ path, hasSuppressionMark }) => hasSuppressionMark && !/\.(md|rst|txt)$/i.test(path))
    .flatMap(({ path }) =>
      markedComments(snapshot.lines(path) ?? [], MARK).map(({ line, target, text }) => {
        const [, rules = '', written = ''] = FORM.exec(text) ?? [];
        const reason = truncate(written.trim(), MAX_REASON_CHARACTERS);
        return {
          kind: 'inline' as const,
          file: path,
          line,
          target,
          quote: quoteOf(snapshot.lines(path)?.[target - 1] ?? ''),
          rules: rules
            .toLowerCase()
            .split(/[\s,]+/)
            .filter(Boolean),
          reason: /[\p{L}\p{N}]/u.test(reason) ? reason : '',
        };
      }),
    );
}
