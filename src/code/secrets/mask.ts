import { findSecrets, maskSpans } from '../../core/redact.js';
import { namedSecrets } from './named.js';
import { passedSecrets } from './passed.js';
import type { Secret } from './secret.js';

/** Every credential in a file's text, in order, whether or not it deserves a finding. Spans may overlap. */
export function secretsIn(path: string, text: string): Secret[] {
  const shaped = findSecrets(text).map(
    ({ kind, start, end }): Secret => ({ start, end, kind: 'issued', name: kind, by: 'shape' }),
  );
  return [...shaped, ...namedSecrets(path, text), ...passedSecrets(text)].sort(
    (left, right) => left.start - right.start,
  );
}

/** A file's text with its secrets masked and its line numbers kept. Nothing else is parsed, stored, quoted or sent. */
export function maskSource(path: string, text: string): string {
  return maskSpans(text, secretsIn(path, text));
}
