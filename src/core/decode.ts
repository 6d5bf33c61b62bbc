import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';

export interface DecodedText {
  /** Without a byte-order mark, and with every line ending turned into `\n`. */
  text: string;
  encoding: string;
}

const MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be', efbb: 'utf-8' };
/** Two Chinese characters in GBK. No Latin-1 text has four such bytes in a row. */
const CHINESE = /[\xa1-\xfe]{4}/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is counted
const CONTROL = /[\0-\x08\x0e-\x1a]/g;
const SAMPLE_CHARACTERS = 8192;
/** A stray NUL must not turn a source file into a binary one: that would hide it from its audit. */
const MAX_CONTROL_SHARE = 0.05;

/** It loads its tables slowly, and most runs meet only UTF-8. */
const iconv = (): typeof import('iconv-lite') => createRequire(import.meta.url)('iconv-lite');

export function isKnownEncoding(name: string): boolean {
  return iconv().encodingExists(name);
}

/** Reads bytes in the encoding that their mark or the caller names, or else in a usual one. Nothing for binary content. */
export function decodeText(bytes: Uint8Array, declared?: string): DecodedText | undefined {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const encoding = MARKS[buffer.toString('hex', 0, 2)] ?? declared ?? usualEncoding(buffer);
  const text = (encoding === 'utf-8' ? buffer.toString() : iconv().decode(buffer, encoding)).replace(/^\uFEFF+/, '');
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  if ((sample.match(CONTROL)?.length ?? 0) > sample.length * MAX_CONTROL_SHARE) return undefined;
  return { text: text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text, encoding };
}

function usualEncoding(bytes: Buffer): string {
  if (isUtf8(bytes)) return 'utf-8';
  return CHINESE.test(bytes.toString('latin1')) ? 'gb18030' : 'windows-1252';
}
