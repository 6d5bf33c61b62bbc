// Where a bound left a part of one file unchecked or unlisted.

import type { DeclaredEntry } from '../contract/language.js';
import type { Annotation, Expr, FileIR } from '../ir/ir.js';
import { lineOf } from '../ir/position.js';
import { MAX_ANNOTATION_CHOICES } from '../limits.js';

export interface Bound {
  line: number;
  reason: string;
}

export function boundsOf(ir: FileIR, entries: readonly DeclaredEntry[], tooDeep: readonly number[]): Bound[] {
  const crowded = [...new Set(entries.map((entry) => entry.function))].flatMap((index) => {
    const handler = ir.functions[index];
    const owner = ir.classes[handler?.owner ?? -1];
    return [handler, owner].flatMap((holder) => (holder && isCrowded(holder.annotations) ? [lineOf(holder.at)] : []));
  });
  return [
    ...tooDeep.map((line) => ({ line, reason: 'options nest too deep to be checked for unsafe settings' })),
    ...[...new Set(crowded)].map((line) => ({ line, reason: 'its annotations give more paths than are listed' })),
  ];
}

function isCrowded(annotations: readonly Annotation[] = []): boolean {
  const isLongList = (value: Expr): boolean => value.kind === 'list' && value.items.length > MAX_ANNOTATION_CHOICES;
  return (
    annotations.length > MAX_ANNOTATION_CHOICES ||
    annotations.some(({ args }) => args.some(({ value }) => isLongList(value)))
  );
}
