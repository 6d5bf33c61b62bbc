import { isUtf8 } from 'node:buffer';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'gbk' | 'latin-1';

export interface DecodedText {
  /** Without a byte-order mark, and with every line ending turned into `\n`. */
  text: string;
  encoding: Encoding;
}

const SAMPLE_BYTES = 8192;
const DECODER_LABELS = { gbk: 'gb18030', 'latin-1': 'windows-1252' } as const;

/** Reads bytes as people save them. Returns nothing for binary content. */
export function decodeText(bytes: Uint8Array): DecodedText | undefined {
  const encoding = detectEncoding(bytes);
  if (!encoding) return undefined;
  const label = encoding === 'gbk' || encoding === 'latin-1' ? DECODER_LABELS[encoding] : encoding;
  const text = new TextDecoder(label).decode(bytes).replace(/^\uFEFF+/, '');
  return { text: text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text, encoding };
}

function detectEncoding(bytes: Uint8Array): Encoding | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  if (sample.includes(0)) {
    const wide = unmarkedUtf16(sample);
    if (wide) return wide;
    // A stray NUL must not turn a source file into a binary one: that would hide it from its audit.
    if (controlShare(sample) > 0.05) return undefined;
  }
  if (isUtf8(bytes) || (bytes[0] === 0xef && bytes[1] === 0xbb)) return 'utf-8';
  if (controlShare(sample) > 0.05) return undefined;
  return looksLikeGbk(bytes) ? 'gbk' : 'latin-1';
}

/** Mostly-ASCII UTF-16 has a zero in every second byte, and almost none in the others. */
function unmarkedUtf16(sample: Uint8Array): Encoding | undefined {
  let even = 0;
  let odd = 0;
  sample.forEach((byte, index) => {
    if (byte === 0 && index % 2 === 0) even++;
    else if (byte === 0) odd++;
  });
  const pairs = sample.length / 2;
  if (odd > pairs * 0.4 && even < pairs * 0.05) return 'utf-16le';
  if (even > pairs * 0.4 && odd < pairs * 0.05) return 'utf-16be';
  return undefined;
}

function controlShare(sample: Uint8Array): number {
  return sample.reduce((count, byte) => count + (byte < 9 || (byte > 13 && byte < 27) ? 1 : 0), 0) / sample.length;
}

/** Common Chinese characters take two high bytes, while accented Latin letters mostly stand alone. */
function looksLikeGbk(bytes: Uint8Array): boolean {
  let pairs = 0;
  let highPairs = 0;
  for (let index = 0; index < bytes.length; index++) {
    if ((bytes[index] ?? 0) < 0x81) continue;
    const trail = bytes[++index] ?? 0;
    if (trail < 0x30 || trail === 0x7f || trail === 0xff) return false;
    pairs++;
    if (trail >= 0xa1) highPairs++;
  }
  return highPairs > pairs * 0.7;
}
