import { redactKeys } from '../../core/redact.js';
import { isText, mediaTypeOf } from '../site/media-types.js';

/** The file with keys masked. It is the same buffer where there were none. */
export function withoutKeys(path: string, bytes: Buffer, known: readonly string[]): Buffer {
  // Latin-1 maps bytes to characters one to one, so a binary file changes only where it holds a key.
  const encoding = isText(mediaTypeOf(path)) ? 'utf8' : 'latin1';
  const text = bytes.toString(encoding);
  const masked = redactKeys(text, known);
  return masked === text ? bytes : Buffer.from(masked, encoding);
}
