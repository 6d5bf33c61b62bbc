import { redactText } from '../../core/redact.js';

/** A file's text with its secrets masked and its line numbers kept. Nothing else is parsed, stored, quoted or sent. */
export function maskSource(_path: string, text: string): string {
  return redactText(text);
}
