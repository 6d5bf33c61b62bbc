import { decodeText, isKnownEncoding } from '../../core/decode.js';
import { ProbativeError } from '../../core/errors.js';
import { fileKindOf } from '../names/file-kinds.js';
import { readAs } from '../names/source-kinds.js';

const HEAD_BYTES = 1000;
/** A comment on the first line, or on the second after another comment or nothing. */
const CODING = /^(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[ \t]*[:=][ \t]*([\w.-]+)/;
/** With the suffixes that Emacs and Python add. */
const UTF_8 = /^(?:utf[_-]?8(?:[_-].*)?|u8)$/i;

/** A file's text as its interpreter reads it. Nothing for binary content. */
export function sourceText(path: string, bytes: Buffer): string | undefined {
  return decodeText(bytes, declaredEncoding(path, bytes.toString('latin1', 0, HEAD_BYTES)))?.text;
}

function declaredEncoding(path: string, head: string): string | undefined {
  const name = CODING.exec(head)?.[1]?.replace(/-(?:unix|dos|mac)$/, '');
  if (!name || !/^(?:python|ruby)$/.test(fileKindOf(readAs(path, head))?.name ?? '')) return undefined;
  if (UTF_8.test(name)) return 'utf-8';
  // To Ruby these mean bytes, whatever wrote them.
  if (/^(?:binary|ascii-8bit)$/i.test(name)) return undefined;
  if (isKnownEncoding(name)) return name;
  throw new ProbativeError('unknown_encoding', `${path} declares the encoding ${name}.`, 'Save it as UTF-8.');
}
