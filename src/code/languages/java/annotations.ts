import type { Annotation, Expr } from '../../ir/ir.js';
import { constantText, lastName } from '../../ir/walk.js';

export interface Annotated {
  annotations?: Annotation[];
}

export function annotationName(annotation: Annotation): string {
  return lastName(annotation.target);
}

/** By simple name, because a wildcard import leaves the package open. */
export function findAnnotation(subject: Annotated, ...names: string[]): Annotation | undefined {
  return subject.annotations?.find((annotation) => names.includes(annotationName(annotation)));
}

/** The values of the first of these elements that is given. An array gives its items; no name means `value`. */
export function elementValues(annotation: Annotation | undefined, ...names: string[]): Expr[] {
  const value = annotation?.args.find((argument) => names.includes(argument.name ?? 'value'))?.value;
  if (!value) return [];
  return value.kind === 'list' ? value.items.map((item) => item.value) : [value];
}

export function elementText(annotation: Annotation | undefined, ...names: string[]): string | undefined {
  return constantText(elementValues(annotation, ...names)[0]);
}
