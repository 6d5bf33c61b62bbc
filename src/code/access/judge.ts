// Who may call a route: send a member, a stranger and a forger through it, and see who is turned away.

import type { EntryPoint } from '../project-map.js';
import type { Hop } from '../results.js';
import { AskedPath } from './asked-path.js';
import { withBypasses } from './bypasses.js';
import { hasClientSwitch, keyOf, ownerChecks, strangerChecks } from './checks.js';
import { type Layer, runGuardingDecorators } from './layers.js';
import { MAX_REQUIREMENTS } from './limits.js';
import { argumentsFor } from './parameters.js';
import type { Access, Requirement } from './result.js';
import { type Scopes, skippedComparisons, withSkippedScopes } from './switched-checks.js';
import { sendsToFirstRun, unexplainedEnd } from './unexplained.js';
import { enter } from './visit/invocation.js';
import { refusalOf, signalOfThrown } from './visit/signals.js';
import { dependsOnSetting, isAboutCaller, type Spot, type Term, type Test } from './visit/terms.js';
import { type Caller, copyOf, type Exit, OutOfSteps, type Refusal, type Switches, Visit } from './visit/visit.js';
import type { World } from './world.js';

export interface Plan {
  layers: Layer[];
  /** `library` where the project has no code for it. Absent where it was not found. */
  handler: Term | 'library' | undefined;
  /** What the plan is made of, where that is all but the path, and the path is only asked through the visit. */
  view?: readonly unknown[];
  /** Tells a visit what the framework adds. */
  prepare?(visit: Visit): void;
}

interface Turned extends Refusal {
  layer: Pick<Layer, 'spot' | 'name'> | undefined;
  mark: Hop | undefined;
}

interface Trip {
  /** The refusals that left no way on. */
  stops: Turned[];
  /** Those that some path gets past. */
  partial: Turned[];
  seen: Visit['seen'];
  isCut: boolean;
  /** The layers that check a credential. */
  verifying: Set<Turned['layer']>;
  /** The layers that some path gets through. The handler is `undefined`. */
  passed: Set<Layer | undefined>;
  /** At the handler's end. */
  scopes?: Scopes;
}

type Shared = Pick<Visit, 'slots' | 'switches' | 'signingIn' | 'path'>;

function travel(world: World, point: EntryPoint, plan: Plan, caller: Caller, shared: Shared, member?: Trip): Trip {
  const visit = new Visit(world, point, caller, shared.slots, shared.switches, shared.signingIn, shared.path);
  const trip: Trip = {
    stops: [],
    partial: [],
    passed: new Set(),
    verifying: new Set(),
    seen: visit.seen,
    isCut: false,
  };
  const { handler } = plan;
  const callable = typeof handler === 'object' ? handler.callable : undefined;
  const top = world.closure(world.home, 0);
  const pass = (layer: Layer | undefined, run: () => void): boolean => {
    const start = visit.state && copyOf(visit.state);
    const thrown: Exit[] = [];
    const { verifications } = visit;
    Object.assign(visit, {
      passes: [],
      refusals: [],
      attachedAt: layer?.spot ?? point,
      localPath: undefined,
      isWrapping: false,
      denial: undefined,
      blindDenial: undefined,
      diversion: undefined,
      ending: undefined,
    });
    visit.seen.mark = undefined;
    visit.layersEntered++;
    visit.catchers.splice(0, visit.catchers.length, thrown);
    if (top)
      visit.inFrame(top, undefined, undefined, () => {
        run();
        for (const exit of thrown) noteThrown(visit, exit);
      });
    const passes = [visit.state, ...visit.passes];
    for (const state of passes) {
      visit.state = state;
      visit.dismissHalt('makes a refusal that nothing acts on');
    }
    visit.state = visit.merged(passes);
    // Where only a member gets through, the denial is of strangers, however the code came to it.
    const denial = visit.denial ?? (layer && (visit.diversion ?? layer.spot));
    if (!visit.state && visit.refusals.length === 0 && denial && member?.passed.has(layer))
      visit.refusals.push({ file: denial.file, line: denial.line, tests: [], isExplicit: true });
    const turned = visit.refusals.map((refusal) => ({ ...refusal, layer, mark: visit.seen.mark }));
    // Code that merely ends, for a member as for a stranger, may be what its framework goes on from.
    const endsForAll = layer && member && !member.passed.has(layer) && !turned.some(({ isExplicit }) => isExplicit);
    if (visit.state || turned.length === 0)
      trip.partial.push(...turned.filter((each) => !layer || !sendsToFirstRun(world, each)));
    else if (endsForAll) trip.partial.push(...turned.map(inDoubt));
    else trip.stops = turned;
    const unexplained = turned.length === 0 && unexplainedEnd(visit, layer, thrown);
    if (unexplained) {
      const doubt: Test = {
        ...unexplained,
        kind: 'doubt',
        undecided: true,
        note: 'turns callers away, and it was not seen which',
      };
      trip.partial.push({ ...unexplained, tests: [doubt], isExplicit: false, layer, mark: undefined });
    }
    if (visit.verifications > verifications) trip.verifying.add(layer);
    if (visit.state) trip.passed.add(layer);
    if (!layer) trip.scopes = visit.state?.scopes;
    // A layer that lets nobody on, whoever they are, has a way on that was not seen.
    visit.state ??= start;
    if (visit.state) Object.assign(visit.state, { halt: undefined, isAborted: false, left: undefined, worked: false });
    return trip.stops.length === 0;
  };
  try {
    if (visit.language === 'python') visit.onMethod = (closure) => runGuardingDecorators(visit, closure);
    plan.prepare?.(visit);
    if (!plan.layers.every((layer) => pass(layer, () => layer.run(visit))) || !callable) return trip;
    pass(undefined, () => {
      visit.inHandler = true;
      const exits = enter(visit, callable, { name: '', args: argumentsFor(visit, callable.closure, false) });
      for (const { state } of exits) if (!state.halt || hasActed(visit, state)) visit.passes.push(state);
    });
  } catch (error) {
    if (!(error instanceof OutOfSteps || error instanceof RangeError)) throw error;
    trip.isCut = true;
  }
  return trip;
}

function inDoubt(turned: Turned): Turned {
  const note = 'was not seen to let anyone on';
  return { ...turned, tests: [{ file: turned.file, line: turned.line, kind: 'doubt', undecided: true, note }] };
}

/** Whether the effect came before the refusal, which then stops nothing. */
function hasActed(visit: Visit, state: Exit['state']): boolean {
  if (!state.acted || !state.halt?.length) return state.acted !== undefined;
  visit.seen.fault ??= { ...state.acted, note: 'has its effect whether or not the caller is refused' };
  visit.refusals = visit.refusals.filter((refusal) => !state.halt?.includes(refusal));
  return true;
}

function noteThrown(visit: Visit, { state, value, tests, file, line }: Exit): void {
  const refusal = state.halt?.length ? undefined : refusalOf(visit, signalOfThrown(value), tests, state.worked);
  const isPlainEnd =
    value.path === 'exit' && !state.halt && !value.constant && !(refusal && tests.at(-1)?.undecided === undefined);
  if (refusal && !isPlainEnd) {
    state.halt = [{ ...refusal, file, line }];
    visit.refusals.push(...state.halt);
  }
  if (visit.inHandler && (isPlainEnd || hasActed(visit, state))) visit.passes.push(state);
}

const hopAt = ({ file, line }: Spot, note: string): Hop => ({ file, line, note });

function distinct(hops: readonly (Hop | undefined)[]): Hop[] {
  const byPlace = new Map<string, Hop>();
  for (const hop of hops)
    if (hop && !byPlace.has(`${hop.file}:${hop.line}`)) byPlace.set(`${hop.file}:${hop.line}`, hop);
  return [...byPlace.values()];
}

function noteOf({ kind, names = [], note }: Test): string {
  if (note) return note;
  if (kind === 'privilege') return `asks for ${names.join(' or ')}`;
  if (kind === 'claim') return `reads ${names.join(', ')}, which the client sends`;
  return kind === 'owner' ? 'compares the caller with the record' : 'asks who the caller is';
}

/** From where the guard is attached, through what it tests, to where it refuses. */
function evidenceOf(turned: Turned, kind?: Test['kind']): Hop[] {
  const { layer, tests, mark } = turned;
  const own = tests.filter((test) => (kind ? test.kind === kind : isAboutCaller(test)));
  const test = own.findLast(({ note }) => note) ?? own.at(-1);
  const isThere = test && layer && test.file === layer.spot.file && test.line === layer.spot.line;
  const attached =
    layer && hopAt(layer.spot, isThere ? `${layer.name}: ${noteOf(test)}` : `${layer.name} stands before the handler`);
  return distinct([attached, mark, test && hopAt(test, noteOf(test)), hopAt(turned, 'turns the caller away')]);
}

function requirementOf(turned: readonly Turned[], granted: ReadonlySet<string>): Requirement | undefined {
  // In "the owner or an administrator", a member needs no role.
  const owners = turned.flatMap(({ tests }) => tests.filter(({ kind }) => kind === 'owner'));
  const isLacking = ({ kind, names = [], file, line }: Test): boolean =>
    kind === 'privilege' &&
    !names.some((name) => granted.has(name)) &&
    !owners.some((test) => test.file === file && test.line === line);
  const tests = turned.flatMap((each) => each.tests.filter(isLacking));
  const first = turned.find((each) => each.tests.some(isLacking));
  const anyOf = [...new Set(tests.flatMap(({ names = [] }) => names))];
  if (!first || anyOf.length === 0) return undefined;
  const evidence = evidenceOf({ ...first, tests: first.tests.filter(isLacking) });
  return { anyOf, evidence, ...(tests.some(({ areNames }) => areNames) && { areNames: true }) };
}

const hasKind =
  (kind: Test['kind']) =>
  (turned: Turned): boolean =>
    turned.tests.some((test) => test.kind === kind);

interface Judged {
  view: readonly unknown[];
  path: AskedPath;
  access: Access;
}

export function judge(world: World, point: EntryPoint, plan: Plan): Access {
  const { view } = plan;
  const judged = world.once(world, `judged ${point.method} ${keyOf(point)}`, (): Judged[] => []);
  const twin =
    view &&
    judged.find((each) => each.view.every((part, index) => part === view[index]) && each.path.isLike(point.path));
  if (twin) return twin.access;
  const path = new AskedPath(point.path);
  const access = judgeAnew(world, point, plan, path);
  if (view) judged.push({ view, path, access });
  return access;
}

function judgeAnew(world: World, point: EntryPoint, plan: Plan, path: AskedPath): Access {
  const switches: Switches = { areOff: true };
  const access = judgeWith(world, point, plan, path, switches);
  const { read } = switches;
  return read ? withBypasses(access, read, () => judgeWith(world, point, plan, path, { areOff: false })) : access;
}

/** The cookie that such a step asks for comes from the step before it. */
const ENDS_SIGN_IN =
  /(?:log|sign)[-_]?in\b.*\/(?:finish|complete|verify|confirm|exchange|callback|challenge|[2m]fa|t?otp)\/?$|\/(?:one[-_]?time|magic)[\w-]*\/[:{<][^/]*$/i;

const SIGNS_IN = /\/(?:(?:log|sign)[-_]?in|sign[-_]?up)\/?$/i;

function judgeWith(world: World, point: EntryPoint, plan: Plan, path: AskedPath, switches: Switches): Access {
  const shared = { slots: new Set<string>(), switches, path, signingIn: new Set<string>() };
  const { member, requirements, trusted } = sendMember((caller) => travel(world, point, plan, caller, shared));
  const send = (caller: Caller): Trip => travel(world, point, plan, caller, shared, member);
  const { seen } = member;
  const granted = new Set(requirements.flatMap(({ anyOf, sometimes }) => (sometimes ? [] : anyOf)));
  const skipped = skippedComparisons(member.partial, (failsAt) => {
    const { stops, passed } = send({ isMember: true, granted, forges: true, failsAt });
    return stops.length === 0 && (passed.has(undefined) || !member.passed.has(undefined));
  });
  const switchable = skipped.filter(hasClientSwitch);
  const owned = member.partial.find(
    (turned) => hasKind('owner')(turned) && !dependsOnSetting(turned.tests) && !switchable.includes(turned),
  );
  const ownerCheck = owned ? evidenceOf(owned, 'owner').find(({ note }) => note.includes('compares')) : seen.scoped;
  const isTied = seen.relation || ownerCheck || requirements.length > 0;
  const stranger = seen.caller ? send({ isMember: false, granted: new Set(), forges: false }) : member;
  const base: Omit<Access, 'level' | 'evidence'> = {
    requirements: [],
    checks: [
      ...withSkippedScopes(seen.checks, member.scopes),
      ...ownerChecks([...member.stops, ...member.partial], granted, skipped),
      ...strangerChecks([...stranger.stops, ...stranger.partial.filter(isDoubtful)]),
    ],
    ...(ownerCheck && { ownerCheck }),
    ...(seen.lookup && !isTied && { looseRecord: seen.lookup }),
    ...(seen.action && { acts: true }),
    ...(trusted && { trustsClient: trusted }),
  };
  const declared = hopAt(point, 'declares the route');
  const unknown = (evidence: Hop[], mayBeGuarded: boolean): Access => ({
    ...base,
    level: 'unknown',
    evidence,
    requirements,
    ...(mayBeGuarded && { mayBeGuarded }),
  });

  const [stop] = stranger.stops;
  if (!stop) {
    // A page for strangers alone, such as a sign-up form, refuses because of who is signed in.
    const doubtful = stranger.partial.find(
      (turned) =>
        isDoubtful(turned) && (turned.layer || member.passed.has(undefined) || !stranger.passed.has(undefined)),
    );
    if (doubtful) return unknown([...evidenceOf(doubtful), hopAt(point, 'some requests may get past that')], true);
    if (stranger.isCut) return unknown([hopAt(point, 'its code is too long to follow to the end')], false);
    if (!plan.handler) return unknown([hopAt(point, 'its handler was not found')], false);
    const { declaration, fault } = stranger.seen;
    const evidence = distinct([declaration, fault, { ...declared, note: 'nothing turns a stranger away' }]);
    const sometimes = requirements.map((each): Requirement => ({ ...each, sometimes: true }));
    return { ...base, level: 'open', requirements: sometimes, evidence, ...(declaration && { declaredPublic: true }) };
  }
  const takesPassword = !stop.layer && stop.tests.some(({ names }) => names?.includes('Authorization'));
  if (takesPassword && path.matches(/\/(?:log|sign)[-_]?[io]n\/?$/i))
    return { ...base, level: 'open', evidence: [hopAt(point, 'is where a stranger signs in')] };
  if (!stop.layer && requirements.length === 0 && path.matches(ENDS_SIGN_IN))
    return unknown(
      [...evidenceOf(stop), hopAt(point, 'is a step of signing in, and strangers may be given that')],
      true,
    );
  if (path.matches(SIGNS_IN))
    return unknown([...evidenceOf(stop), hopAt(point, 'is for strangers, so an exception may have been missed')], true);
  const forger = stranger.seen.claim ? send({ isMember: false, granted: new Set(), forges: true }) : stranger;
  const asked = stranger.stops.flatMap(({ tests }) => tests.filter(isAboutCaller));
  const isOnlySent =
    asked.length > 0 && asked.every(({ kind }) => kind === 'claim') && !forger.verifying.has(stop.layer);
  const isUnverified =
    forger.verifying.size === 0 || isOnlySent || asked.some(({ kind, areNames }) => kind === 'claim' && !areNames);
  if (forger.stops.length === 0) {
    const evidence = evidenceOf(stranger.stops.find(hasKind('claim')) ?? stop, 'claim');
    if (!isUnverified || asked.length === 0 || forger.isCut || forger.partial.some(hasKind('doubt')))
      return unknown([...evidenceOf(stop), hopAt(point, 'a credential that is not valid may get past that')], true);
    return { ...base, level: 'open', evidence, ...(stop.isExplicit || stop.layer ? { trustsClient: evidence } : {}) };
  }
  const guess = forger.seen.guess ?? stranger.seen.guess;
  if (guess && send({ isMember: false, granted: new Set(), forges: true, isLucky: true }).stops.length === 0)
    return unknown(distinct([guess, ...evidenceOf(stop)]), true);
  const shown = seen.guess ? withoutGuesses(requirements, send) : requirements;
  const needed = shown.filter(({ sometimes }) => !sometimes);
  const evidence = distinct([...evidenceOf(stop), ...needed.flatMap((each) => each.evidence), ownerCheck]);
  return { ...base, level: needed.length > 0 ? 'restricted' : 'signed_in', requirements: shown, evidence };
}

/** A role that a lucky member does without is needed only sometimes. */
function withoutGuesses(requirements: Requirement[], send: (caller: Caller) => Trip): Requirement[] {
  if (requirements.every(({ sometimes }) => sometimes)) return requirements;
  const lucky = sendMember((caller) => send({ ...caller, isLucky: true })).requirements;
  const firm = new Set(lucky.flatMap(({ anyOf, sometimes }) => (sometimes ? [] : anyOf)));
  return requirements.map((each) => (each.anyOf.some((name) => firm.has(name)) ? each : { ...each, sometimes: true }));
}

/** A stranger who can choose the other path, by input or by the method, is not turned away. */
function isDoubtful({ tests, layer }: Turned): boolean {
  const isUnsettled = tests.some((test) => test.kind === 'setting' || (isAboutCaller(test) && test.undecided));
  const isChosen = tests.some(({ kind }) => kind === 'input');
  const isOnlyClaim = tests.filter(isAboutCaller).every(({ kind }) => kind === 'claim');
  return (
    (isUnsettled && !(isChosen && !layer && !tests.some(({ kind }) => kind === 'setting' || kind === 'doubt'))) ||
    !(isChosen || (isOnlyClaim && !layer))
  );
}

/** Grants a member whatever it is stopped for, until it gets through. */
function sendMember(send: (caller: Caller) => Trip): { member: Trip; requirements: Requirement[]; trusted?: Hop[] } {
  const granted = new Set<string>();
  const requirements: Requirement[] = [];
  let trusted: Hop[] | undefined;
  let forges = false;
  for (;;) {
    const member = send({ isMember: true, granted, forges });
    const claimed = member.stops.find(({ tests }) => tests.some(({ kind, areNames }) => kind === 'claim' && !areNames));
    const requirement = requirementOf(member.stops, granted);
    if (claimed && !forges) {
      forges = true;
      if (claimed.isExplicit || claimed.layer)
        trusted = evidenceOf({ ...claimed, tests: claimed.tests.filter(({ areNames }) => !areNames) }, 'claim');
    } else if (requirement && requirements.length < MAX_REQUIREMENTS) {
      requirements.push(requirement);
      for (const name of requirement.anyOf) granted.add(name);
    } else {
      for (const turned of member.partial.filter((each) => !hasKind('owner')(each))) {
        const some = requirementOf([turned], granted);
        const isNew = some && !requirements.some(({ anyOf }) => anyOf.join() === some.anyOf.join());
        if (isNew && requirements.length < MAX_REQUIREMENTS) requirements.push({ ...some, sometimes: true });
      }
      return { member, requirements, trusted };
    }
  }
}
