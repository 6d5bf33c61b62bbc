// What stands in front of every entry point. A protection that is switched off there shows in no handler.
import { languageOfPath } from '../../../code/languages/extensions.js';
import type { EntryPoint, FunctionSpan } from '../../../code/project-map.js';
import type { LineRange } from '../../report/review.js';
import type { Neighbours } from './neighbours.js';
import { mergeRanges } from './source.js';

/** A framework or an operator finds these files by name, so no call leads to them. */
const SETUP_PATH =
  /(^|\/)((settings|config(uration)?|middlewares?|security)(\.\w+|\/[^/]+)|(app|application|main|program|server|startup)\.\w+)$|SecurityConfig\w*\.\w+$/i;

/** By file: settings and start-up files, and the code that registers routes. Handlers have items of their own. */
export function setupCode(
  near: Neighbours,
  entries: readonly EntryPoint[],
  handlers: readonly FunctionSpan[],
): Map<string, LineRange[]> {
  const { source } = near;
  const code = new Map<string, LineRange[]>();
  if (entries.length === 0) return code;
  const registering = new Set(entries.map(({ file }) => file));
  for (const { path: file, readAs } of source.snapshot.files) {
    const language = languageOfPath(readAs);
    const isNamedSo = SETUP_PATH.test(file);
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
