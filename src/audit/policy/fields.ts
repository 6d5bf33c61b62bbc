// Which field of its source a path reads, apart from what the code then does to the value.
import type { FindingPath } from '../finding.js';

/** A member, a call of one, or a call of the source itself. */
const STEP = /(?<name>[^.()]*)(?:\((?<given>[^)]*)\))?/g;
/** What follows one of these is made from a field's text. */
const ON_TEXT = /^(?:!|split|replace|match|character|repeated|number|arithmetic|written)$/;
const CHANGES_TEXT = /^(?:sub(?:str(?:ing)?)?|slice|[lr]?strip|trim\w*|pad\w+|(?:en|de)code|unwrap_or|orElse|expect)$/i;

/** The steps that pick it: `Query().Get(n).trim()` gives `n`. None for a source as a whole. */
export function fieldOf({ source = '', part = '' }: Partial<FindingPath> = {}): string[] {
  const head = source.replace(/^stored /, '');
  const field: string[] = [];
  for (const { groups } of part.slice(part.startsWith(head) ? head.length : 0).matchAll(STEP)) {
    const { name = '', given } = groups ?? {};
    if (ON_TEXT.test(name) && field.length > 0) break;
    field.push(...picked(name, given));
  }
  return field;
}

function picked(name: string, given: string | undefined): string[] {
  if (given === undefined) return /^[~!]?$/.test(name) ? [] : [name];
  if (given === '') return /^get./i.test(name) ? [name] : [];
  // `@` is the value itself, passed to a function.
  const values = given.split(',');
  return CHANGES_TEXT.test(name) || values.includes('@') ? [] : values;
}

/** A value as a whole may be any of its fields. */
export function isSameField(left: readonly string[], right: readonly string[]): boolean {
  return left.every((step, index) => index >= right.length || step === right[index]);
}
