// What the analysis of one file saw. It is plain data, so it can be cached, and it is merged across files into verdicts.

import type { FunctionIR, Position } from '../ir/ir.js';
import { lineOf } from '../ir/position.js';
import { lastName, walkStatements } from '../ir/walk.js';
import type { BlindSpot } from '../project-map.js';
import { CAUSES, type Cause, type Confidence, type Hop, type Severity } from '../results.js';
import type { Origin } from '../rules/schema.js';
import type { StoredRead, StoredWrite } from './libraries/storage.js';
import type { Root } from './state/root.js';

export interface PathStep {
  file: string;
  at: Position;
  note: string;
}

export interface Hit {
  /** Absent for a check, which needs no input. */
  origin?: Origin;
  source?: string;
  /** The access path from the source, which tells two fields of one request apart. */
  key?: string;
  steps: PathStep[];
  /** The `entryId` of the entry point that was running. */
  entry?: string;
  /** For input, the calls that were open, outermost first, each with the name of the function that makes it. */
  calls?: { file: string; at: Position; name: string }[];
  /** The call at which the flaw lies, where the sink's function only runs text that its caller built. */
  call?: PathStep;
  /** See `outlineDigest`. */
  outline?: string;
  fromEntry: boolean;
  /** Some step, or the sink itself, was matched by name alone. Or the input was tested in a way that was not understood. */
  guessed: boolean;
  /** A sentence, less its full stop, on why the defence on the way falls short. */
  gap?: string;
  /** The levels of confidence that it loses to what may be a defence. */
  unsure?: number;
  /** For HTML: no template or tag stands around the input, so the value may be data and no page. */
  withoutMarkup?: true;
  /** For stored data: input from this source was seen to be written there. */
  written?: 'surely' | 'perhaps';
  writtenFrom?: string;
  cwe?: number;
  severity?: Severity;
  confidence?: Confidence;
}

export type Rating = Pick<Hit, 'confidence' | 'severity' | 'cwe'>;

/** What one entry point was seen to do. */
export interface Conduct {
  /** See `routeKey`. */
  route: string;
  /** Bits of `TOPIC`: of the handler's own code, and of everything that ran. */
  own: number;
  all: number;
  /** The handler's own code writes outside its branches for other methods. */
  writesOnGet: boolean;
  /** The handler only calls what another call gives it, so its guards lie out of sight. */
  handsOn: boolean;
  /** A file that is saved under the name that the client gave it. */
  upload?: PathStep[];
  /** A role or an admin flag that is stored as the client sent it. */
  privilege?: PathStep[];
}

export interface Doubt {
  cause: Cause;
  /** Completes "the value comes from …". */
  what: string;
}

/** Of two doubts about one sink, the one that tells a reviewer more. */
export function graverDoubt(left: Doubt | undefined, right: Doubt | undefined): Doubt | undefined {
  return !left || (right && CAUSES.indexOf(right.cause) < CAUSES.indexOf(left.cause)) ? right : left;
}

export function doubt(seen: Observation, cause: Cause, what: string): void {
  seen.unknown = graverDoubt(seen.unknown, { cause, what });
  seen.doubts = (seen.doubts ?? 0) + 1;
}

/** All that was seen of one category at one place. */
export interface Observation {
  file: string;
  at: Position;
  category: string;
  symbol: string;
  byName: boolean;
  /** The best of `hits`. */
  hit?: Hit;
  /** One for each entry point, chain of calls and source. */
  hits?: Record<string, Hit>;
  /** Stored fields that get here, each with the hit that it is if input is written to it. */
  reads?: Record<string, StoredRead>;
  /** Each call that was seen here took something else than the sink's kind of value, such as a stream for a path. */
  isOtherForm?: boolean;
  /** How often it was doubted, and the `callsDigest` of each chain of calls through which that happened. */
  doubts?: number;
  doubtedCalls?: Record<number, true>;
  /** Each input that was in its value when it was doubted, once for each chain of calls. */
  doubtedInputs?: Record<string, true>;
  /** Why the value could not be vouched for. */
  unknown?: Doubt;
  /** Functions whose parameters reach it. It is clear only if all their callers are known. */
  parameters: Record<string, string>;
  /** Why it was harmless, where it was. */
  harmless?: string;
}

export interface FileRecord {
  observations: Observation[];
  /** Inventory sites that were evaluated, as `file:position`. */
  visited: string[];
  /** Functions, as `file#index`, that were run to their end: on their own, as handlers, or inside their parent. */
  finished: string[];
  /** Functions that were called with values that were not followed into them. */
  cut: string[];
  /** Functions that a library was given, and may call with anything. */
  handedOver: string[];
  /** Functions that were running when the analysis stopped, and those among them where the engine had failed. */
  interrupted: string[];
  faulted: string[];
  edges: [string, string][];
  /** Functions that make a call with no known target, and the names of such calls. */
  unresolvedIn: string[];
  unresolvedNames: string[];
  /** Input that is written where other code may read it, as its file, its entry's function and its name, with NUL between. */
  sharedInput: string[];
  /** Where the user has rules: all that was called or read as a source, by the names that a rule could give it. */
  symbolsMet: string[];
  /** Whether any of its entry points was given input, or read some. */
  readsInput: boolean;
  blindSpots: BlindSpot[];
  conducts: Conduct[];
  stored: StoredWrite[];
  /** Pairs of an entry point that was run and one that would do the same, each as its `entryId`. */
  twins: [string, string][];
}

export function entryId({ file, at, note }: PathStep): string {
  return `${file}:${at} ${note}`;
}

export function addHit(seen: Observation, hit: Hit): void {
  const calls = [...(hit.calls ?? []), hit.call].map((call) => call && `${call.file}:${call.at}`);
  const way = [hit.entry, hit.source, hit.key, ...calls].join('\n');
  seen.hits ??= {};
  seen.hits[way] = betterHit(seen.hits[way], hit);
  seen.hit = betterHit(seen.hit, hit);
}

export function placeKey(file: string, at: Position, category: string): string {
  return `${file}:${at}:${category}`;
}

export function spotKey({ file, line, kind }: BlindSpot): string {
  return `${file}:${line}:${kind}`;
}

export class Recorder {
  readonly visited = new Set<string>();
  readonly finished = new Set<string>();
  readonly cut = new Set<string>();
  readonly handedOver = new Set<string>();
  private readonly interrupted = new Set<string>();
  readonly faulted = new Set<string>();
  /** Functions that ran at all. */
  readonly ran = new Set<string>();
  readonly unresolvedIn = new Set<string>();
  readonly unresolvedNames = new Set<string>();
  readonly symbolsMet = new Set<string>();
  readonly sharedInput = new Set<string>();
  readsInput = false;
  readonly conducts = new Map<string, Conduct>();
  readonly twins: [string, string][] = [];
  /** Times that input reached a sink. A call during which this grew must be followed again, for its next caller. */
  inputHits = 0;
  private readonly stored = new Map<string, StoredWrite>();
  private readonly observations = new Map<string, Observation>();
  private readonly edges = new Map<string, Set<string>>();
  private readonly blindSpots = new Map<string, BlindSpot>();

  observe(file: string, at: Position, category: string, symbol: string, byName: boolean): Observation {
    const key = placeKey(file, at, category);
    const observation = this.observations.get(key) ?? { file, at, category, symbol, byName, parameters: {} };
    this.observations.set(key, observation);
    return observation;
  }

  hit(seen: Observation, hit: Hit, { entry, alike = [] }: Pick<Root, 'entry' | 'alike'>): void {
    if (hit.calls) this.inputHits++;
    const id = entry && entryId(entry);
    addHit(seen, { ...hit, entry: id });
    for (const { entry: other } of alike) {
      const { file, at, note } = other;
      const steps = hit.steps.map((step, index) => (index === 0 && entryId(step) === id ? { file, at, note } : step));
      addHit(seen, { ...hit, steps, entry: entryId(other) });
    }
  }

  store(write: StoredWrite): void {
    const key = `${write.store} ${write.field}`;
    if (!this.stored.has(key)) this.stored.set(key, write);
  }

  twin(ran: PathStep, other: PathStep): void {
    this.twins.push([entryId(ran), entryId(other)]);
  }

  edge(caller: string, callee: string): void {
    const callees = this.edges.get(caller) ?? new Set();
    this.edges.set(caller, callees.add(callee));
  }

  /** Some of the function's calls were never made, so whatever they name has a caller that was not seen. */
  interrupt(id: string, { body }: FunctionIR): void {
    if (this.interrupted.has(id)) return;
    this.interrupted.add(id);
    walkStatements(body, {
      expr: (expr) => void (expr.kind === 'call' && this.unresolvedNames.add(lastName(expr))),
    });
  }

  /** A bound left a check or a listing undone here. */
  bound({ file, at }: { file: string; at: Position }, reason: string): void {
    this.blindSpot({ file, line: lineOf(at), kind: 'bound', reason });
  }

  blindSpot(spot: BlindSpot): void {
    this.blindSpots.set(spotKey(spot), spot);
  }

  toRecord(): FileRecord {
    return {
      observations: [...this.observations.values()],
      visited: [...this.visited],
      finished: [...this.finished],
      cut: [...this.cut],
      handedOver: [...this.handedOver],
      interrupted: [...this.interrupted],
      faulted: [...this.faulted],
      edges: [...this.edges].flatMap(([caller, callees]) =>
        [...callees].map((callee): [string, string] => [caller, callee]),
      ),
      unresolvedIn: [...this.unresolvedIn],
      unresolvedNames: [...this.unresolvedNames],
      symbolsMet: [...this.symbolsMet],
      sharedInput: [...this.sharedInput],
      readsInput: this.readsInput,
      conducts: [...this.conducts.values()],
      stored: [...this.stored.values()],
      twins: this.twins,
      blindSpots: [...this.blindSpots.values()],
    };
  }
}

/** Of two ways to one sink, the one to show: past nothing that may be a defence, from an entry point, certain, of fresh input, and short. */
export function betterHit(left: Hit | undefined, right: Hit): Hit {
  return left && rankOf(left) <= rankOf(right) ? left : right;
}

export function rankOf(hit: Hit): number {
  return (
    (hit.fromEntry ? 0 : 4000) +
    (hit.guessed ? 2000 : 0) +
    (hit.unsure ?? 0) * 2500 +
    (hit.origin === 'stored' ? { surely: 1000, perhaps: 4500, unseen: 5000 }[hit.written ?? 'unseen'] : 0) +
    (hit.confidence === 'low' ? 500 : 0) +
    hit.steps.length
  );
}

export function hopsOf({ steps }: Pick<Hit, 'steps'>): Hop[] {
  const hops: Hop[] = [];
  for (const { file, at, note } of steps) {
    const last = hops.at(-1);
    if (last?.file !== file || last.line !== lineOf(at)) hops.push({ file, line: lineOf(at), note });
    else if (!last.note.includes(note)) last.note += `; ${note}`;
  }
  return hops;
}
