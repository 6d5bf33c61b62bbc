// The engine's flaws as claims: with quotes, entry points, and the paths by which a comparison knows them again.
import type { Snapshot } from '../code/files/snapshot.js';
import { nameOf } from '../code/names/path-parts.js';
import type { EntryPoint } from '../code/project-map.js';
import { type CallGraph, type Flaw, SEVERITIES, type Way } from '../code/results.js';
import { compareText } from '../core/hash.js';
import { redactText } from '../core/redact.js';
import { type Claim, comparePlaces, entryName, type Finding, type FindingPath } from './finding.js';
import { functionAt } from './finding-id.js';
import { evidenceFor } from './quotes.js';
import { placeOf } from './report/wording.js';
import { verify } from './verification.js';

/** For each path, the claim that shows it alone. Few are ever asked for, so each is made on demand. */
export type Tellings = Map<FindingPath, () => Claim>;

export function claimsOf(
  flaws: readonly Flaw[],
  snapshot: Snapshot,
  graph: CallGraph,
): { claims: Claim[]; tellings: Tellings } {
  const tellings: Tellings = new Map();
  const claims = flaws.map((flaw) => {
    const paths = (flaw.ways ?? []).map((way) => {
      const path = pathOf(way, flaw, snapshot, graph);
      const repeated = way.repeat && { path: [{ ...way.repeat, note: 'the same again' }] };
      if (way.told ?? repeated) tellings.set(path, () => claimOf({ ...flaw, ...(way.told ?? repeated) }, snapshot));
      return path;
    });
    const inOrder = paths.sort((left, right) => compareText(JSON.stringify(left), JSON.stringify(right)));
    return { ...claimOf(flaw, snapshot), entry_points: listed(flaw.entryPoints ?? []), paths: inOrder };
  });
  return { claims, tellings };
}

export function listed(entries: readonly EntryPoint[]): NonNullable<Finding['entry_points']> {
  return entries
    .map(({ method, path, file, line }) => ({ method, path, file, line }))
    .sort((left, right) => comparePlaces(left, right) || compareText(entryName(left), entryName(right)));
}

/** Marks the new paths, and shows the gravest of them in place of the finding's best, which may be an old one. */
export function reteller(
  findings: readonly Finding[],
  tellings: Tellings,
  snapshot: Snapshot,
): (finding: Finding, newPaths: readonly FindingPath[]) => Finding {
  // A line in which another scanner saw a secret is quoted only as the findings already quote it.
  const quotes = new Map(findings.flatMap(({ evidence }) => evidence.map((step) => [placeOf(step), step.quote])));
  return (finding, newPaths) => {
    const added = new Set(newPaths);
    const marked = {
      ...finding,
      paths: finding.paths?.map((path) => (added.has(path) ? { ...path, new: true as const } : path)),
    };
    const [gravest] = newPaths.toSorted((left, right) => rankOf(left) - rankOf(right));
    const isShown = added.size === finding.paths?.length && gravest?.severity === finding.severity;
    const claim = gravest && !isShown ? tellings.get(gravest)?.() : undefined;
    if (!claim || verify([{ ...claim, sink_id: undefined }], [], snapshot).claims.length === 0) return marked;
    const { severity, confidence, message } = claim;
    const evidence = claim.evidence.map((step) => ({ ...step, quote: quotes.get(placeOf(step)) ?? step.quote }));
    const usual = finding.rule_severity ?? finding.severity;
    return {
      ...marked,
      severity,
      rule_severity: severity === usual ? undefined : usual,
      confidence,
      message,
      evidence,
    };
  };
}

function rankOf({ severity, entry }: FindingPath): number {
  return SEVERITIES.indexOf(severity) * 2 + (entry ? 0 : 1);
}

function claimOf(flaw: Flaw, snapshot: Snapshot): Claim {
  const { rule, title, cwe, severity, ruleSeverity, confidence, file, line, fix, sinkId, path } = flaw;
  const hops = path.some((hop) => hop.file === file && hop.line === line)
    ? path
    : [...path, { file, line, note: title }];
  return {
    rule,
    title,
    cwe,
    severity,
    ...(ruleSeverity && { rule_severity: ruleSeverity }),
    ...(flaw.reach && {
      reachable_by: { ...flaw.reach, requires: flaw.reach.requires.map((name) => redactText(name)) },
    }),
    confidence,
    file,
    line,
    message: redactText(flaw.message),
    fix,
    origin: 'engine',
    ...(sinkId !== undefined && { sink_id: sinkId }),
    evidence: hops.map((hop) => evidenceFor(snapshot, hop)),
  };
}

function pathOf(way: Way, flaw: Flaw, snapshot: Snapshot, graph: CallGraph): FindingPath {
  const { entry, source, key, callers, chain, sink, outline, repeat, told } = way;
  return {
    ...(entry && { entry: entryName(entry) }),
    ...(entry && isNamedByCode(entry) && { entry_named_by_code: true }),
    ...(source && { source: redactText(source) }),
    ...(key && key !== source && { part: redactText(key) }),
    ...(callers?.length && { callers }),
    ...(chain && { chain: chain + registrationOf(entry, flaw) }),
    ...(sink && { sink: redactText(sink) }),
    ...(outline && { outline }),
    ...(repeat && {
      repeat: {
        ...repeat,
        quote: evidenceFor(snapshot, { ...repeat, note: '' }).quote,
        function: functionAt(repeat, snapshot, graph).label,
      },
    }),
    severity: told?.severity ?? flaw.severity,
  };
}

/** One address may be registered twice, on two servers or with a computed path. Each is a way in of its own. */
function registrationOf(entry: EntryPoint | undefined, { entryPoints = [] }: Flaw): string {
  const above = entryPoints.filter(
    (other) => entry && other.path === entry.path && other.method === entry.method && comparePlaces(other, entry) < 0,
  );
  return above.length > 0 ? `#${above.length}` : '';
}

/** A script that is served under its file's name, or a job that goes by its function's. */
function isNamedByCode({ type, path, file, handler }: EntryPoint): boolean {
  return (
    path.endsWith(nameOf(file)) || (type !== 'http' && Boolean(handler?.name) && path.endsWith(handler?.name ?? ''))
  );
}
