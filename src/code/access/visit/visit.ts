// One caller's request to one route, followed through the code. Paths split at each test that the caller does not
// decide, and meet again after it.

import type { Closure, Shape } from '../../flow/values/values.js';
import type { Expr, Parameter } from '../../ir/ir.js';
import { lineOf } from '../../ir/position.js';
import type { EntryPoint } from '../../project-map.js';
import type { Hop } from '../../results.js';
import type { AskedPath } from '../asked-path.js';
import { MAX_VISIT_STEPS } from '../limits.js';
import type { Check } from '../result.js';
import { NO_SCOPES, type Scopes, scopesOfBoth } from '../switched-checks.js';
import type { World } from '../world.js';
import type { Call } from './calls.js';
import { Store } from './store.js';
import {
  ANYTHING,
  because,
  bothTests,
  isAboutCaller,
  isCallers,
  isSent,
  join,
  NO_TESTS,
  type Spot,
  type Term,
  type Test,
  type Variables,
} from './terms.js';

export interface Caller {
  /** A member is signed in, and has only the roles and permissions in `granted`. A stranger knows no secret. */
  isMember: boolean;
  granted: ReadonlySet<string>;
  /** Sends whichever cookies, headers and parameters help. */
  forges: boolean;
  /** Every guess of the map turns out wrong, in this caller's favour. */
  isLucky?: boolean;
  /** Fails the comparison with a record's owner that stands here. Every record that it asks for is there. */
  failsAt?: Spot;
}

/** Settings that are off by default. All visits to one route share this. */
export interface Switches {
  areOff: boolean;
  /** Where the first of them was read. */
  read?: Spot;
}

/** A place where the caller is turned away. */
export interface Refusal extends Spot {
  tests: readonly Test[];
  /** It answers 401 or 403, or says as much. */
  isExplicit: boolean;
}

export interface State {
  store: Store;
  /** On every path here, the answer is an error. Empty where none of them is a refusal. */
  halt: Refusal[] | undefined;
  /** On every path here, the framework has been told to go no further. */
  isAborted: boolean;
  /** On some path here, the handler has had an effect. */
  acted: Spot | undefined;
  /** On some path, input has been put to use since the last test of the caller. */
  worked: boolean;
  /** The last `return` that a test of the caller chose. */
  left: Refusal | undefined;
  scopes: Scopes;
}

export interface Exit extends Spot {
  state: State;
  value: Term;
  tests: readonly Test[];
  /** A promise fails, which throws only where it is awaited. */
  isRejection?: true;
}

export interface Frame {
  closure: Closure;
  variables: Variables;
  caller: Frame | undefined;
  depth: number;
  line: number;
  /** What the current line depends on, within this function. */
  tests: readonly Test[];
  /** The nearest branch turns on something of which nothing is known. */
  isBlind?: boolean;
  exits: Exit[];
  jumps: { label: string | undefined; isLoop: boolean; breaks: State[]; continues: State[] }[];
}

export class OutOfSteps extends Error {}

export class Visit {
  /** Absent where no path gets here. */
  state: State | undefined = {
    store: new Store(),
    halt: undefined,
    isAborted: false,
    acted: undefined,
    worked: false,
    left: undefined,
    scopes: NO_SCOPES,
  };
  frame!: Frame;
  /** Where the current layer is attached to the route. */
  attachedAt!: Spot;
  inHandler = false;
  layersEntered = 0;
  steps = 0;
  /** Goes up whenever the visit meets something that bears on access. */
  sightings = 0;
  readonly catchers: Exit[][] = [];
  /** The states in which the current layer let the request go on. */
  passes: State[] = [];
  /** Every refusal of the current layer, on whichever path. */
  refusals: Refusal[] = [];
  readonly seen: {
    caller?: true;
    claim?: true;
    action?: true;
    /** The caller and some input met in one call or comparison. */
    relation?: true;
    scoped?: Hop;
    lookup?: Hop[];
    declaration?: Hop;
    /** A refusal or an effect that shows why a guard stops nothing. */
    fault?: Hop;
    /** The last thing that was taken for granted. */
    guess?: Hop;
    /** The annotation that a guard last found on the handler. */
    mark?: Hop;
    checks: Map<string, Check>;
  } = { checks: new Map() };
  /** The value that was last cast, and to what. */
  asserted = { value: ANYTHING, type: '' };
  /** Go's last result is an error or an `ok`, and only the name of its variable says which. */
  assigning: 'error' | undefined;
  /** A call whose promise, if it gives one, is tested or dropped and not awaited. */
  unawaited: Expr | undefined;
  /** A call that is a whole statement, so that nothing uses its result. */
  dropped: Expr | undefined;
  /** A call on whose promise `then` is called. */
  continued: Expr | undefined;
  actions = 0;
  lookups = 0;
  /** Uses of a store that are not narrowed to the caller. */
  unscopedUses = 0;
  signals = 0;
  /** Calls of the project's functions that were not followed. */
  shortcuts = 0;
  /** Tests of something that is made from the caller, and is neither a role nor an owner. */
  derivedTests = 0;
  /** The last 401 or 403 of this layer to which no test of the caller was seen to lead. */
  denial: Spot | undefined;
  /** One of them whose reason is not known at all. */
  blindDenial: Spot | undefined;
  /** The last redirect of this layer. */
  diversion: Spot | undefined;
  /** The last place where this layer ended a request, for a reason that was not seen to be the caller. */
  ending: Spot | undefined;
  /** Calls of libraries that were given a credential, and those given the caller. */
  verifications = 0;
  callerLookups = 0;
  /** Uses of something that a stranger may not have, each of which may throw. */
  riskyUses = 0;
  /** Values of start-up that stand for something else in the current layer. */
  readonly standIns = new Map<Shape, Term>();
  readonly included = new Set<string>();
  /** A decorator is being applied, so a library's function only wraps what it is given. */
  isWrapping = false;
  /** The current library call reports its error to a callback. */
  expectsError = false;
  /** What a framework's scheme adds: the route's name, settings, annotations, and methods that a library's class gives. */
  endpoint?: Term;
  view?: Term;
  /** Parameters that the router sets, whatever the client sends. */
  routed?: Record<'action' | 'controller', string | undefined>;
  supply?: (closure: Closure, parameter: Parameter) => Term | undefined;
  settings?: (name: string) => Term | undefined;
  marks?: Record<'handler' | 'class', NonNullable<Term['annotations']>>;
  intercept?: (call: Call, callee: Term) => Term | undefined;
  onMethod?: (closure: Closure) => void;
  /** The request's path, where the current layer's router sees another than the whole. */
  localPath: { text: string | undefined } | undefined;
  private made = 0;

  /**
   * `slots` are the fields in which a member's identity was kept. For a stranger they are empty.
   * `signingIn` are the layers, by their places, that read a session or a credential other than a link's.
   */
  constructor(
    readonly world: World,
    readonly point: EntryPoint,
    readonly caller: Caller,
    readonly slots: Set<string>,
    readonly switches: Switches,
    readonly signingIn: Set<string>,
    readonly path: AskedPath,
  ) {}

  get spot(): Spot {
    // The paths through a layer are merged after its frame has ended.
    const frame = this.frame as Frame | undefined;
    return frame?.depth ? { file: frame.closure.file.path, line: frame.line } : this.attachedAt;
  }

  get language(): string {
    return this.world.home.languageName;
  }

  /** What the current line depends on, in this function and its callers. */
  get tests(): readonly Test[] {
    let all = NO_TESTS;
    for (let frame: Frame | undefined = this.frame; frame; frame = frame.caller) all = bothTests(frame.tests, all);
    return all;
  }

  step(at?: number): void {
    if (++this.steps > MAX_VISIT_STEPS) throw new OutOfSteps();
    if (at) this.frame.line = lineOf(at);
  }

  test(kind: Test['kind'], details?: Partial<Test>): Test {
    const { file, line } = this.spot;
    const test: Test = details ? { kind, file, line, ...details } : { kind, file, line };
    if (isAboutCaller(test)) {
      this.sightings++;
      this.seen.caller = true;
    }
    return test;
  }

  /** Whether this is the comparison with an owner that the caller is sent to fail. */
  get failsHere(): boolean {
    const { failsAt } = this.caller;
    return failsAt !== undefined && failsAt.line === this.spot.line && failsAt.file === this.spot.file;
  }

  newKey(): string {
    return `new ${++this.made}`;
  }

  /** Runs `work` in a frame of its own, and gives the ways in which it returned. */
  inFrame(closure: Closure, parent: Variables | undefined, self: Term | undefined, work: () => void): Exit[] {
    const caller = this.frame as Frame | undefined;
    const variables = { id: ++this.made, names: new Map<string, string>(), parent, self, isCaptured: false };
    const depth = caller ? caller.depth + 1 : 0;
    const frame: Frame = {
      closure,
      variables,
      caller,
      depth,
      line: lineOf(closure.ir.at),
      tests: NO_TESTS,
      exits: [],
      jumps: [],
    };
    this.frame = frame;
    try {
      work();
    } finally {
      this.frame = caller as Frame;
    }
    if (!variables.isCaptured)
      for (const { state } of frame.exits) for (const key of variables.names.values()) state.store.delete(key);
    return frame.exits;
  }

  /** Ends this path, and hands it to whoever waits at `target`. */
  leave(target: Exit[] | undefined, value: Term, tests: readonly Test[]): void {
    const { file, line } = this.spot;
    if (this.state) target?.push({ file, line, state: this.state, value, tests });
    this.state = undefined;
  }

  /** Whether nothing is known of why this line runs. */
  get isBlind(): boolean {
    let frame: Frame | undefined = this.frame;
    while (frame && frame.isBlind === undefined) frame = frame.caller;
    return frame?.isBlind ?? false;
  }

  throw(value: Term): void {
    this.sightings += Number(value.why?.some(isAboutCaller) ?? false);
    this.leave(this.catchers.at(-1), value, bothTests(this.tests, value.why));
  }

  /** The path goes on, so its refusals were none. */
  dismissHalt(note?: string): void {
    const [first] = this.state?.halt ?? [];
    if (first && note) this.seen.fault ??= { file: first.file, line: first.line, note };
    this.refusals = this.refusals.filter((refusal) => !this.state?.halt?.includes(refusal));
    if (this.state) this.state.halt = undefined;
  }

  /** Goes on from where these paths meet. */
  resume(exits: readonly Exit[]): Term {
    this.state = this.merged(exits.map(({ state }) => state));
    const values = exits.map(({ value, tests }) => dependingOn(value, tests));
    return values.length > 0 ? values.reduce(join) : ANYTHING;
  }

  /** Tries each alternative from the same state. */
  either(...alternatives: (() => Term)[]): Term {
    const start = this.state;
    if (!start) return ANYTHING;
    const ends: Exit[] = [];
    for (const [index, run] of alternatives.entries()) {
      this.state = index === alternatives.length - 1 ? start : copyOf(start);
      const value = run();
      this.leave(ends, value, NO_TESTS);
    }
    return this.resume(ends);
  }

  merged(states: readonly (State | undefined)[]): State | undefined {
    const [first, ...others] = states.filter((state) => state !== undefined);
    for (const other of first ? others : []) this.absorb(first as State, other);
    return first;
  }

  private absorb(state: State, other: State): void {
    state.store.merge(other.store, (key, value) => this.perhapsSet(key, value));
    state.scopes = scopesOfBoth(state, other);
    state.halt = state.halt && other.halt && [...new Set([...state.halt, ...other.halt])];
    state.isAborted &&= other.isAborted;
    state.acted ??= other.acted;
    state.worked ||= other.worked;
    state.left ??= other.left;
  }

  /** A field that only some paths set, such as a default user, proves nothing about a stranger. */
  private perhapsSet(key: string, value: Term): Term {
    if (key.startsWith('new ') && isCallers(value)) return { ...value, isOptional: true };
    if (this.caller.isMember || value.truth === false || !this.slots.has(key)) return value;
    if (isSent(value)) return { ...value, truth: undefined };
    return { role: 'derived', why: bothTests(value.why, [this.test('doubt')]) };
  }
}

export function copyOf({ store, halt, isAborted, acted, worked, left, scopes }: State): State {
  return { store: store.copy(), halt, isAborted, acted, worked, left, scopes };
}

/** The value of a path that these tests chose. Each of several results depends on them. */
export function dependingOn(value: Term, tests: readonly Test[]): Term {
  if (tests.length === 0 || value.role === 'request') return value;
  return because(value, tests);
}
