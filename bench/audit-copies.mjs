// Changed copies of an application, for the instruments that audit one. The checkout itself is only read.
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileKindOf } from '../dist/code/names/file-kinds.js';
import { isProductFile } from '../dist/code/names/paths.js';
import { parseText } from '../dist/code/syntax/parse.js';
import { fail, sourceFilesIn } from './audit-support.mjs';

const NOT_COPIED = new Set(['.git', 'node_modules']);
const FOREIGN = /(^|\/)(vendor|third[-_]party)\/|\.min\.js$/;

/** Gives `work` a copy of the checkout. It is removed afterwards, unless `keep` names a folder to leave it in. */
export async function withCopy(checkout, keep, work) {
  if (!existsSync(checkout)) fail(`${checkout} is missing. Check the application out there.`);
  const copy = mkdtempSync(join(keep ?? tmpdir(), `${basename(checkout)}-`));
  try {
    cpSync(checkout, copy, { recursive: true, filter: (path) => !NOT_COPIED.has(basename(path)), dereference: true });
    return await work(copy);
  } finally {
    if (!keep) rmSync(copy, { recursive: true, force: true });
  }
}

/** The application's own files that parse with no error, as `{ path, language, root }`. */
export async function* parsedFiles(folder, isWanted = () => true) {
  for (const path of sourceFilesIn(folder).filter((each) => isProductFile(each) && !FOREIGN.test(each))) {
    const { language, grammar } = fileKindOf(path);
    const text = readFileSync(join(folder, path), 'utf8');
    if (!isWanted(language, text)) continue;
    const { root, faults } = await parseText(grammar, text);
    if (root && faults.length === 0) yield { path, language, grammar, root };
  }
}

/** The node and all that lie below it, in the order of the text. Each is given its `parent`. */
export function* nodesIn(node) {
  yield node;
  for (const child of node.children) {
    child.parent = node;
    yield* nodesIn(child);
  }
}

export function ancestorOf(node, types) {
  let above = node.parent;
  while (above && !types.test(above.type)) above = above.parent;
  return above;
}

/** Applies edits, each `{ start, end, text }`, and returns the new text. Stops if that no longer parses. */
export async function rewrite(folder, { path, grammar, root }, edits) {
  let text = '';
  let done = 0;
  for (const { start, end = start, text: added } of edits.toSorted((left, right) => left.start - right.start)) {
    text += root.source.slice(done, start) + added;
    done = end;
  }
  text += root.source.slice(done);
  writeFileSync(join(folder, path), text);
  const [fault] = (await parseText(grammar, text)).faults;
  if (fault) fail(`The changed copy of ${path} does not parse at: ${text.slice(fault.start, fault.start + 80)}`);
  return text;
}
