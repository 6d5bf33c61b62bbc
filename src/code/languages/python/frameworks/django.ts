// Django's routes are data: lists of patterns that include each other.

import type { Value } from '../../../flow/values/values.js';
import { append } from '../../../rules/rule-set.js';
import type { Framework, Wiring } from '../../../wiring/framework.js';
import { MAX_URL_PATTERNS } from '../../limits.js';
import { argument, type Call, isFalse, pathOf } from './calls.js';
import { addView, type Pattern } from './django-views.js';
import { addViewSet } from './rest-framework.js';

const PATTERN = /^(path|re_path|url)$/;

/** What start-up code did, for `finish` to read. */
interface Notes {
  patterns: Map<string, Call[]>;
  viewSets: Call[];
}

interface Walk {
  wiring: Wiring;
  /** The lists and files that are being walked, so that one which includes itself ends. */
  open: Set<Value | string>;
  /** The patterns and routers that were reached, each known by its list of arguments. */
  reached: Map<Value[], Call>;
  /** For each file, patterns that no list was seen to hold, as after many conditional additions. */
  strays: Map<string, Call[]>;
  /** Whether routes are added. The first walks only learn what includes what. */
  adds: boolean;
  /** The patterns walked so far. One that is included twice counts twice. */
  walked: number;
}

const notesByProject = new WeakMap<Wiring, Notes>();

function notesOf(wiring: Wiring): Notes {
  const notes = notesByProject.get(wiring) ?? { patterns: new Map(), viewSets: [] };
  notesByProject.set(wiring, notes);
  return notes;
}

export const django: Framework = {
  onCall(call, wiring) {
    const isRouting =
      call.symbol?.startsWith('django.urls.') && /^(path|re_path|url|include|\w*patterns)$/.test(call.name);
    if (isRouting && PATTERN.test(call.name)) append(notesOf(wiring).patterns, call.file, call);
    else if (call.symbol?.endsWith('Router.register')) notesOf(wiring).viewSets.push(call);
    else if (!isRouting && call.name !== 'as_view') return undefined;
    return call.result;
  },

  finish(wiring) {
    const { patterns } = notesOf(wiring);
    const files = wiring.project.paths.filter((file) => patterns.has(file) || file.endsWith('urls.py'));
    const strays = findStrays(files, wiring);
    const start = (adds: boolean): Walk => ({ wiring, open: new Set(), reached: new Map(), strays, adds, walked: 0 });
    const included = new Set<string>();
    for (const file of files) {
      const state = start(false);
      walkFile(file, '', state);
      for (const call of state.reached.values()) if (call.file !== file) included.add(call.file);
    }
    for (const file of files.filter((each) => !included.has(each))) {
      walkFile(file, '', start(true));
      walk(wiring.member(wiring.module(file), 'websocket_urlpatterns'), '', start(true));
    }
  },
};

function findStrays(files: string[], wiring: Wiring): Map<string, Call[]> {
  const state: Walk = { wiring, open: new Set(), reached: new Map(), strays: new Map(), adds: false, walked: 0 };
  const patternsOf = (file: string): Call[] => notesOf(wiring).patterns.get(file) ?? [];
  for (const file of files) {
    walkFile(file, '', { ...state });
    walk(wiring.member(wiring.module(file), 'websocket_urlpatterns'), '', { ...state });
    for (const call of patternsOf(file)) walk(argument(call, 1, 'view'), '', { ...state });
  }
  return new Map(files.map((file) => [file, patternsOf(file).filter(({ args }) => !state.reached.has(args))]));
}

function walkFile(file: string, prefix: string, state: Walk): void {
  const { wiring, open } = state;
  if (open.has(file)) return;
  open.add(file);
  walk(wiring.member(wiring.module(file), 'urlpatterns'), prefix, state);
  for (const call of state.strays.get(file) ?? []) walkCall(call, prefix, state);
  open.delete(file);
}

function walk(value: Value | undefined, prefix: string, state: Walk): void {
  const { wiring, open } = state;
  if (!value || open.has(value)) return;
  open.add(value);
  const items = wiring.items(value);
  for (const item of items ?? []) walk(item, prefix, state);
  // A place in a list holds several patterns where branches filled it differently.
  for (const shape of items ? [] : value.shapes) {
    const made = makerOf({ shapes: [shape], marks: [] }, wiring);
    if (made) walkCall(made, prefix, state);
  }
  open.delete(value);
}

/** `router.urls` stands for its router. */
function makerOf(value: Value | undefined, wiring: Wiring): Call | undefined {
  return wiring.madeBy(wiring.holderOf(value) ?? value);
}

function walkCall(call: Call, prefix: string, state: Walk): void {
  if (call.name === 'include') walkInclude(call, prefix, state);
  else if (PATTERN.test(call.name)) walkPattern(call, prefix, state);
  else if (call.name.endsWith('Router')) walkRouter(call, prefix, state);
  else if (call.name.endsWith('patterns')) for (const pattern of call.args) walk(pattern, prefix, state);
}

function walkInclude({ args: [target], file }: Call, prefix: string, state: Walk): void {
  const { wiring } = state;
  const [first, second] = wiring.items(target) ?? [];
  // `include((patterns, 'app'))` holds the patterns first.
  const inner = wiring.text(second) === undefined ? target : first;
  const name = wiring.text(inner);
  const module = (name === undefined ? inner : wiring.import(name, file))?.shapes.find(
    (shape) => shape.kind === 'module',
  );
  if (!module) walk(inner, prefix, state);
  else if (!module.folder) walkFile(module.scope.file.path, prefix, state);
}

function walkPattern(call: Call, prefix: string, state: Walk): void {
  const { wiring } = state;
  // Start-up reports this as a blind spot.
  if (++state.walked > MAX_URL_PATTERNS) throw new RangeError('Too many URL patterns.');
  const view = argument(call, 1, 'view');
  const written = prefix + pathOf(argument(call, 0, 'route', 'regex'), wiring).replace(/^\^|\$$/g, '');
  state.reached.set(call.args, call);
  const made = makerOf(view, wiring);
  const api = made?.name === 'NinjaAPI' ? wiring.holderOf(view) : undefined;
  if (wiring.items(view) || /^include$|Router$/.test(made?.name ?? '')) walk(view, written, state);
  else if (state.adds && api) wiring.mount(undefined, api, written);
  else if (state.adds && !wiring.symbolOf(view)?.endsWith('.urls')) addView(patternAt(call, written), view, wiring);
}

function walkRouter(router: Call, prefix: string, state: Walk): void {
  const { wiring } = state;
  state.reached.set(router.args, router);
  for (const call of state.adds ? notesOf(wiring).viewSets : []) {
    if (wiring.madeBy(call.receiver)?.args !== router.args) continue;
    const slash = isFalse(router.named.get('trailing_slash')) ? '' : '/';
    const pattern = patternAt(call, prefix + pathOf(argument(call, 0, 'prefix'), wiring));
    addViewSet(pattern, slash, argument(call, 1, 'viewset'), wiring);
  }
}

function patternAt({ file, at }: Call, written: string): Pattern {
  return { file, at, written };
}
