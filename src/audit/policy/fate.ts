// What became of an earlier finding that is no longer reported. `fixed` is a claim, so it needs its proof.

import { handoverNamed } from '../../code/names/handovers.js';
import { extensionOf } from '../../code/names/path-parts.js';
import { isRecordWrite, isSharedWriteOf } from '../../code/names/shared-writes.js';
import { mayBeSource } from '../../code/names/source-kinds.js';
import type { BlindSpot, CoverageReport } from '../../code/project-map.js';
import { loadRules } from '../../code/rules/load.js';
import { groupBy, sumOf } from '../../core/lists.js';
import { withoutSpacing } from '../../core/quotes.js';
import { redactText } from '../../core/redact.js';
import { linesQuotedAs } from '../quotes.js';
import type { Fate, KnownFinding, UnprovenFinding } from '../report/comparison.js';
import type { Review } from '../report/review.js';
import { placeOf } from '../report/wording.js';
import type { Edits } from './edits.js';
import { handedOnJudge } from './handed-on.js';
import type { ChangedFiles, KnownSink, LinesOf, Side } from './known.js';
import { homeOf, type Matching } from './matching.js';
import { isExcluded, isLink, type Skip, skipFinder, wasNotRead } from './out-of-sight.js';
import { reroutedJudge } from './rerouted.js';
import { sinklessJudge } from './sinkless.js';

export interface LaterSide extends Side {
  coverage: Pick<CoverageReport, 'skipped' | 'blind_spots'>;
  /** Places that the later audit did not read, and to which the change may have moved code. */
  hidden: readonly Skip[];
  review?: Pick<Review, 'items'>;
  isMapOnly?: boolean;
  /** Where both trees are at hand. */
  edits?: Edits;
  changedFiles?: ChangedFiles;
  /** By finding, for each secret whose value a baseline's commit gave. */
  secretDoubts?: ReadonlyMap<string, string | undefined>;
}

export interface Fates {
  fixed: KnownFinding[];
  unproven: UnprovenFinding[];
}

export function fatesOf(matching: Matching, earlier: Side, later: LaterSide, linesOf: LinesOf): Fates {
  const judge = new FateJudge(matching, earlier, later, linesOf);
  const fates: Fates = { fixed: [], unproven: [] };
  for (const finding of matching.unmatched) {
    const fate = judge.fateOf(finding);
    const { paths: _paths, through: _through, sink_id: _sink, ...own } = finding;
    // The version that wrote the earlier report may have masked less.
    const listed = { ...own, quote: redactText(own.quote) };
    if (fate) fates.unproven.push({ ...listed, ...fate });
    else fates.fixed.push(listed);
  }
  return fates;
}

const undecided = (reason: string): Fate => ({ status: 'undecided', reason });
const notSought = (reason: string): Fate => ({ status: 'not_sought', reason });
const statusOf = (skip: Skip): Fate['status'] => (isExcluded(skip) ? 'excluded' : 'skipped');
const having = (verdict: KnownSink['verdict'], sinks: readonly KnownSink[]): KnownSink[] =>
  sinks.filter((sink) => sink.verdict === verdict);
const doubts = (sinks: readonly KnownSink[]): number => sumOf(sinks, (each) => each.undecided_paths ?? 0);

/** Of one function's sinks, one that more calls or doubtful values get to than before. */
function busierOf(before: readonly KnownSink[], after: readonly KnownSink[]): KnownSink | undefined {
  const [earlier, later] = [having('undecided', before), having('undecided', after)];
  if (doubts(after) > doubts(before)) return after.find((sink) => sink.undecided_paths);
  const wasCleared = having('cleared', after).length < having('cleared', before).length;
  if (wasCleared && later.length > earlier.length) return later.at(-1);
  // An older report has no count of ways.
  return later.find(({ ways_in: ways = 0 }, turn) => ways > (earlier[turn]?.ways_in ?? ways));
}

class FateJudge {
  private readonly skipOf: ReturnType<typeof skipFinder>;
  private readonly spots: Map<string, BlindSpot[]>;
  private readonly earlierSinks: Map<string, KnownSink>;
  private readonly homeOf: (sink: KnownSink) => string;
  private readonly before: Map<string, KnownSink[]>;
  private readonly after: Map<string, KnownSink[]>;
  private readonly sinkLines: Set<string>;
  /** By rule. */
  private readonly added: Map<string, KnownFinding[]>;
  /** By category: an undecided sink that the change added. It may be one that seems gone, in a new place. */
  private readonly arrivals = new Map<string, KnownSink>();
  /** By category: an earlier sink that more calls or doubtful values now get to. One may be the input of a flaw that seems gone. */
  private readonly busier = new Map<string, KnownSink>();
  /** The hidden places that held none of the earlier sinks and findings. The others were only taken out of sight. */
  private readonly newPlaces: Skip[];
  /** With one tree alone, nothing shows what a place that was always excluded has gained. */
  private readonly oldPlaces: Skip[];
  /** By file: the calls with no model. */
  private readonly callsBefore: Map<string, string[]>;
  private readonly callsAfter: Map<string, string[]>;
  private readonly doubtWithoutSink: ReturnType<typeof sinklessJudge>;
  private readonly rerouted: ReturnType<typeof reroutedJudge>;
  private readonly handedOn: ReturnType<typeof handedOnJudge>;

  constructor(
    { matches }: Matching,
    private readonly earlier: Side,
    private readonly later: LaterSide,
    private readonly linesOf: LinesOf,
  ) {
    this.skipOf = skipFinder(later.coverage.skipped);
    const hidingPlaceOf = skipFinder(later.hidden);
    const old = new Set([...earlier.sinks, ...earlier.findings].map(({ file }) => hidingPlaceOf(file)));
    this.newPlaces = later.hidden.filter((skip) => !old.has(skip));
    this.oldPlaces = later.edits ? [] : later.coverage.skipped.filter(isExcluded);
    this.callsBefore = new Map(Object.entries(earlier.unmodelled ?? {}));
    this.callsAfter = new Map(Object.entries(later.unmodelled ?? {}));
    this.spots = groupBy(later.coverage.blind_spots, ({ file }) => file);
    this.earlierSinks = new Map(earlier.sinks.map((sink) => [sink.id, sink]));
    this.homeOf = earlier.scope && later.scope ? homeOf : (sink) => homeOf({ ...sink, function: '' });
    this.before = groupBy(earlier.sinks, this.homeOf);
    this.after = groupBy(later.sinks, this.homeOf);
    this.sinkLines = new Set(later.sinks.map(placeOf));
    this.added = groupBy(
      later.findings.filter(({ id }) => matches.get(id)?.isNew),
      ({ rule }) => rule,
    );
    this.doubtWithoutSink = sinklessJudge(earlier, later, this.added, linesOf);
    this.rerouted = reroutedJudge(matches, earlier, later, this.homeOf);
    this.handedOn = handedOnJudge(earlier, later);
    for (const [home, sinks] of this.after) {
      const before = this.before.get(home) ?? [];
      const arrival = having('undecided', sinks)[having('undecided', before).length];
      if (arrival && sinks.length > before.length) this.arrivals.set(arrival.category, arrival);
      const busier = before.length > 0 ? busierOf(before, sinks) : undefined;
      if (busier) this.busier.set(busier.category, busier);
    }
  }

  /** Nothing if it is fixed. */
  fateOf(finding: KnownFinding): Fate | undefined {
    const sink = this.earlierSinks.get(finding.sink_id ?? '');
    return (
      this.unseen(finding) ??
      this.unsought(finding) ??
      this.rerouted(finding) ??
      (sink
        ? (this.bySink(finding, sink) ??
          this.readdressed(finding, sink) ??
          this.diverted(sink) ??
          this.unvouched(finding, sink))
        : this.withoutSink(finding)) ??
      this.untaught(finding)
    );
  }

  private unseen({ file: own, through = [] }: KnownFinding): Fate | undefined {
    const onlyFile = this.later.scope?.file;
    for (const file of [own, ...through]) {
      if (onlyFile !== undefined && file !== onlyFile) return notSought(`only ${onlyFile} was audited`);
      const skip = this.skipOf(file);
      // Source in another language is listed as skipped, and is still searched for secrets.
      if (skip && !(this.linesOf(file) && skip.reason.startsWith('unsupported')))
        return { status: statusOf(skip), reason: `${skip.path}: ${skip.reason}` };
      const spot = this.spots.get(file)?.find((each) => wasNotRead(each) && each.line !== undefined);
      if (spot) return undecided(`${placeOf(spot)}: ${spot.reason}`);
    }
    return undefined;
  }

  private unsought({ origin = 'engine', file }: KnownFinding): Fate | undefined {
    const { scope, review, isMapOnly } = this.later;
    if (isMapOnly) return notSought('the later run made only a map');
    if (origin === 'model') {
      const wasRead = review?.items.some(
        ({ status, slice }) => status === 'reviewed' && slice.some((range) => range.file === file),
      );
      return wasRead ? undefined : notSought('no model reviewed its file');
    }
    if (origin !== 'engine')
      return scope?.scanners.includes(origin) ? undefined : notSought(`${origin} gave no complete results`);
    const before = this.earlier.scope;
    if (!scope) return undefined;
    if (!before)
      return scope.rules === loadRules([]).digest
        ? undefined
        : notSought('the earlier report does not say which rules it had');
    if (before.threat_model !== scope.threat_model) return notSought('the threat model is another');
    return before.rules === scope.rules ? undefined : notSought("the project's own rules are others");
  }

  /** The rules that found it must still be there, and still describe the code. */
  private untaught({ sink_id: sinkId = '', rests_on: restsOn }: KnownFinding): Fate | undefined {
    const [before, after] = [this.earlier.taught, this.later.taught];
    if (restsOn && (before?.uncommitted.some((rule) => !after?.uncommitted.includes(rule)) ?? true))
      return notSought('a taught rule that the earlier audit had is gone or changed');
    const called = before?.sinks.find(({ ids }) => ids.includes(sinkId));
    if (!called) return undefined;
    const now = after?.sinks.find(({ name }) => name === called.name);
    const lead = `a rule makes ${called.name} a sink, and`;
    if (now?.digest !== called.digest)
      return undecided(`${lead} that function or a value that it reads has changed, so the flaw may now lie inside it`);
    const others = new Set(called.wider_calls.flatMap(({ id, digest }) => (id === sinkId ? [] : digest)));
    const wider = now.wider_calls.find(({ digest }) => !others.has(digest));
    const call = wider && this.later.sinks.find(({ id }) => id === wider.id);
    return call && undecided(`${lead} says nothing of another argument, in which ${placeOf(call)} may pass the input`);
  }

  private bySink(finding: KnownFinding, sink: KnownSink): Fate | undefined {
    const before = this.before.get(this.homeOf(sink)) ?? [];
    const after = this.after.get(this.homeOf(sink)) ?? [];
    const isAtSink = sink.file === finding.file && sink.line === finding.line;
    // With as many sinks as before, each is taken to have kept its turn. Otherwise only the counts can be compared.
    const same = before.length === after.length ? after[before.indexOf(sink)] : undefined;
    const doubt = same?.verdict === 'undecided' ? same : having('undecided', after)[having('undecided', before).length];
    if (doubt) return undecided(`its sink at ${placeOf(doubt)} is now undecided: ${doubt.reason}`);

    const reached = having('reached', after);
    if (same?.verdict === 'reached' || reached.length >= having('reached', before).length) {
      const place = placeOf(same ?? reached[0] ?? sink);
      if (isAtSink) return { status: 'still_reached', reason: `its sink at ${place} is still reached` };
      // Other callers of the helper keep its sink reached. This call is mended if it left no doubt there.
      if (doubts(after) > doubts(before)) return undecided(`a value that is not known to be safe now gets to ${place}`);
      return this.replaced(finding) ?? this.hiddenCall(finding) ?? this.swapped(finding) ?? this.leftShared(finding);
    }
    // A harmless call may be left where the sink was, while the input goes to a new one.
    if (after.length >= before.length) return this.swapped(finding);
    const arrival = this.arrivals.get(sink.category);
    if (arrival) return undecided(`its sink may have moved to ${placeOf(arrival)}, which is undecided`);
    const standing = linesQuotedAs(finding.quote, this.linesOf(finding.file) ?? []);
    const isUnlisted = isAtSink && standing.some((line) => !this.sinkLines.has(placeOf({ file: sink.file, line })));
    if (isUnlisted) return undecided('its line is unchanged, and is no longer known as a sink');
    return this.obscured(sink) ?? this.movedAway(sink) ?? this.swapped(finding) ?? this.leftShared(finding);
  }

  private withoutSink(finding: KnownFinding): Fate | undefined {
    const doubt = this.doubtWithoutSink(finding);
    const elsewhere = this.replaced(finding) ?? this.readdressed(finding) ?? this.movedAway(finding);
    if (elsewhere) return elsewhere;
    if (doubt) return undecided(doubt);
    // A route that is gone may now be registered by a call that the engine does not know.
    const isUnrouted = finding.paths?.some(({ entry }) => entry && !this.later.entries.has(entry));
    return isUnrouted ? this.swapped(finding) : undefined;
  }

  private movedAway({ file }: { file: string }): Fate | undefined {
    const mayHold = (skip: Skip): boolean =>
      isLink(skip) ||
      skip.path.endsWith('/') ||
      extensionOf(skip.path) === extensionOf(file) ||
      skip.reason.startsWith(file) ||
      // It may have been ported to a language that is not read.
      mayBeSource(skip.path);
    const place = this.newPlaces.find(mayHold) ?? (this.linesOf(file) ? undefined : this.oldPlaces.find(mayHold));
    return place && { status: statusOf(place), reason: `it may have moved to ${place.path}: ${place.reason}` };
  }

  private replaced({ rule, file, function: name }: KnownFinding): Fate | undefined {
    const other = this.added.get(rule)?.find((each) => each.file === file && name && each.function === name);
    return other && { status: 'still_reached', reason: `its function still has this flaw, at ${placeOf(other)}` };
  }

  /** Under another route a flaw is new, and that does not mend the old one. */
  private readdressed(finding: KnownFinding, sink?: KnownSink): Fate | undefined {
    const isCleared = sink && this.after.get(this.homeOf(sink))?.every(({ verdict }) => verdict === 'cleared');
    if (isCleared) return undefined;
    // Different texts may share an outline, so that counts only within a file.
    const marksOf = ({ file, quote, paths = [] }: KnownFinding): string[] => [
      withoutSpacing(quote),
      ...paths.flatMap(({ sink: called, outline, part }) => (outline ? [file, called, outline, part].join('\0') : [])),
    ];
    const marks = new Set(marksOf(finding));
    const added = this.added.get(finding.rule) ?? [];
    const other = added.find((each) => marksOf(each).some((mark) => marks.has(mark)));
    if (other) return { status: 'still_reached', reason: `the same flaw is reported at ${placeOf(other)}` };
    // The same input may now take another way to another sink.
    const sharesInput = ({ paths = [], file }: KnownFinding): boolean =>
      paths.some(({ source, part, sink: called }) =>
        finding.paths?.some(
          (old) =>
            (source && source === old.source && (!part || part === old.part)) ||
            (called && called === old.sink && file === finding.file),
        ),
      );
    const heir = added.find(sharesInput);
    return heir && undecided(`it may have become the new finding at ${placeOf(heir)}`);
  }

  private diverted({ category }: KnownSink): Fate | undefined {
    const other = this.busier.get(category);
    return other && undecided(`its input may now get to ${placeOf(other)}, where it is not known to be safe`);
  }

  /** A sink that still gets the input, now defended, is proof enough. */
  private unvouched(finding: KnownFinding, sink: KnownSink): Fate | undefined {
    const before = this.before.get(this.homeOf(sink)) ?? [];
    const after = this.after.get(this.homeOf(sink)) ?? [];
    const same = before.length === after.length ? after[before.indexOf(sink)] : undefined;
    const isCleared = same?.verdict === 'cleared';
    // A reply counts as defended once a template or another call has taken its input over.
    const isReply = sink.category === 'html' || sink.category === 'redirect';
    if (isCleared && !isReply && same.reason?.startsWith('sanitised')) return undefined;
    return this.handedOn(finding, sink.category, isCleared && sink.category === 'sql');
  }

  /** A call that is no longer resolved may still be the sink. */
  private obscured({ file, function: name }: KnownSink): Fate | undefined {
    const doubtsIn = ({ sinks }: Side): KnownSink[] =>
      having('undecided', sinks).filter((sink) => sink.file === file && sink.function === name);
    const doubt = doubtsIn(this.later)[doubtsIn(this.earlier).length];
    if (doubt) return undecided(`its sink may have given way to ${placeOf(doubt)}, which is undecided`);
    const spot = this.spots.get(file)?.find(({ kind }) => kind === 'dynamic_call');
    return spot && undecided(`its sink may have given way to ${placeOf(spot)}, which is a blind spot`);
  }

  /** A call that the change added to a file on its path may do what the sink did, if no rule says what it does. */
  private swapped(finding: KnownFinding): Fate | undefined {
    const { file: own, through = [] } = finding;
    const [before, after] = [this.callsBefore, this.callsAfter];
    const path = [own, ...through];
    const isRenamed = path.some((file) => !this.linesOf(file));
    const files = new Set([...path, ...(isRenamed ? [...after.keys()].filter((file) => !before.has(file)) : [])]);
    const old = groupBy(
      [...files].flatMap((file) => before.get(file) ?? []),
      (name) => name,
    );
    for (const file of files) {
      const name = this.callsThatMayReplace(finding, file).find((each) => old.get(each)?.pop() === undefined);
      if (name) return undecided(`its sink may have given way to ${redactText(name)} in ${file}, which has no model`);
    }
    return undefined;
  }

  /** Where a sink is gone, even an old write of its input may now feed the code that took over its work. */
  private leftShared(finding: KnownFinding): Fate | undefined {
    const { file: own, through = [], paths = [] } = finding;
    const inputs = paths.flatMap(({ part, source }) => part ?? source ?? []);
    for (const file of [own, ...through]) {
      const write = this.callsThatMayReplace(finding, file).find((name) =>
        inputs.some((input) => isSharedWriteOf(name, input)),
      );
      if (write) return undecided(`its sink is gone, and ${file} has ${write}, which other code may read`);
    }
    return undefined;
  }

  /** To save its input in a record is what a mended query is meant to do. */
  private callsThatMayReplace({ sink_id: sinkId = '' }: KnownFinding, file: string): string[] {
    const category = this.earlierSinks.get(sinkId)?.category;
    const isQuery = category === 'sql' || category === 'nosql';
    return (this.callsAfter.get(file) ?? []).filter(
      (name) => !handoverNamed(name) && !(isQuery && isRecordWrite(name)),
    );
  }

  private hiddenCall({ file }: KnownFinding): Fate | undefined {
    const spot = this.spots.get(file)?.find(({ kind }) => kind === 'dynamic_call' || kind === 'bound');
    return spot && undecided(`its sink is still reached, and ${placeOf(spot)} is a blind spot`);
  }
}
