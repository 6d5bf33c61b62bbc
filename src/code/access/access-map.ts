// Who may call each entry point. docs/access.md explains the levels.
import { groupBy } from '../../core/lists.js';
import { Recorder } from '../flow/recorder.js';
import type { Machine } from '../flow/state/machine.js';
import type { LanguageName } from '../names/file-kinds.js';
import type { RuleSource } from '../rules/rule-set.js';
import type { FoundEntry, StartUp } from '../wiring/start-up.js';
import { judge } from './judge.js';
import type { Layer } from './layers.js';
import type { Access } from './result.js';
import { isAdrift } from './schemes/mounts.js';
import { planOf } from './schemes/schemes.js';
import { unattachedGuard } from './unattached.js';
import { unenteredGuard } from './unentered.js';
import { World } from './world.js';

/** One for each entry point, in their order. */
export function accessMap(
  { machine, entries, calls }: StartUp & { machine: Machine },
  rulesOf: (language: LanguageName) => RuleSource[],
): Access[] {
  const { files } = machine.program;
  const found = new Map<FoundEntry, Access>();
  const unknown = (entry: FoundEntry, note: string): Access => ({
    level: 'unknown',
    requirements: found.get(entry)?.requirements ?? [],
    checks: found.get(entry)?.checks,
    evidence: [{ file: entry.point.file, line: entry.point.line, note }],
  });
  const homeOf = ({ point }: FoundEntry) => files.get(point.handler?.file ?? point.file);
  const requests = entries.filter(({ point }) => !NO_REQUEST.has(point.type));
  machine.recorder = new Recorder();
  for (const [language, group] of groupBy(requests, (entry) => homeOf(entry)?.language)) {
    const home = homeOf(group[0]);
    if (!language || !home) continue;
    machine.program.language = language;
    machine.heap.isolate(() => {
      const world = new World(machine, home, calls, rulesOf(home.languageName), group);
      const layers: Layer[] = [];
      for (const entry of group) {
        const stop = machine.bounded(1, () => {
          const plan = planOf(world, entry);
          layers.push(...plan.layers);
          found.set(entry, judge(world, entry.point, plan));
        });
        if (stop) found.set(entry, unknown(entry, `following it stopped at ${stop.at}`));
        else if (GUESSED.has(entry.point.framework) && found.get(entry)?.level === 'open')
          found.set(entry, unknown(entry, 'its framework is not known, and may guard it'));
        else if (found.get(entry)?.level === 'open' && isAdrift(world, entry))
          found.set(entry, unknown(entry, 'its router was not seen to be mounted, and may be guarded where it is'));
      }
      // Where most routes show no guard, one that was not placed may be the project's main one.
      const bare = group.filter((entry) => found.get(entry)?.level === 'open' && !found.get(entry)?.declaredPublic);
      const guard =
        bare.length * 2 > group.length ? (unattachedGuard(world, layers) ?? unenteredGuard(world)) : undefined;
      if (!guard) return;
      for (const entry of bare) {
        const { checks = [], evidence, ...access } = unknown(entry, 'that guard may stand before it');
        const doubted = [...checks, { kind: 'question' as const, evidence: [guard] }];
        found.set(entry, { ...access, checks: doubted, evidence: [guard, ...evidence] });
      }
    });
  }
  // A socket's events and a service's calls are mostly guarded where the connection is made, which is not followed.
  const hasGuards = [...found.values()].some(({ level }) => level === 'signed_in' || level === 'restricted');
  for (const [entry, { level }] of found)
    if (hasGuards && level === 'open' && /^(?:websocket|rpc)$/.test(entry.point.type) && !entry.placed?.routers.length)
      found.set(entry, unknown(entry, 'it has no guard of its own, and its connection may have one'));
  return entries.map(
    (entry) =>
      found.get(entry) ??
      unknown(
        entry,
        NO_REQUEST.has(entry.point.type) ? 'it answers no request, so its host decides' : 'its handler was not found',
      ),
  );
}

const NO_REQUEST = new Set(['cli', 'cron', 'queue', 'mcp_tool']);
const GUESSED = new Set(['unknown', 'front controller']);
