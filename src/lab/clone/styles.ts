/** The local address of a reference, or nothing where it was left out. */
export type Localise = (reference: string, kind: 'asset' | 'stylesheet') => Promise<string | undefined>;

/**
 * The tokens of CSS that bear on addresses. This scans and does not parse, because real style sheets are often broken
 * in ways that a browser forgives and a parser does not.
 */
const TOKEN =
  /\/\*.*?(?:\*\/|$)|"((?:[^"\\\n]+|\\.)*)"?|'((?:[^'\\\n]+|\\.)*)'?|(@?(?:[\w-]+|\\[0-9a-f]{1,6} ?|\\.)+)(\(?)|[();{}]/gis;
const UNQUOTED_URL = /\s*((?:[^\s"')\\]+|\\.)*)\s*/sy;
/** Loads nothing, and keeps the declaration valid. */
const NOTHING = 'data:,';

function unescapeCss(text: string): string {
  return text.replace(/\\(?:([0-9a-f]{1,6})\s?|\n|(.))/gis, (_, hex?: string, character?: string) =>
    hex ? String.fromCodePoint(Math.min(Number.parseInt(hex, 16), 0x10ffff)) : (character ?? ''),
  );
}

interface Reference {
  start: number;
  end: number;
  address: string;
  kind: 'asset' | 'stylesheet';
}

function referencesIn(css: string): Reference[] {
  const references: Reference[] = [];
  const scanner = new RegExp(TOKEN);
  const functions: string[] = [];
  let atRule = '';
  const add = (start: number, end: number, written: string): void => {
    const address = unescapeCss(written).trim();
    if (atRule === '@namespace' || /^(?:#|data:|$)/i.test(address)) return;
    references.push({ start, end, address, kind: atRule === '@import' ? 'stylesheet' : 'asset' });
  };
  for (let match = scanner.exec(css); match; match = scanner.exec(css)) {
    const [token, doubleQuoted, singleQuoted, identifier, opens] = match;
    const text = doubleQuoted ?? singleQuoted;
    const name = unescapeCss(identifier ?? '').toLowerCase();
    if (text !== undefined) {
      const inside = functions.at(-1);
      const isAddress =
        inside === undefined ? atRule === '@import' : /^(?:url|src|(?:-webkit-)?image-set)$/.test(inside);
      if (isAddress) add(match.index, scanner.lastIndex, text);
    } else if (opens || token === '(') {
      functions.push(name);
      UNQUOTED_URL.lastIndex = scanner.lastIndex;
      const unquoted = name === 'url' ? UNQUOTED_URL.exec(css)?.[1] : undefined;
      if (!unquoted) continue;
      add(scanner.lastIndex, UNQUOTED_URL.lastIndex, unquoted);
      scanner.lastIndex = UNQUOTED_URL.lastIndex;
    } else if (name.startsWith('@')) atRule = name;
    else if (token === ')') functions.pop();
    else if (/^[;{}]$/.test(token)) [atRule, functions.length] = ['', 0];
  }
  return references;
}

/** Rewrites `url()`, `@import` and `image-set()`, in a style sheet or a style attribute. */
export async function rewriteCss(css: string, localise: Localise): Promise<string> {
  const references = referencesIn(css);
  const addresses = await Promise.all(references.map(({ address, kind }) => localise(address, kind)));
  let rewritten = '';
  let position = 0;
  for (const [index, { start, end }] of references.entries()) {
    rewritten += `${css.slice(position, start)}"${(addresses[index] ?? NOTHING).replace(/["\\<]/g, encodeURI)}"`;
    position = end;
  }
  // The copy is stored as UTF-8, whatever the original said.
  return (rewritten + css.slice(position)).replace(/^@charset "[^"]*";/, '');
}
