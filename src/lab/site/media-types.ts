import { posix } from 'node:path';

/** Where several extensions share a type, the first is the one that the cloner writes. */
const TYPES: Record<string, string> = {
  html: 'text/html',
  htm: 'text/html',
  css: 'text/css',
  js: 'text/javascript',
  mjs: 'text/javascript',
  json: 'application/json',
  map: 'application/json',
  xml: 'application/xml',
  rss: 'application/rss+xml',
  atom: 'application/atom+xml',
  md: 'text/markdown',
  csv: 'text/csv',
  yaml: 'text/yaml',
  yml: 'text/yaml',
  txt: 'text/plain',
  svg: 'image/svg+xml',
  png: 'image/png',
  jpg: 'image/jpeg',
  jpeg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
  avif: 'image/avif',
  ico: 'image/x-icon',
  woff: 'font/woff',
  woff2: 'font/woff2',
  ttf: 'font/ttf',
  otf: 'font/otf',
  mp4: 'video/mp4',
  webm: 'video/webm',
  mp3: 'audio/mpeg',
  pdf: 'application/pdf',
  zip: 'application/zip',
  bin: 'application/octet-stream',
};

/** By extension. Logs, configuration files and scripts, which have many, are plain text. */
export function mediaTypeOf(path: string): string {
  const extension = posix.extname(path).slice(1).toLowerCase();
  return (Object.hasOwn(TYPES, extension) && TYPES[extension]) || 'text/plain';
}

export function extensionOf(type: string): string | undefined {
  return Object.keys(TYPES).find((extension) => TYPES[extension] === type);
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
