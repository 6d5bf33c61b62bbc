import { posix } from 'node:path';
import { sha256 } from '../../core/hash.js';
import { isMaterialPath } from '../materials/files.js';
import { extensionOf, mediaTypeOf } from '../site/media-types.js';
import { withoutFragment } from './fetcher.js';

const MAX_LOCAL_PATH_LENGTH = 200;
const DEVICE_NAME = /^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))/i;

function plainSegment(segment: string): string {
  let decoded = segment;
  try {
    decoded = decodeURIComponent(segment);
  } catch {
    // Not UTF-8: its escapes become underscores below.
  }
  const plain = decoded.replace(/[^\p{L}\p{N}_.@-]/gu, '_').replace(/^\.|\.$/g, '_');
  return [...plain.replace(DEVICE_NAME, '_')].slice(0, 60).join('');
}

/** Gives each URL a file name that stays inside the site, suits its type, and collides with none on any platform. */
export class LocalPaths {
  private readonly files = new Set<string>();
  private readonly folders = new Set<string>();

  constructor(private readonly origin: string) {}

  assign(url: URL, type: string): string {
    const segments = url.pathname.split('/').filter(Boolean).map(plainSegment);
    const name = url.pathname.endsWith('/') ? 'index' : (segments.pop() ?? 'index');
    const folders = url.origin === this.origin ? segments : ['_hosts', plainSegment(url.host), ...segments];
    const fits = mediaTypeOf(name) === type && posix.extname(name) !== '';
    const extension = fits ? posix.extname(name) : `.${extensionOf(type) ?? 'bin'}`;
    const stem = fits ? name.slice(0, -extension.length) : name;
    const hash = sha256(withoutFragment(url));
    const wanted = [...folders, `${stem}${url.search ? `-${hash.slice(0, 8)}` : ''}${extension}`].join('/');
    return this.take(wanted) ?? this.take(`_files/${hash.slice(0, 24)}${extension}`) ?? `${hash}.bin`;
  }

  private take(path: string): string | undefined {
    const key = path.normalize().toLowerCase();
    const parents = key.split('/').map((_, index, all) => all.slice(0, index).join('/'));
    const clashes = this.files.has(key) || this.folders.has(key) || parents.some((parent) => this.files.has(parent));
    if (clashes || path.length > MAX_LOCAL_PATH_LENGTH || !isMaterialPath(`sites/site/${path}`)) return undefined;
    this.files.add(key);
    for (const parent of parents) this.folders.add(parent);
    return path;
  }
}
