// Django's routes are data: lists of patterns that include each other, from the one that the settings name.
import type { Value } from '../../../flow/values.js';
import type { Framework, Wiring } from '../../../wiring/framework.js';
import { argument, type Call, isFalse, pathOf } from './calls.js';
import { addView, type Pattern } from './django-views.js';
import { addViewSet } from './rest-framework.js';

interface Walk {
  wiring: Wiring;
  /** The lists that are being walked, so that one which includes itself ends. */
  open: Set<Value>;
  /** Files whose patterns were reached. */
  reached: Set<string>;
  /** Whether routes are added. A first walk only learns which lists are included by others. */
  adds: boolean;
}

const registrations = new WeakMap<Wiring, Call[]>();

export const django: Framework = {
  onCall(call, wiring) {
    // Handling these keeps their views from being run as callbacks.
    if (/^django\.urls\.(path|re_path|url|include|patterns|i18n_patterns)$/.test(call.symbol ?? '')) return call.result;
    if (call.name === 'as_view') return call.result;
    if (call.name !== 'register' || !/Router\.register$/.test(call.symbol ?? '')) return undefined;
    registrations.set(wiring, [...(registrations.get(wiring) ?? []), call]);
    return call.result;
  },

  finish(wiring) {
    const modules = wiring.project.paths
      .filter((file) => file.endsWith('.py') && /\b(websocket_)?urlpatterns\b/.test(wiring.project.read(file) ?? ''))
      .map((file) => ({ file, module: wiring.module(file) }));
    const included = new Set<string>();
    for (const { file, module } of modules) {
      const reached = new Set<string>();
      walk(wiring.member(module, 'urlpatterns'), '', { wiring, open: new Set(), reached, adds: false });
      for (const other of reached) if (other !== file) included.add(other);
    }
    for (const { module } of modules.filter(({ file }) => !included.has(file))) {
      for (const name of ['urlpatterns', 'websocket_urlpatterns']) {
        walk(wiring.member(module, name), '', { wiring, open: new Set(), reached: new Set(), adds: true });
      }
    }
  },
};

function walk(value: Value | undefined, prefix: string, state: Walk): void {
  const { wiring, open } = state;
  if (!value || open.has(value)) return;
  open.add(value);
  const items = wiring.items(value);
  // `router.urls` stands for its router.
  const made = items ? undefined : wiring.madeBy(wiring.holderOf(value) ?? value);
  for (const item of items ?? []) walk(item, prefix, state);
  if (made) walkCall(made, prefix, state);
  open.delete(value);
}

function walkCall(call: Call, prefix: string, state: Walk): void {
  const { wiring } = state;
  if (call.name === 'include') {
    const [target] = call.args;
    const first = wiring.items(target)?.[0];
    // `include((patterns, 'app'))` holds the patterns first.
    const inner = wiring.text(wiring.items(target)?.[1]) === undefined ? target : first;
    const name = wiring.text(inner);
    const module = name === undefined ? inner : wiring.import(name, call.file);
    const isModule = name !== undefined || wiring.items(wiring.member(module, 'urlpatterns'));
    walk(isModule ? wiring.member(module, 'urlpatterns') : inner, prefix, state);
  } else if (/^(path|re_path|url)$/.test(call.name)) {
    walkPattern(call, prefix, state);
  } else if (/Router$/.test(call.name)) {
    walkRouter(call, prefix, state);
  } else if (/patterns$/.test(call.name)) {
    for (const pattern of call.args) walk(pattern, prefix, state);
  }
}

function walkPattern(call: Call, prefix: string, state: Walk): void {
  const { wiring } = state;
  const view = argument(call, 1, 'view');
  const written = prefix + pathOf(argument(call, 0, 'route', 'regex'), wiring).replace(/^\^|\$$/g, '');
  state.reached.add(call.file);
  const nests =
    wiring.items(view) || /^include$|Router$/.test(wiring.madeBy(wiring.holderOf(view) ?? view)?.name ?? '');
  if (nests) walk(view, written, state);
  else if (state.adds && !wiring.symbolOf(view)?.endsWith('.urls')) addView(patternAt(call, written), view, wiring);
}

function walkRouter(router: Call, prefix: string, state: Walk): void {
  const { wiring } = state;
  state.reached.add(router.file);
  for (const call of registrations.get(wiring) ?? []) {
    const owner = wiring.madeBy(call.receiver);
    if (!state.adds || owner?.file !== router.file || owner.at !== router.at) continue;
    const slash = isFalse(router.named.get('trailing_slash')) ? '' : '/';
    const pattern = patternAt(call, prefix + pathOf(argument(call, 0, 'prefix'), wiring));
    addViewSet(pattern, slash, argument(call, 1, 'viewset'), wiring);
  }
}

function patternAt({ file, at }: Call, written: string): Pattern {
  return { file, at, written };
}
