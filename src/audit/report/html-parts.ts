import { html, type Markup } from '../../core/html.js';

export type Cell = Markup | string | number;

/** A longer table starts folded. */
const ROWS_UNFOLDED = 60;

export function section(title: Markup | string, headings: string[], rows: Cell[][]): Markup {
  if (rows.length === 0) return html``;
  return html`<details ${rows.length <= ROWS_UNFOLDED && 'open'}><summary>${title} (${rows.length})</summary>${table(headings, rows)}</details>`;
}

export function table(headings: string[], rows: Cell[][]): Markup {
  return html`<table><thead><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr></thead>
<tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`)}</tbody></table>`;
}

export function badge(word: string): Markup {
  return html`<span class="badge ${word}">${word}</span>`;
}

export function mono(text: string): Markup {
  return html`<code>${text}</code>`;
}
