import { existsSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { z } from 'zod';
import type { Scope } from '../../code/files/listing.js';
import { CONFIDENCES, type Confidence, SEVERITIES, type Severity } from '../../code/results.js';
import { loadRules, type Rules } from '../../code/rules/load.js';
import { parseYaml } from '../../core/document.js';
import { ProbativeError } from '../../core/errors.js';
import { confine } from '../../core/files.js';
import { SETTINGS_FILE } from '../../core/settings.js';
import { makeTemporaryFolder } from '../../core/temporary.js';
import { TAUGHT_FILE } from '../taught/file-name.js';
import { loadTaught, type TaughtRule } from '../taught/rules-file.js';
import { type PolicyFile, type PolicyReader, readerAtCommit, readFromDisk } from './sources.js';
import { lowerCase, oneOrMany, overrideSchema, type Steering } from './steering.js';
import { isReopened, parseTriage, type Reopened, TRIAGE_FILE, type TriageEntry } from './triage.js';

export const THREAT_MODELS = ['application', 'library'] as const;
export type ThreatModel = (typeof THREAT_MODELS)[number];

export interface PolicyOptions extends Scope {
  /** Files with more sources, sinks and sanitisers. */
  rules?: readonly string[];
  threatModel?: ThreatModel;
  failOn?: Severity;
  /** Findings of lower confidence are left out of the report, and fail no gate. */
  minConfidence?: Confidence;
  /** Default: `probative-triage.yaml` in the audited folder. */
  triage?: string;
  /** Decisions that are kept elsewhere than in the triage file. */
  decisions?: readonly TriageEntry[];
  /** Entries of the triage file that are not to be obeyed. */
  reopened?: readonly Reopened[];
  /** The rules that the run's reviewers taught. */
  taught?: readonly TaughtRule[];
  /** False reports what comments and the triage file would set aside. */
  suppressions?: boolean;
  /** The folder whose `probative.yaml` counts. Default: the working folder. */
  settingsFolder?: string;
}

export interface Policy extends Steering {
  root: string;
  scope: Scope;
  rules: Rules;
  /** Taught rules that nobody has committed. They can only add. */
  pendingRules: TaughtRule[];
  threatModel: ThreatModel;
  failOn?: Severity;
  /** As the settings file has it, whatever the options say. */
  settingsFailOn?: Severity;
  triage: TriageEntry[];
  obeysSuppressions: boolean;
  /** Under --diff: entries that the change adds to the triage file, and the policy files that it alters. */
  addedTriage: TriageEntry[];
  overruledFiles: string[];
  warnings: string[];
}

/** The `audit` section. It may come with the audited code, so it starts nothing and names no file outside its folder. */
const settingsSchema = z.strictObject({
  include: oneOrMany,
  exclude: oneOrMany,
  rules: oneOrMany,
  triage: z.string().optional(),
  threat_model: z.preprocess(lowerCase, z.enum(THREAT_MODELS)).default('application'),
  fail_on: z.preprocess(lowerCase, z.enum(SEVERITIES)).optional(),
  min_confidence: z.preprocess(lowerCase, z.enum(CONFIDENCES)).optional(),
  overrides: z.array(overrideSchema).nullish(),
});

/** Options outrank settings; lists add up. With `baseCommit`, files of the repository are read as they were there. */
export function loadPolicy(options: PolicyOptions, root: string, baseCommit?: string): Policy {
  const folder = options.settingsFolder ?? process.cwd();
  const reader = baseCommit ? readerAtCommit(root, baseCommit) : readFromDisk;
  const overruledFiles: string[] = [];
  const read: PolicyReader = (path, what, isNamed) => {
    const file = reader(path, what, isNamed);
    if (file.isOverruled) overruledFiles.push(relative(root, resolve(path)).replaceAll('\\', '/'));
    return file;
  };
  /** Checks the path and keeps it as written, since a link in it may be part of the change. */
  const inside = (parent: string, path: string): string => confine(parent, path) && resolve(parent, path);

  const settingsText = read(inside(folder, SETTINGS_FILE), 'settings file', false).text;
  const settings = parseYaml(settingsText ?? '', SETTINGS_FILE, settingsSchema, 'audit');
  const ruleFiles = [...settings.rules.map((path) => inside(folder, path)), ...(options.rules ?? [])].filter(
    // Naming the taught file does not stand for committing it.
    (path) => !existsSync(path) || realpathSync(path) !== join(root, TAUGHT_FILE),
  );

  const obeysSuppressions = options.suppressions !== false;
  const named = options.triage ?? (settings.triage && inside(folder, settings.triage));
  const triagePath = obeysSuppressions && (named ?? inside(root, TRIAGE_FILE));
  const triageFile = triagePath ? read(triagePath, 'triage file', named !== undefined) : undefined;
  const triage = triageFile?.text ? parseTriage(triageFile.text, named ?? TRIAGE_FILE) : [];
  const proposedText = triagePath && triageFile?.isOverruled && readFromDisk(triagePath, 'triage file', false).text;
  const proposed = proposedText ? parseTriage(proposedText, named ?? TRIAGE_FILE) : [];
  const reopened = triage.filter((entry) => isReopened(entry, options.reopened));
  const decided = new Set(triage.map(({ id }) => id));

  const hasUnreadSettings = realpathSync(folder) !== root && existsSync(join(root, SETTINGS_FILE));
  const rules = rulesFrom(ruleFiles.map((path) => ({ path, ...read(path, 'rule file', true) })));
  const taught = loadTaught(root, rules, {
    base: baseCommit ? read(join(root, TAUGHT_FILE), 'rule file', false) : undefined,
    isTrusted: obeysSuppressions,
    isWorkingFolder: realpathSync(folder) === root,
    more: options.taught,
  });
  return {
    root,
    scope: {
      include: [...settings.include, ...(options.include ?? [])],
      exclude: [...settings.exclude, ...(options.exclude ?? [])],
    },
    rules: taught.rules,
    pendingRules: taught.pending,
    threatModel: options.threatModel ?? settings.threat_model,
    failOn: options.failOn ?? settings.fail_on,
    settingsFailOn: settings.fail_on,
    minConfidence: options.minConfidence ?? settings.min_confidence,
    overrides: settings.overrides ?? [],
    triage: [...triage.filter((entry) => !reopened.includes(entry)), ...(options.decisions ?? [])],
    obeysSuppressions,
    addedTriage: proposed.filter(({ id }) => !decided.has(id)),
    overruledFiles,
    warnings: [
      ...taught.warnings,
      ...reopened.map(({ id }) => `${id} was reopened in the console. The triage file still sets it aside elsewhere.`),
      ...overruledFiles.map((file) => `${file} differs from the base revision, whose version is in force.`),
      ...(hasUnreadSettings
        ? [`The audited folder's ${SETTINGS_FILE} counts only when that is the working folder.`]
        : []),
    ],
  };
}

/** The triage file that an audit of the root, from the working folder, would read. */
export function triagePathOf(root: string): string {
  const text = readFromDisk(confine(process.cwd(), SETTINGS_FILE), 'settings file', false).text;
  const { triage } = parseYaml(text ?? '', SETTINGS_FILE, settingsSchema, 'audit');
  return triage ? confine(process.cwd(), triage) : confine(root, TRIAGE_FILE);
}

/** Rules are loaded from files, so a base revision's version is written to one for as long as that takes. */
function rulesFrom(files: (PolicyFile & { path: string })[]): Rules {
  if (!files.some(({ isOverruled }) => isOverruled)) return loadRules(files.map(({ path }) => path));
  const folder = makeTemporaryFolder('probative-base');
  try {
    const copies = files.map(({ path, text = '' }, index) => {
      const copy = join(folder, `${index}-${basename(path)}`);
      writeFileSync(copy, text);
      return copy;
    });
    return loadRules(copies);
  } catch (error) {
    if (!(error instanceof ProbativeError)) throw error;
    const message = error.message.replaceAll(folder, '').replace(/^[/\\]\d+-/gm, '');
    throw new ProbativeError(error.code, `In the base revision: ${message}`, error.fix);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
