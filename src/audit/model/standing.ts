// What becomes of each entry. It depends on what was said and not on who was first, so equal answers give equal reports.
import type { EntryPoint, ProjectMap, Sink } from '../../code/project-map.js';
import { compareText } from '../../core/hash.js';
import { groupBy } from '../../core/lists.js';
import type { Claim, Finding } from '../finding.js';
import { placeOf } from '../report/wording.js';
import { familyOf } from '../scanners/merge.js';
import { entryKey } from '../taught/second-pass.js';
import { asItStands, editUnder } from './after-edits.js';
import { type Course, courseOf, liesOn, repeats, upTo } from './checks/duplicates.js';
import type { Engine } from './engine-state.js';
import type { Entry, EntryOf, Ledger } from './ledger.js';

export type Fate =
  | { status: 'kept' }
  | { status: 'rejected'; reason: string }
  /** `into` is an entry's id, or a finding's. It is absent where the map already had it. */
  | { status: 'merged'; reason: string; into?: string };

export class Standing {
  /** In the queue's order. */
  readonly entries: Entry[];
  /** By the id of a finding of low confidence, or of its entry: the repeat whose every link was checked. */
  readonly confirmations = new Map<string, EntryOf<'finding'>>();
  private readonly fates = new Map<string, Fate>();

  constructor(
    private readonly ledger: Ledger,
    engine: Engine,
  ) {
    const { outcome, near, changed, isLater } = engine;
    const ranks = new Map([...ledger.items.keys()].map((id, rank) => [id, rank]));
    const rankOf = ({ item }: Entry): number => ranks.get(item) ?? ranks.size;
    this.entries = [...ledger.entries.values()].sort((left, right) => rankOf(left) - rankOf(right));
    const firsts = new Map<string, Entry | undefined>(keysOf(outcome.map).map((key) => [key, undefined]));
    const sinks = new Map(outcome.verdicts.map((sink) => [sink.id, sink]));
    for (const entry of this.entries) {
      const verdict = ledger.verdicts.get(entry.id);
      const key = keyOf(entry);
      const edited = isLater && editUnder(entry, engine);
      const decided = entry.type === 'safe_sink' && sinks.get(entry.sinkId)?.verdict;
      if (entry.type === 'refused') this.fates.set(entry.id, { status: 'rejected', reason: entry.reason });
      else if (verdict?.upheld === false) this.fates.set(entry.id, refuted(verdict.reason));
      else if (edited)
        this.fates.set(entry.id, { status: 'rejected', reason: `since it was claimed, ${edited} has changed` });
      else if (decided && decided !== 'undecided')
        this.fates.set(entry.id, { status: 'rejected', reason: `that sink is now ${decided}` });
      else if (key && firsts.has(key)) this.mergeRepeat(entry, firsts.get(key));
      else if (key) firsts.set(key, entry);
    }
    const registered = new Map(outcome.map.entry_points.map((entry) => [placeOf(entry), entry]));
    const placed = (claim: Claim): Claim =>
      isLater && changed.size > 0 ? asItStands(claim, near.source.snapshot) : claim;
    this.mergeFindings(outcome.findings, (claim) => courseOf(placed(claim), near, registered));
  }

  fateOf({ id }: Pick<Entry, 'id'>): Fate {
    return this.fates.get(id) ?? { status: 'kept' };
  }

  kept<Type extends Entry['type']>(type: Type): EntryOf<Type>[] {
    return this.entries.filter((entry): entry is EntryOf<Type> => entry.type === type && !this.fates.has(entry.id));
  }

  /** The findings, confirmations and disputes that no verifier has judged, by place. */
  unverified(): EntryOf<'finding' | 'dispute'>[] {
    return [...this.kept('finding'), ...this.confirmations.values(), ...this.kept('dispute')]
      .filter(({ id }) => !this.ledger.verdicts.has(id))
      .sort((left, right) => compareText(left.file ?? '', right.file ?? '') || (left.line ?? 0) - (right.line ?? 0));
  }

  /** With no `first`, the engine had it. */
  private mergeRepeat({ id }: Entry, first: Entry | undefined): void {
    const reason = first ? `it was already claimed by ${first.reviewer}` : 'the map already has it';
    this.fates.set(id, { status: 'merged', into: first?.id, reason });
  }

  private mergeFinding(entry: EntryOf<'finding'>, into: string, known: Claim): void {
    const name = `${this.ledger.entries.has(into) ? `"${known.title}"` : into} at ${placeOf(known)}`;
    const confirms = known.confidence === 'low' && entry.claim.confidence !== 'low' && !this.confirmations.has(into);
    if (confirms) this.confirmations.set(into, entry);
    const reason = `it says the same as ${name}${confirms ? ', and confirms it' : ''}`;
    this.fates.set(entry.id, { status: 'merged', into, reason });
  }

  private mergeFindings(findings: readonly Finding[], courseFor: (claim: Omit<Finding, 'id'>) => Course): void {
    const { verdicts } = this.ledger;
    const claimed = this.entries.flatMap((entry) =>
      entry.type === 'finding' ? { entry, course: courseFor(entry.claim) } : [],
    );
    const byFamily = groupBy(findings, ({ cwe }) => familyOf(cwe));
    const reach = (course: Course): number => new Set(upTo(course, course.place).homes).size;
    for (const [family, group] of groupBy(claimed, ({ course }) => course.family)) {
      const known = (byFamily.get(family) ?? []).map((finding) => ({ finding, course: courseFor(finding) }));
      const fallen = group.filter(({ entry }) => this.fates.has(entry.id));
      const standing: typeof claimed = [];
      // The longest path goes first. A claim that names only a shared helper must not swallow those of its callers.
      const open = group
        .filter((each) => !fallen.includes(each))
        .sort(
          (left, right) =>
            reach(right.course) - reach(left.course) ||
            Number(verdicts.has(right.entry.id)) - Number(verdicts.has(left.entry.id)),
        );
      for (const { entry, course } of open) {
        const repeated = known.filter((other) => repeats(course, other.course, false));
        const engine = (repeated.find((other) => other.course.place === course.place) ?? repeated[0])?.finding;
        const first = standing.find((other) =>
          repeats(course, other.course, other.entry.answer === entry.answer),
        )?.entry;
        const twin = fallen.find(
          (other) =>
            other.course.place === course.place && liesOn(course, other.course) && liesOn(other.course, course),
        );
        const fallenTwin = verdicts.has(entry.id) ? undefined : twin;
        // What a verifier has refuted confirms nothing, however often it is said.
        if (fallenTwin && (engine ?? first?.claim)?.confidence === 'low')
          this.fates.set(entry.id, this.fateOf(fallenTwin.entry));
        else if (engine) this.mergeFinding(entry, engine.id, engine);
        else if (first) this.mergeFinding(entry, first.id, first.claim);
        else if (fallenTwin) this.fates.set(entry.id, this.fateOf(fallenTwin.entry));
        else standing.push({ entry, course });
      }
    }
  }
}

function refuted(reason: string): Fate {
  return { status: 'rejected', reason: `the verifier refuted it: ${reason}` };
}

const entryPointKey = (entry: EntryPoint): string => `entry ${entryKey(entry)}`;
const sinkKey = (sink: Sink): string => `sink ${placeOf(sink)} ${sink.category}`;

function keysOf(map: ProjectMap): string[] {
  return [...map.entry_points.map(entryPointKey), ...map.sink_inventory.map(sinkKey)];
}

/** The same for two entries that say the same. Findings need more than a key. */
function keyOf(entry: Entry): string | undefined {
  switch (entry.type) {
    case 'dispute':
      return `dispute ${entry.findingId}`;
    case 'safe_sink':
      return `safe ${entry.sinkId}`;
    case 'entry_point':
      return entryPointKey(entry.entry);
    case 'sink':
      return sinkKey(entry.sink);
    case 'rule':
      return `rule ${JSON.stringify(entry.rule)}`;
    default:
      return undefined;
  }
}
