// Reads a ZIP file with yauzl, and adds what that leaves to its caller: checksums, and the encoding of names.
import { isUtf8 } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { type Entry, fromBufferPromise, type ZipFile } from 'yauzl';
import { decodeText } from '../../core/decode.js';

const DIRECTORY_ENTRY = 0x02014b50;
const SYMBOLIC_LINK = 0o12;

export interface ZipEntry {
  name: string;
  /** What the archive claims. */
  size: number;
  isLink: boolean;
  /** Throws a plain error where the content is not what the directory says. It stops unpacking once past `size`. */
  read(): Promise<Buffer>;
}

/** A damaged directory throws a plain error. */
export async function* zipEntries(archive: Buffer): AsyncGenerator<ZipEntry> {
  const zip = await fromBufferPromise(archive, { decodeStrings: false });
  for await (const entry of zip.eachEntry()) {
    const raw = entry.fileNameRaw;
    // macOS writes UTF-8 without saying so, and Windows its local code page.
    const name = isUtf8(raw) ? raw.toString() : (decodeText(raw)?.text ?? raw.toString());
    const isLink = entry.externalFileAttributes >>> 28 === SYMBOLIC_LINK;
    yield { name, size: entry.uncompressedSize, isLink, read: () => contentOf(zip, entry, name) };
  }
  // A count that is too low would drop files without a word.
  if (archive.readUInt32LE(Number(zip.readEntryCursor)) === DIRECTORY_ENTRY)
    throw new Error('its directory is damaged');
}

async function contentOf(zip: ZipFile, entry: Entry, name: string): Promise<Buffer> {
  if (entry.isEncrypted()) throw new Error(`${name} is encrypted`);
  if (!entry.canDecodeFileData()) throw new Error(`${name} is not compressed with Deflate`);
  const { fileName } = await zip.readLocalFileHeaderPromise(entry);
  const content = await buffer(await zip.openReadStreamPromise(entry)).catch(() => undefined);
  if (content && fileName.equals(entry.fileNameRaw) && crc32(content) === entry.crc32) return content;
  throw new Error(`${name} is damaged, or unpacks to more than it claims`);
}
