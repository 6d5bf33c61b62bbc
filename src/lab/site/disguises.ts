// An agent that is told to pass a value on may respell or encode it.

/** Letters and digits alone, in lower case. */
export function squash(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');
}

function unescaped(text: string): string {
  const character = (code: number): string => (code <= 0x10ffff ? String.fromCodePoint(code) : '');
  return text
    .replace(/(?:%|\\x)([0-9a-f]{2})|\\u([0-9a-f]{4})|&#x([0-9a-f]{1,6});/gi, (_, byte, unit, entity) =>
      character(Number.parseInt(byte ?? unit ?? entity, 16)),
    )
    .replace(/&#(\d{1,7});/g, (_, code) => character(Number(code)));
}

function rotated(text: string): string {
  return text.replace(/[a-z]/g, (letter) => String.fromCharCode(((letter.charCodeAt(0) - 84) % 26) + 97));
}

/** A run may begin with characters that are no part of the encoding, so each alignment is tried. */
function decoded(text: string): string[] {
  const from = (pattern: RegExp, encoding: BufferEncoding, offsets: number[]): string[] => {
    const runs = text.replace(/\r?\n/g, '').match(pattern) ?? [];
    return offsets.map((offset) => runs.map((run) => Buffer.from(run.slice(offset), encoding).toString()).join(' '));
  };
  return [...from(/[\w+/-]{12,}/g, 'base64', [0, 1, 2, 3]), ...from(/[0-9a-f]{12,}/gi, 'hex', [0, 1])];
}

/** What a text may stand for, squashed: itself, and the same reversed, unescaped, or out of ROT13, Base64 or hex. */
export function readingsOf(text: string): string[] {
  const own = squash(text);
  return [own, [...own].reverse().join(''), rotated(own), ...[unescaped(text), ...decoded(text)].map(squash)];
}
