// Which findings an item's reviewer is told of.
import { groupBy } from '../../core/lists.js';
import type { Claim, Finding } from '../finding.js';
import type { LineRange, ReviewedItem } from '../report/review.js';
import { holds } from './queue/source.js';

/** Many paths start on a line that registers routes, which says nothing of the code around it. */
export function endsIn(slice: readonly LineRange[]): (claim: Claim) => boolean {
  const byFile = groupBy(slice, ({ file }) => file);
  return (claim) =>
    [claim, ...claim.evidence.slice(1)].some((place) => byFile.get(place.file)?.some((range) => holds(range, place)));
}

/** Those in its slice. A finding of low confidence that no item shows still needs a judge, and goes to one item. */
export function knownTo(item: ReviewedItem, queue: readonly ReviewedItem[], findings: readonly Finding[]): Finding[] {
  const items = queue.filter(({ stage, status }) => stage === 'analysis' && status !== 'unreadable');
  const isShown = endsIn(items.flatMap(({ slice }) => slice));
  const fallback = items.find(({ subjects }) => subjects.some(({ kind }) => kind === 'setup')) ?? items[0];
  const hostOf = ({ file }: Finding): ReviewedItem | undefined =>
    items.find(({ slice }) => slice.some((range) => range.file === file)) ?? fallback;
  const strays = findings.filter((finding) => finding.confidence === 'low' && !isShown(finding));
  return [...findings.filter(endsIn(item.slice)), ...strays.filter((finding) => hostOf(finding)?.id === item.id)];
}
