// Under --baseline the policy comes with the change. Where it may hide what the baseline's would show, no gate is passed.
// Options of the command are the caller's own, as they are under --diff.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { compilePatterns, pathMatcher } from '../../code/files/patterns.js';
import { mayBeSource } from '../../code/names/source-kinds.js';
import type { Severity } from '../../code/results.js';
import { counted } from '../../core/numbers.js';
import type { Plan } from '../audit.js';
import { type Finding, isAtLeast } from '../finding.js';
import { MAX_ROWS_SHOWN } from '../limits.js';
import type { IgnoreRecord } from '../report/report.js';
import { placeOf } from '../report/wording.js';
import { attempt } from './attempt.js';
import type { Baseline } from './baseline.js';
import { INSTALLED, isExcluded, type Skip, skipFinder } from './out-of-sight.js';
import { prefixOf, recordOf, ruleDigests } from './record.js';
import { type Steering, steered } from './steering.js';

/** A new rule of any other section may clear a flaw, as a source does that calls input local. */
const ONLY_FINDING = new Set(['sinks']);
/** To drop a rule of these sections hides nothing. */
const CLEARING = new Set(['sanitizers', 'guards', 'safe_types', 'calls_once', 'not_input']);

/** `findings` are the new ones, before any override. Empty where neither policy has a gate. */
export function weakenings(
  plan: Plan,
  baseline: Baseline,
  findings: readonly Finding[],
  skipped: readonly Skip[],
): string[] {
  const { policy, options } = plan;
  const oldFailOn = options.failOn ?? baseline.policy?.fail_on;
  if (oldFailOn && !(policy.failOn && isAtLeast(oldFailOn, policy.failOn))) return [`fail_on was ${oldFailOn}`];
  if (!policy.failOn) return [];
  const wasLibrary = (options.threatModel ?? baseline.scope?.threat_model) === 'library';
  return [
    ...hiddenPaths(plan, baseline, skipped),
    ...hiddenFindings(plan, baseline, findings, policy.failOn),
    ...changedRules(plan, baseline),
    ...(wasLibrary && policy.threatModel !== 'library' ? ['threat_model was library'] : []),
  ];
}

export function weakeningWarning(reasons: readonly string[]): string {
  const named = reasons.slice(0, MAX_ROWS_SHOWN);
  const more = reasons.length > named.length ? [`and ${counted(reasons.length - named.length, 'other')}`] : [];
  return `The gate is not passed, because the policy may be weaker than the baseline's: ${[...named, ...more].join('; ')}. Undo that, or review it and write the baseline again.`;
}

/** A baseline with no record of its patterns vouches only for the paths that it lists as left out. */
function hiddenPaths({ options, root }: Plan, baseline: Baseline, skipped: readonly Skip[]): string[] {
  const { include = [], exclude = [] } = baseline.policy ?? {};
  const included = [...include, ...(options.include ?? [])];
  const wasIncluded = included.length > 0 ? pathMatcher(included) : () => true;
  const wasExcluded = pathMatcher([...exclude, ...(options.exclude ?? [])]);
  const wasIgnored = ignoreMatcher(baseline.gitignore ?? {}, prefixOf(root));
  const listedAs = skipFinder(baseline.coverage?.skipped ?? []);
  const isNewlyHidden = (skip: Skip): boolean => {
    const { path, reason } = skip;
    const old = listedAs(path);
    if ((old && isExcluded(old)) || wasExcluded(path) || !(path.endsWith('/') || wasIncluded(path))) return false;
    if (!reason.startsWith('ignored')) return isExcluded(skip);
    return !old && !INSTALLED.test(path) && !wasIgnored(path) && holdsSource(root, path);
  };
  return skipped.filter(isNewlyHidden).map(({ path, reason }) => `${path} is now ${reason}`);
}

/** The innermost file that speaks of a path decides. One that ignores the audited folder itself does not count. */
function ignoreMatcher(files: IgnoreRecord, prefix: string): (path: string) => boolean {
  const layers = Object.entries(files)
    .map(([folder, lines]) => ({ folder, patterns: compilePatterns(lines) }))
    .filter(({ folder, patterns }) => folder.length >= prefix.length || !patterns.ignores(prefix.slice(folder.length)))
    .sort((left, right) => right.folder.length - left.folder.length);
  return (path) => {
    const full = prefix + path;
    const answers = layers
      .filter(({ folder }) => full.startsWith(folder) && full !== folder)
      .map(({ folder, patterns }) => patterns.test(full.slice(folder.length)));
    return answers.find(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
  };
}

function holdsSource(root: string, path: string): boolean {
  if (!path.endsWith('/')) return mayBeSource(path);
  const entries = attempt(() => readdirSync(join(root, path), { withFileTypes: true }));
  return entries?.some((entry) => holdsSource(root, path + entry.name + (entry.isDirectory() ? '/' : ''))) ?? true;
}

/** The versions that kept no record had no overrides and no least confidence. */
function hiddenFindings(
  plan: Plan,
  { policy: old }: Baseline,
  findings: readonly Finding[],
  failOn: Severity,
): string[] {
  const failing = (steering: Steering): Finding[] =>
    steered(findings, steering).findings.filter(({ severity }) => isAtLeast(severity, failOn));
  const stillFailing = new Set(failing(plan.policy).map(({ id }) => id));
  return failing({ overrides: old?.overrides ?? [], minConfidence: plan.options.minConfidence ?? old?.min_confidence })
    .filter(({ id }) => !stillFailing.has(id))
    .map((finding) => `overrides or min_confidence now let ${finding.rule} at ${placeOf(finding)} through`);
}

function changedRules({ policy }: Plan, { policy: old, scope }: Baseline): string[] {
  if (!old && scope) return scope.rules === policy.rules.digest ? [] : ["the project's rules are others"];
  const sectionsOf = (digests: string[]): string[] => [...new Set(digests.map((each) => each.replace(/:.*/s, '')))];
  const [before, now] = [new Set(old?.rules), new Set(recordOf(policy).rules)];
  const lost = sectionsOf([...before].filter((digest) => !now.has(digest)));
  const gained = sectionsOf(ruleDigests(policy.rules).filter((digest) => !before.has(digest)));
  return [
    ...lost.filter((section) => !CLEARING.has(section)).map((section) => `a rule under ${section} is gone or changed`),
    ...gained
      .filter((section) => !ONLY_FINDING.has(section))
      .map((section) => `a rule under ${section} is not one that the baseline records`),
  ];
}
