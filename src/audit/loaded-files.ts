// Node and PHP run whatever file they are told to load, under any name. Such a file is source, whether or not it was read.
import { posix } from 'node:path';
import { MAX_FILE_BYTES } from '../code/files/limits.js';
import type { Snapshot } from '../code/files/snapshot.js';
import type { BlindSpot } from '../code/project-map.js';
import type { ScannedFile } from './coverage.js';

interface Loader {
  /** Its group is the path. */
  load: RegExp;
  /** Tells code from the data, styles and pictures that are loaded in the same way. */
  code: RegExp;
}

const NODE: Loader = {
  load: /\brequire\(\s{0,20}["'`](\.\.?\/[^"'`\n]{1,300})(?<!\.json)["'`]/g,
  code: /\brequire\(\s{0,20}["'`]|\bexports(?:\.\w{1,80})? ?=/,
};
const PHP: Loader = {
  load: /\b(?:require|include)(?:_once)?\b[^;"'\n]{0,80}["']([^"'\n]{1,300})["']/gi,
  code: /<\?(?:php\s|=|\s)/i,
};
const LOADERS = new Map([
  ['javascript', NODE],
  ['typescript', NODE],
  ['php', PHP],
]);

export function loadedButUnread(snapshot: Snapshot, scanned: readonly ScannedFile[]): BlindSpot[] {
  const passedOver = new Set([
    ...scanned.flatMap(({ path, language, unsupported }) => (language || unsupported ? [] : path)),
    ...snapshot.skipped.flatMap(({ path, reason }) => (/^(binary|generated)/.test(reason) ? path : [])),
  ]);
  return scanned.flatMap(({ path, language = '' }) => {
    const loader = LOADERS.get(language);
    if (!loader || passedOver.size === 0) return [];
    return [...snapshot.text(path).matchAll(loader.load)].flatMap(([, name = '']): BlindSpot[] => {
      const file = [posix.dirname(path), '.']
        .map((from) => posix.join(from, name))
        .find((each) => passedOver.has(each));
      if (!file || !loader.code.test(contentOf(snapshot, file))) return [];
      passedOver.delete(file);
      return [{ file, kind: 'unsupported_language', reason: `not read as source, although ${path} loads it` }];
    });
  });
}

function contentOf(snapshot: Snapshot, file: string): string {
  if (snapshot.has(file)) return snapshot.text(file);
  return snapshot.couldAdd(file) ? snapshot.tree.bytes(file, MAX_FILE_BYTES).toString('latin1') : '';
}
