import { findSecrets, maskSpans, secretSpans } from '../../core/redact.js';
import { passedValues } from '../../core/secrets/passed.js';
import { leadOf, mergeSpans, type SecretMatch, type Span, type TextForm } from '../../core/secrets/span.js';
import { writtenParts } from '../../core/secrets/values.js';
import { type FileKind, fileKindOf } from '../names/file-kinds.js';
import { isSettingsFile } from '../names/paths.js';
import { readAs } from '../names/source-kinds.js';
import { isRealValue } from './judging.js';
import { namedSecrets } from './named.js';
import type { Secret } from './secret.js';

const PHP_VARIABLE = /\$[A-Za-z_]\w*(?:->\w+|\[[^\]\n]{1,80}\])?/g;

/** The credentials in a file's text that may deserve a finding, in order. Spans may overlap. */
export function secretsIn(path: string, text: string): Secret[] {
  const shaped = findSecrets(text).map(
    ({ kind, start, end }): Secret => ({ start, end, kind: 'issued', name: kind, by: 'shape' }),
  );
  const passed = passedValues(text)
    .filter(({ kind, callee, start, end }) => isRealValue(kind, callee, text.slice(start, end), true))
    .map(({ kind, callee, start, end }): Secret => ({ start, end, kind, name: callee, by: 'call' }));
  return [...shaped, ...namedSecrets(path, text), ...passed].sort((left, right) => left.start - right.start);
}

/** All that is masked in a file: whatever would be in any text, and whatever is reported. */
export function maskedSpans(path: string, text: string, reported = secretsIn(path, text)): SecretMatch[] {
  const kind = fileKindOf(readAs(path, text));
  const spans = mergeSpans([...secretSpans(text, [], formOf(path, kind)), ...writtenParts(text, reported)]);
  if (kind?.name !== 'php') return spans;
  // Between double quotes, `$name` is a variable, and a reader needs to see that it is there.
  const isInterpolated = ({ start }: SecretMatch): boolean =>
    /^[^"']*(?:(?:"[^"]*"|'[^']*')[^"']*)*"[^"]*$/.test(leadOf(text, start));
  return spans.flatMap((span) => (isInterpolated(span) ? writtenParts(text, [span], PHP_VARIABLE) : [span]));
}

/** A file's text with its secrets masked and its line numbers kept. Nothing else is quoted or sent. */
export function maskSource(path: string, text: string, secrets: readonly Span[] = maskedSpans(path, text)): string {
  return maskSpans(text, secrets);
}

function formOf(path: string, kind: FileKind | undefined): TextForm {
  if (kind?.grammar) return kind.translated ? 'text' : 'code';
  return isSettingsFile(path) ? 'settings' : 'text';
}
