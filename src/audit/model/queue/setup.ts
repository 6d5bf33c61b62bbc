// What stands in front of every entry point. A protection that is switched off there shows in no handler.

import { languageOfPath } from '../../../code/names/file-kinds.js';
import { isProductFile } from '../../../code/names/paths.js';
import type { EntryPoint, FunctionSpan } from '../../../code/project-map.js';
import type { LineRange } from '../../report/review.js';
import type { Neighbours } from './neighbours.js';
import { mergeRanges } from './source.js';

/** A framework or an operator finds these files by name, so no call leads to them. */
const SETUP_PATH =
  /(^|\/)((settings|config(uration)?|middlewares?|security)(\.\w+|\/[^/]+)|(app|application|main|program|server|startup)\.\w+)$|SecurityConfig\w*\.\w+$/i;

const SERVING =
  /createServer|\.listen\(|ListenAndServe|start_response|RequestHandler|HttpServer|HttpListener|REQUEST_URI|\b(?:class|struct|type|new) \w*(?:Router|Dispatcher)\b/;
const PROTECTION =
  /middleware|csrf|auth|login|session|cookie|escape|debug|cors|limit|secur|permission|\.use\(|before/gi;
const PIECE_TOKENS = 250;

const pieces = new WeakMap<Neighbours, { range: LineRange; words: number }[]>();

/** The set-up in small pieces: those nearest to the file first, and of those the ones that say most about protection. */
export function protections(near: Neighbours, entries: readonly EntryPoint[], file: string): LineRange[] {
  const { source } = near;
  const all =
    pieces.get(near) ??
    [
      ...setupCode(
        near,
        entries,
        entries.flatMap(({ handler }) => handler ?? []),
      ).values(),
    ]
      .flat()
      .filter((range) => isProductFile(range.file))
      .flatMap((range) => source.split(range, PIECE_TOKENS))
      .map((range) => ({ range, words: source.render([range]).replace(/.*/, '').match(PROTECTION)?.length ?? 0 }))
      .filter(({ words }) => words > 0);
  pieces.set(near, all);
  const isNear = (range: LineRange): number =>
    Number(range.file.split('/')[0] === file.split('/')[0] || !range.file.includes('/'));
  return all
    .toSorted((left, right) => isNear(right.range) - isNear(left.range) || right.words - left.words)
    .map(({ range }) => range);
}

/** By file: settings and start-up files, and the code that registers routes. Handlers have items of their own. */
export function setupCode(
  near: Neighbours,
  entries: readonly EntryPoint[],
  handlers: readonly FunctionSpan[],
): Map<string, LineRange[]> {
  const { source } = near;
  const code = new Map<string, LineRange[]>();
  const registering = new Set(entries.map(({ file }) => file));
  for (const { path: file, readAs } of source.snapshot.files) {
    const language = languageOfPath(readAs);
    // With no entry point, the engine may have missed a router, and this is where a reviewer meets it.
    const mayServe = entries.length === 0 && !source.isLarge && SERVING.test(source.snapshot.text(file));
    const isNamedSo = SETUP_PATH.test(file) || mayServe;
    if (!language || language === 'template' || !(isNamedSo || registering.has(file))) continue;
    const lines = entries.filter((entry) => entry.file === file).map(({ line }) => line);
    const registers = (node: FunctionSpan): boolean => lines.some((line) => node.line < line && line <= node.end_line);
    const others = isNamedSo ? [] : near.functionsIn(file).slice(1);
    const leftOut = [...handlers.filter((span) => span.file === file), ...others.filter((node) => !registers(node))];
    const ranges = without(
      source.whole(file),
      leftOut.map((span) => near.spanOf(span)),
    ).filter((range) => source.tokens(range) > 0);
    if (ranges.length > 0) code.set(file, ranges);
  }
  return code;
}

function without(whole: LineRange, holes: readonly LineRange[]): LineRange[] {
  const rest: LineRange[] = [];
  let next = whole.line;
  for (const hole of mergeRanges(holes)) {
    rest.push({ file: whole.file, line: next, end_line: hole.line - 1 });
    next = hole.end_line + 1;
  }
  return [...rest, { ...whole, line: next }];
}
