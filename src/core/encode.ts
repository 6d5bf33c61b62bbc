// The way back from `decodeText`, for a file that is edited as text.
import { diffArrays } from 'diff';
import iconv from 'iconv-lite';
import { decodeText } from './decode.js';

const MARK = '\uFEFF';
const LINE_ENDING = /\r\n|\r|\n/g;
/** Beyond this many changed lines, a file of mixed endings gets its commonest one throughout. */
const MAX_CHANGED_LINES = 2000;

/** Text in the encoding, byte-order mark and line endings of the bytes that it replaces. UTF-8 if that encoding cannot hold it. */
export function encodeLike(text: string, original: Uint8Array | undefined): Buffer {
  const encoding = original && decodeText(original)?.encoding;
  if (!original || !encoding) return Buffer.from(text);
  const before = iconv.decode(Buffer.from(original), encoding, { stripBOM: false });
  const mark = before.startsWith(MARK) ? MARK : '';
  const after = mark + withEndingsOf(before.slice(mark.length), text.replace(/^\uFEFF/, ''));
  const bytes = iconv.encode(after, encoding, { addBOM: false });
  // A file with no mark must also be recognised again.
  return decodeText(bytes)?.text === decodeText(Buffer.from(after))?.text ? bytes : Buffer.from(after);
}

/** A line that was there keeps its own ending, and a new one gets the commonest. */
function withEndingsOf(before: string, text: string): string {
  const endings: string[] = before.match(LINE_ENDING) ?? [];
  const countOf = (ending: string): number => endings.filter((each) => each === ending).length;
  const [usual = '\n'] = [...new Set(endings)].sort((left, right) => countOf(right) - countOf(left));
  const lines = text.split(LINE_ENDING);
  const isMixed = countOf(usual) < endings.length;
  const changes = isMixed && diffArrays(before.split(LINE_ENDING), lines, { maxEditLength: MAX_CHANGED_LINES });
  if (!changes) return lines.join(usual);
  let oldLine = 0;
  const kept = changes.flatMap(({ added, removed, value }) => {
    const own = value.map(() => (added ? usual : (endings[oldLine++] ?? usual)));
    return removed ? [] : own;
  });
  return lines.map((line, index) => (index < lines.length - 1 ? line + kept[index] : line)).join('');
}
