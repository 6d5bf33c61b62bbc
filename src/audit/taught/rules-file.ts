// The file of rules that reviewers taught. What a person has committed is in force like any rule. The rest may only add.
import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { Document, isSeq, parseDocument, YAMLSeq } from 'yaml';
import { z } from 'zod';
import { MAX_RULES_BYTES } from '../../code/rules/limits.js';
import { type Rules, withRules } from '../../code/rules/load.js';
import { parseYaml } from '../../core/document.js';
import { ProbativeError } from '../../core/errors.js';
import { escapeLine } from '../../core/escape.js';
import { readText, writeFileAtomic } from '../../core/files.js';
import { canonicalJson } from '../../core/hash.js';
import { counted } from '../../core/numbers.js';
import { readerAtCommit } from '../policy/sources.js';
import { TAUGHT_FILE } from './file-name.js';

/** One rule, as it was written. */
export interface TaughtRule {
  section: string;
  rule: unknown;
}

export interface Taught {
  /** The project's rules, with the committed ones of the file. */
  rules: Rules;
  /** Not committed, and able to add findings. */
  pending: TaughtRule[];
  warnings: string[];
}

/** A rule of any other section exists to clear or to lower. */
const ADDING = new Set([
  ...['routes', 'mounts', 'middleware', 'bindings', 'likely_handlers'],
  ...['sources', 'sinks', 'checks', 'passes', 'renders', 'aliases', 'returns'],
]);
const HEADER = [
  ' Rules that reviewers taught Probative. Read them before you commit this file.',
  ' Until then they can add findings, and cannot clear or lower any.',
].join('\n');

export function canOnlyAdd({ section }: TaughtRule): boolean {
  return ADDING.has(section);
}

/** Each rule once, where it first stood. */
export function distinctRules(rules: readonly TaughtRule[]): TaughtRule[] {
  return [...new Map(rules.map((rule) => [canonicalJson(rule), rule])).values()];
}

export interface TaughtOptions {
  /** Under --diff: the file at the base revision, which counts alone. */
  base?: { text?: string };
  /** False treats nothing as committed. */
  isTrusted: boolean;
  isWorkingFolder: boolean;
  /** Rules that a review holds, which its folder may not. */
  more?: readonly TaughtRule[];
}

export function loadTaught(
  root: string,
  own: Rules,
  { base, isTrusted, isWorkingFolder, more = [] }: TaughtOptions,
): Taught {
  const text = textOnDisk(root);
  // Errors get their line in the file as it stands.
  if (text !== undefined) withRules(own, text, TAUGHT_FILE);
  const written = rulesIn(documentOf(text));
  const committed = documentOf(isTrusted ? (base ? base.text : text && textAtHead(root)) : undefined);
  const standing = new Set(written.map(canonicalJson));
  const inForce = rulesIn(committed).filter((rule) => base || standing.has(canonicalJson(rule)));
  const settled = new Set(inForce.map(canonicalJson));
  const others = [...(base ? [] : written), ...more].filter(
    (rule) => !settled.has(canonicalJson(rule)) && settled.add(canonicalJson(rule)),
  );

  const { language, categories } = committed;
  const held = others.filter((rule) => !canOnlyAdd(rule)).length;
  const foreign = isWorkingFolder ? 0 : inForce.length;
  return {
    rules: inForce.length > 0 ? withTaughtRules(own, inForce, { language, categories }) : own,
    pending: others.filter(canOnlyAdd),
    warnings: [
      ...(held > 0
        ? [`${TAUGHT_FILE}: ${counted(held, 'rule')} that would clear or lower something will count once committed.`]
        : []),
      ...(foreign > 0
        ? [
            `The audited folder's ${TAUGHT_FILE} has ${counted(foreign, 'committed rule')} in force. With --no-suppressions they can only add.`,
          ]
        : []),
    ],
  };
}

export function withTaughtRules(own: Rules, taught: readonly TaughtRule[], head: object = {}): Rules {
  const sections: Record<string, unknown[]> = Object.create(null);
  for (const { section, rule } of taught) sections[section] = [...(sections[section] ?? []), rule];
  return withRules(own, JSON.stringify({ ...head, ...sections }), TAUGHT_FILE);
}

/** Adds what the file lacks, each under its comment. What people wrote there stays as it is. */
export function writeTaught(root: string, own: Rules, rules: readonly (TaughtRule & { comment: string })[]): void {
  const text = textOnDisk(root);
  const known = new Set(rulesIn(documentOf(text)).map(canonicalJson));
  const document: Document = text?.trim() ? parseDocument(text) : new Document({ version: 1 });
  if (!text?.trim()) document.commentBefore = HEADER;
  for (const { section, rule, comment } of rules) {
    if (known.has(canonicalJson({ section, rule }))) continue;
    known.add(canonicalJson({ section, rule }));
    const node = document.createNode(rule);
    node.commentBefore = ` ${escapeLine(comment)}`;
    if (!isSeq(document.get(section))) document.set(section, new YAMLSeq());
    document.addIn([section], node);
  }
  const written = document.toString({ lineWidth: 120 });
  // A file that no audit could load would stop them all.
  if (Buffer.byteLength(written) > MAX_RULES_BYTES) {
    throw new ProbativeError('too_large', `${TAUGHT_FILE} would pass ${MAX_RULES_BYTES} bytes.`, 'Remove some rules.');
  }
  withRules(own, written, TAUGHT_FILE);
  writeFileAtomic(join(root, TAUGHT_FILE), written);
}

export function rulesIn(document: Record<string, unknown>): TaughtRule[] {
  return Object.entries(document).flatMap(([section, rules]) =>
    section !== 'language' && Array.isArray(rules) ? rules.map((rule: unknown) => ({ section, rule })) : [],
  );
}

function documentOf(text: string | undefined): Record<string, unknown> {
  return text ? parseYaml(text, TAUGHT_FILE, z.record(z.string(), z.unknown())) : {};
}

/** A link could lead a review to write over another file. */
function textOnDisk(root: string): string | undefined {
  const path = join(root, TAUGHT_FILE);
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new ProbativeError('bad_rules', `${path} is a link.`, 'Replace it with the file itself.');
  }
  return existsSync(path) ? readText(path, MAX_RULES_BYTES, 'rule file') : undefined;
}

/** Nothing outside a repository, or before its first commit. */
function textAtHead(root: string): string | undefined {
  try {
    return readerAtCommit(root, 'HEAD')(join(root, TAUGHT_FILE), 'rule file', false).text;
  } catch (error) {
    if (error instanceof ProbativeError) return undefined;
    throw error;
  }
}
