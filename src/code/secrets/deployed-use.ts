// Where deployed code takes over a credential that was written for development.

import { posix } from 'node:path';
import { escapeRegExp } from '../../core/escape.js';
import { isForDevelopment, isLocalSetUp } from '../names/paths.js';
import type { DevelopmentSecret } from '../notice.js';
import type { Confidence, Hop } from '../results.js';
import { developmentScopes } from './development-scopes.js';
import { MAX_HEADING_CHARACTERS } from './limits.js';
import { aliasesOf, defaultClassIn, defaultModuleIn, fallbackIn, heirsIn, takesOver } from './setting-lines.js';

interface Source {
  path: string;
  read(): string;
}

/** A module or a class in which the credential can be found under this name. */
interface Holder {
  kind: 'module' | 'class';
  title: string;
  name: string;
}

/** What one file does with a holder. */
interface Reading {
  use?: Hop;
  passedOn?: Holder[];
}

const IMPORT = /\b(?:import|require\w*|include\w*|from)\b/;
/** Django's servers start from `wsgi.py` or `asgi.py`. */
const DEVELOPER_COMMAND = /(?:^|\/)manage\.py$/;
const WORD = /^\w+$/;
const INDEX_FILE = /^(?:index|__init__)$/;

export function deployedUse(
  home: string,
  { names, owner, confidence }: DevelopmentSecret,
  sources: readonly Source[],
): { hop: Hop; confidence?: Confidence } | undefined {
  const texts = sources
    .filter(({ path }) => posix.extname(path) === posix.extname(home))
    .map(({ path, read }) => ({ path, text: read() }));
  const holders = new Map<string, Holder>();
  const add = (holder: Holder): unknown => holders.set(`${holder.kind} ${holder.title} ${holder.name}`, holder);
  for (const name of names.filter((each) => WORD.test(each)))
    add(owner ? { kind: 'class', title: owner, name } : { kind: 'module', title: moduleOf(home), name });
  // The loop also meets the holders that it adds.
  for (const holder of holders.values()) {
    const mention = new RegExp(`\\b${escapeRegExp(holder.title)}\\b`);
    for (const { path, text } of texts.filter((source) => mention.test(source.text))) {
      const scopes = developmentScopes(path, text);
      const all = text.split('\n').map((line) => line.slice(0, MAX_HEADING_CHARACTERS));
      const isDeployed = !isForDevelopment(path) && !isLocalSetUp(path);
      const file = { path, all, deployed: all.map((line, index) => (isDeployed && !scopes[index] ? line : '')) };
      const { use, passedOn = [] } =
        holder.kind === 'class' ? readClass(file, holder, texts) : readModule(file, holder, mention);
      if (use) return { hop: use, confidence };
      passedOn.forEach(add);
    }
  }
  return undefined;
}

/** In `deployed`, the lines that are for development are empty. */
interface Lines {
  path: string;
  all: string[];
  deployed: string[];
}

function readClass(
  { path, all, deployed }: Lines,
  { title, name }: Holder,
  texts: readonly { text: string }[],
): Reading {
  const fallback = fallbackIn(deployed, `${title}(?:\\.|::)${name}`);
  if (fallback >= 0) return fallsBack(path, fallback, name);
  const heirs = heirsIn(all, name, title);
  const heir = heirs.find(({ line }) => deployed[line]);
  if (heir) return takenOver(path, heir.line, name);
  const chosen = defaultClassIn(deployed, title, texts);
  if (chosen >= 0) return fallsBack(path, chosen, title);
  return { passedOn: heirs.map((each) => ({ kind: 'class', title: each.title, name })) };
}

function readModule({ path, all, deployed }: Lines, { title, name }: Holder, mention: RegExp): Reading {
  const chosen = DEVELOPER_COMMAND.test(path) ? -1 : defaultModuleIn(deployed, title);
  if (chosen >= 0) return fallsBack(path, chosen, title);
  const imported = all.findIndex((line) => IMPORT.test(line) && mention.test(line));
  if (imported < 0) return {};
  const aliases = aliasesOf(all, name);
  const fallback = fallbackIn(deployed, `(?:${[name, ...aliases].join('|')})`);
  if (fallback >= 0) return fallsBack(path, fallback, name);
  const isTaken = takesOver(all, name, imported);
  if (isTaken && deployed[imported] && /prod/i.test(path)) return takenOver(path, imported, name);
  const exposed = isTaken ? [name, ...aliases] : aliases;
  return { passedOn: exposed.map((each) => ({ kind: 'module', title: moduleOf(path), name: each })) };
}

function fallsBack(file: string, index: number, name: string): Reading {
  return { use: { file, line: index + 1, note: `a deployed setting falls back to ${name}` } };
}

function takenOver(file: string, index: number, name: string): Reading {
  return { use: { file, line: index + 1, note: `deployed settings take over ${name}` } };
}

function moduleOf(path: string): string {
  const { name, dir } = posix.parse(path);
  return INDEX_FILE.test(name) ? posix.basename(dir) : name;
}
