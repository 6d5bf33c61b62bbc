// Who can get to a flaw. One that only an administrator reaches is less severe than one that anyone does.
import type { EntryPoint } from '../project-map.js';
import { type Flaw, type Hop, REACH_ORDER, type Reach, SEVERITIES, type Severity } from '../results.js';
import type { RouteAccess } from './result.js';

/** The attacker of these is not the caller: a stranger sends an administrator a link, or reads what was written. */
const HARMS_THE_CALLER = new Set([79, 601, 352, 113, 942, 614, 1004, 327, 328, 330, 338, 256, 312, 532, 798, 807]);
/** Roles that anyone who signs up is likely to have. */
const EVERYONES = /^(?:role_|scope_)?(?:users?|members?|customers?|read|default|basic|subscriber)$/i;

export function withReach(flaws: readonly Flaw[], routes: readonly RouteAccess[]): Flaw[] {
  const byPoint = new Map(routes.map((route) => [route.point, route]));
  return flaws.map((flaw) => {
    const reachOf = (point: EntryPoint | undefined, path = flaw.path): Reach =>
      reachThrough(point && byPoint.get(point), path);
    const graded = (severity: Severity, reach: Reach): Severity =>
      HARMS_THE_CALLER.has(flaw.cwe) ? severity : severityFor(severity, reach);
    if (!flaw.entryPoints?.length) return flaw;
    const reaches = flaw.ways?.some(({ entry }) => entry)
      ? flaw.ways.map(({ entry, told }) => reachOf(entry, told?.path))
      : flaw.entryPoints.map((point) => reachOf(point));
    const level = REACH_ORDER.find((each) => reaches.some((reach) => reach.level === each)) ?? 'unknown';
    const reach = {
      level,
      requires: level === 'restricted' ? [...new Set(reaches.flatMap(({ requires }) => requires))] : [],
    };
    const severity = graded(flaw.severity, reach);
    const usual = flaw.ruleSeverity ?? flaw.severity;
    const ways = flaw.ways?.map((way) =>
      way.told
        ? { ...way, told: { ...way.told, severity: graded(way.told.severity, reachOf(way.entry, way.told.path)) } }
        : way,
    );
    return { ...flaw, reach, severity, ...(severity !== usual && { ruleSeverity: usual }), ...(ways && { ways }) };
  });
}

function severityFor(severity: Severity, { level, requires }: Reach): Severity {
  const isPrivileged = level === 'restricted' && !requires.some((name) => EVERYONES.test(name));
  return isPrivileged ? (SEVERITIES[SEVERITIES.indexOf(severity) + 1] ?? severity) : severity;
}

/** A guard protects only what comes after it, so not a flaw in middleware, nor one in the handler's lines above it. */
function reachThrough(route: RouteAccess | undefined, path: readonly Hop[]): Reach {
  if (!route || route.level === 'open' || route.level === 'unknown')
    return { level: route?.level ?? 'unknown', requires: [] };
  const { handler } = route.point;
  const lastInHandler = (hops: readonly Hop[]): number =>
    Math.max(
      0,
      ...hops.flatMap(({ file, line, note }) =>
        file === handler?.file &&
        line >= handler.line &&
        line <= handler.end_line &&
        (!note.startsWith('entry point') || note.includes(';'))
          ? line
          : [],
      ),
    );
  const leaves = lastInHandler(path);
  const needed = route.requirements.filter(({ sometimes }) => !sometimes);
  if (
    leaves === 0 ||
    leaves <
      lastInHandler([
        ...route.evidence.filter(({ note }) => !/own$|record$/.test(note)),
        ...needed.flatMap(({ evidence }) => evidence),
      ])
  )
    return { level: 'unknown', requires: [] };
  return { level: route.level, requires: needed.flatMap(({ anyOf }) => anyOf) };
}
