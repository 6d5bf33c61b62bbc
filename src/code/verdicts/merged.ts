// The records of all files, put together.

import type { StoredWrite } from '../flow/libraries/storage.js';
import type { Conduct } from '../flow/recorder.js';
import { addHit, type FileRecord, graverDoubt, type Observation, placeKey, spotKey } from '../flow/recorder.js';
import type { LoadedFile } from '../index/program.js';
import type { BlindSpot } from '../project-map.js';

export class MergedRecords {
  readonly observations = new Map<string, Observation>();
  readonly visited = new Set<string>();
  readonly finished = new Set<string>();
  readonly cut = new Set<string>();
  readonly handedOver = new Set<string>();
  readonly interrupted = new Set<string>();
  readonly faulted = new Set<string>();
  readonly unresolvedIn = new Set<string>();
  readonly symbolsMet = new Set<string>();
  readonly sharedInput = new Set<string>();
  /** As `language name`. A template may call the code of any language, and has `*` for its own. */
  private readonly unresolvedNames = new Set<string>();
  /** The languages in which some entry point got input. */
  readonly readingInput = new Set<string>();
  readonly callees = new Map<string, Set<string>>();
  readonly callers = new Map<string, Set<string>>();
  /** For each entry point that was run, those that would do the same. */
  readonly twins = new Map<string, Set<string>>();
  readonly conducts = new Map<string, Conduct>();
  readonly stored: StoredWrite[] = [];
  readonly blindSpots = new Map<string, BlindSpot>();

  /** Whether a call of this name, which might mean a function of the file, has no known target. */
  hasUnresolvedCall(name: string, { languageName }: LoadedFile): boolean {
    return this.unresolvedNames.has(`${languageName} ${name}`) || this.unresolvedNames.has(`* ${name}`);
  }

  add(record: FileRecord, { languageName, facts }: LoadedFile): void {
    for (const name of record.unresolvedNames)
      this.unresolvedNames.add(`${facts.template ? '*' : languageName} ${name}`);
    if (record.readsInput) this.readingInput.add(languageName);
    for (const set of [
      'visited',
      'finished',
      'cut',
      'handedOver',
      'interrupted',
      'faulted',
      'unresolvedIn',
      'symbolsMet',
      'sharedInput',
    ] as const) {
      for (const item of record[set]) this[set].add(item);
    }
    for (const [caller, callee] of record.edges) {
      this.callees.set(caller, (this.callees.get(caller) ?? new Set()).add(callee));
      this.callers.set(callee, (this.callers.get(callee) ?? new Set()).add(caller));
    }
    for (const [ran, twin] of record.twins) this.twins.set(ran, (this.twins.get(ran) ?? new Set()).add(twin));
    for (const conduct of record.conducts) this.conducts.set(conduct.route, conduct);
    this.stored.push(...record.stored);
    for (const spot of record.blindSpots) this.blindSpots.set(spotKey(spot), spot);
    for (const seen of record.observations) {
      const key = placeKey(seen.file, seen.at, seen.category);
      const known = this.observations.get(key);
      if (!known) {
        this.observations.set(key, {
          ...seen,
          parameters: { ...seen.parameters },
          hits: { ...seen.hits },
          reads: { ...seen.reads },
          doubtedCalls: { ...seen.doubtedCalls },
          doubtedInputs: { ...seen.doubtedInputs },
        });
        continue;
      }
      for (const hit of Object.values(seen.hits ?? {})) addHit(known, hit);
      known.doubtedCalls = Object.assign(known.doubtedCalls ?? {}, seen.doubtedCalls);
      Object.assign(known.doubtedInputs ?? {}, seen.doubtedInputs);
      Object.assign(known.reads ?? {}, seen.reads);
      known.isOtherForm &&= seen.isOtherForm;
      known.unknown = graverDoubt(known.unknown, seen.unknown);
      if (!known.harmless?.startsWith('sanitised')) known.harmless = seen.harmless ?? known.harmless;
      if (known.byName && !seen.byName) Object.assign(known, { byName: false, symbol: seen.symbol });
      Object.assign(known.parameters, seen.parameters);
    }
  }
}
