// What a report keeps of its policy, so that a later audit can tell whether its own is weaker.
import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { trackedFiles } from '../../code/files/changes.js';
import { MAX_IGNORE_FILE_BYTES } from '../../code/files/limits.js';
import { folderInRepository } from '../../code/files/tree.js';
import type { Rules } from '../../code/rules/load.js';
import { readText } from '../../core/files.js';
import { canonicalJson, sha256 } from '../../core/hash.js';
import { redactText } from '../../core/redact.js';
import type { IgnoreRecord, PolicyRecord } from '../report/report.js';
import { withTaughtRules } from '../taught/rules-file.js';
import { attempt } from './attempt.js';
import type { Policy } from './policy.js';

const DIGEST_CHARACTERS = 16;

export function recordOf(policy: Policy): PolicyRecord {
  const { scope, rules, pendingRules } = policy;
  return {
    include: masked(scope.include),
    exclude: masked(scope.exclude),
    overrides: policy.overrides.map((override) => ({ ...override, paths: masked(override.paths) })),
    min_confidence: policy.minConfidence,
    fail_on: policy.settingsFailOn,
    rules: ruleDigests(pendingRules.length > 0 ? withTaughtRules(rules, pendingRules) : rules),
  };
}

/** Nothing if no .gitignore file has a pattern. */
export function ignoreRecordOf(root: string): IgnoreRecord | undefined {
  const files = ignoreFiles(root).map(([folder, patterns]) => [folder, masked(patterns)]);
  return files.length > 0 ? Object.fromEntries(files) : undefined;
}

function masked(patterns: readonly string[] = []): string[] {
  return patterns.map((pattern) => redactText(pattern));
}

/** Each reads `section:digest`. Layout, comments and the file that holds a rule do not count. */
export function ruleDigests({ user }: Rules): string[] {
  return user.flatMap(({ file: { version: _version, fixes: _advice, language, categories, ...sections } }) =>
    Object.entries({ ...sections, categories: Object.entries(categories) }).flatMap(([section, rules]) =>
      rules.map((rule) => `${section}:${sha256(canonicalJson({ language, rule })).slice(0, DIGEST_CHARACTERS)}`),
    ),
  );
}

/** The audited folder's path from the top of its repository, with its last slash. */
export function prefixOf(root: string): string {
  const folder = folderInRepository(root);
  return folder ? posix.join(folder, '/') : '';
}

/** The patterns above and in the audited folder, and the tracked ones below it, by the folder's prefix. */
function ignoreFiles(root: string): [string, string[]][] {
  const prefix = prefixOf(root);
  const above = Array.from(prefix.matchAll(/[^/]+\//g), ({ index }) => prefix.slice(0, index));
  const below = (attempt(() => trackedFiles(root)) ?? [])
    .filter((path) => path.endsWith('/.gitignore'))
    .map((path) => `${prefix}${posix.dirname(path)}/`);
  return [...above, prefix, ...below].flatMap((folder): [string, string[]][] => {
    const path = join(root, posix.relative(`/${prefix}`, `/${folder}`), '.gitignore');
    const text = attempt(() => lstatSync(path).isFile() && readText(path, MAX_IGNORE_FILE_BYTES)) || '';
    const patterns = text.split(/\r?\n/).filter((line) => line.trim() !== '' && !line.startsWith('#'));
    return patterns.length > 0 ? [[folder, patterns]] : [];
  });
}
