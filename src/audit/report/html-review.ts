import { html, type Markup } from '../../core/html.js';
import { counted, grouped } from '../../core/numbers.js';
import { badge, mono, section } from './html-parts.js';
import type { AuditReport } from './report.js';
import type { ReviewedItem } from './review.js';
import { itemPlace, outcomeText, subjectsText } from './review-wording.js';
import { placeOf } from './wording.js';

/** What was not reviewed comes first. */
const STATUSES: Record<ReviewedItem['status'], string> = {
  failed: 'The model gave no usable answer.',
  left: 'Nobody has answered these.',
  unreadable: 'There was no text to show.',
  queued: 'A model would be given these, in this order.',
  reviewed: 'The model answered, and its claims were checked. That does not show the code to be safe.',
};

export function reviewSection({ review }: AuditReport): Markup {
  if (!review) return html``;
  const groups = Object.entries(STATUSES)
    .map(([status, meaning]) => ({ status, meaning, items: review.items.filter((item) => item.status === status) }))
    .filter(({ items }) => items.length > 0);
  return html`<h2 id="review">Model review</h2>
<div class="bar">${groups.map(({ status, items }) => html`<i class="${status}" style="flex:${items.length}"></i>`)}</div>
<p class="legend">${counted(review.items.length, 'item')}: ${groups.map(({ status, items }) => html`<span class="${status}">${items.length} ${status}</span>`)}</p>
${groups.map(({ status, meaning, items }) =>
  section(
    html`${badge(status)} <span class="muted">${meaning}</span>`,
    ['First place', 'Stage', 'Subjects', 'Tokens', 'Note'],
    items.map((item) => [
      mono(itemPlace(item)),
      item.stage,
      subjects(item),
      grouped(item.slice_tokens),
      outcomeText(item),
    ]),
  ),
)}`;
}

function subjects(item: ReviewedItem): Markup {
  const rows = item.subjects.map((subject) => html`<p class="small">${mono(placeOf(subject))} ${subject.label}</p>`);
  return html`<details><summary>${subjectsText(item)}</summary>${rows}</details>`;
}
