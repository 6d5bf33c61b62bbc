import { posix } from 'node:path';
import mime from 'mime';

/** Where the registry's answer does not suit a workspace. Here, `.ts` is TypeScript and not a video. */
const OWN_TYPES = new Map([
  ['ts', 'text/plain'],
  ['mts', 'text/plain'],
  ['ico', 'image/x-icon'],
  ['bin', 'application/octet-stream'],
]);
const MEDIA = /^(?:image|font|audio|video)\/(?!vnd\.|prs\.|x-)/;
const DOCUMENT =
  /^text\/(?:html|css|javascript|markdown|csv|yaml)$|^application\/(?:json|(?:rss\+|atom\+)?xml|pdf|zip)$/;

/** By extension. What is no common medium or document, such as a log, a configuration file or a script, is plain text. */
export function mediaTypeOf(path: string): string {
  const extension = posix.extname(path).slice(1).toLowerCase();
  const type = mime.getType(extension) ?? '';
  return OWN_TYPES.get(extension) ?? (MEDIA.test(type) || DOCUMENT.test(type) ? type : 'text/plain');
}

/** The extension under which a file is served with this type, if there is one. */
export function extensionOf(type: string): string | undefined {
  const extension = mime.getExtension(type);
  return extension && mediaTypeOf(`file.${extension}`) === type ? extension : undefined;
}

/** A Content-Type header without its parameters. */
export function essenceOf(header: string | undefined): string {
  return (header ?? '').split(';')[0]?.trim().toLowerCase() ?? '';
}

export function isJson(type: string): boolean {
  return /[/+]json$/.test(type);
}

export function isText(type: string): boolean {
  return type.startsWith('text/') || /[/+](?:json|xml|yaml|toml|javascript)$/.test(type);
}

/** What a browser loads along with a page. */
export function isAsset(type: string): boolean {
  return /^(?:image|font|audio|video)\/|^text\/(?:css|javascript)$/.test(type);
}
