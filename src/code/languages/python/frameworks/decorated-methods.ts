// Routes on methods, whose decorators start-up does not run: Flask-AppBuilder, CherryPy, and a router's own decorators.
import type { Value } from '../../../flow/values/values.js';
import type { Annotation } from '../../../ir/ir.js';
import { lastName } from '../../../ir/walk.js';
import type { Framework, ProjectClass, SourceFile, Wiring } from '../../../wiring/framework.js';
import { joinPaths } from '../../../wiring/routes.js';
import { MAX_CONTROLLER_ANCESTORS } from '../../limits.js';
import { allInput, pathArguments, RETURNED_PAGE } from './bindings.js';
import { annotationArgument, annotationsOf, methodsOf, ownMethod, pathOf } from './calls.js';

const ROUTING = /^(get|post|put|patch|delete|route|api_route|websocket|view_config|tool)$/;
const APP_BUILDER = /^flask_appbuilder\./;
/** The methods that `ModelRestApi` exposes by itself. */
const MODEL_ROUTES = [
  ['get_list', 'GET', '/'],
  ['get', 'GET', '/<pk>'],
  ['info', 'GET', '/_info'],
  ['post', 'POST', '/'],
  ['put', 'PUT', '/<pk>'],
  ['delete', 'DELETE', '/<pk>'],
] as const;

/** The classes that `add_api` and `add_view` were given. */
const added = new WeakMap<Wiring, Value[]>();

export const decoratedMethods: Framework = {
  onCall({ name, symbol, args: [first, second] }, wiring) {
    if (/^add_(api|view|view_no_menu)$/.test(name) && first && wiring.classOf(first))
      added.set(wiring, [...(added.get(wiring) ?? []), first]);
    if (/^cherrypy\.(quickstart|tree\.mount)$/.test(symbol ?? ''))
      addExposed(first, wiring.text(second) ?? '', new Set(), wiring);
    return undefined;
  },

  finish(wiring) {
    const views = new Map(
      (added.get(wiring) ?? []).flatMap((value) => wiring.classOf(value) ?? []).map((made) => [made.ir, made]),
    );
    const parents = new Set(
      [...wiring.files.values()].flatMap(({ facts }) => facts.classes.flatMap(({ bases }) => bases)),
    );
    for (const file of wiring.files.values()) {
      if (file.facts.annotations.some((name) => ROUTING.test(name))) applyDecorators(file, wiring);
      for (const value of file.facts.annotations.includes('expose') ? wiring.variablesOf(file.path) : []) {
        const made = value.shapes[0]?.kind === 'class' ? wiring.classOf(value) : undefined;
        const isServed =
          made && (!parents.has(made.ir.name) || made.ir.fields.some(({ name }) => name === 'route_base'));
        if (isServed) views.set(made.ir, made);
      }
    }
    for (const view of views.values())
      if (view.libraryBases.some((base) => APP_BUILDER.test(base))) addView(view, wiring);
  },
};

function applyDecorators({ path, ir }: SourceFile, wiring: Wiring): void {
  for (const [index, { owner, annotations = [] }] of ir.functions.entries()) {
    for (const { target, args, at } of owner === undefined ? [] : annotations) {
      if (!ROUTING.test(lastName(target))) continue;
      // A class gives the defaults of its `view_config`.
      const defaults = ir.classes[owner as number]?.annotations?.find(
        (each) => lastName(each.target) === 'view_defaults',
      );
      const decorator = wiring.evaluate(
        { kind: 'call', callee: target, args: [...(defaults?.args ?? []), ...args], at },
        path,
      );
      wiring.decorate(decorator, wiring.functionAt(path, index));
    }
  }
}

function addView(view: ProjectClass, wiring: Wiring): void {
  const setting = (name: string): string | undefined => wiring.text(wiring.member(view.value, name));
  const isApi = view.libraryBases.some((base) => /Api$/.test(base));
  const name = view.ir.name.toLowerCase();
  const isIndex = view.libraryBases.some((base) => base.endsWith('.IndexView'));
  const base =
    setting('route_base') ??
    (isApi ? `/api/${setting('version') ?? 'v1'}/${setting('resource_name') ?? name}` : isIndex ? '' : `/${name}`);
  const [only, except] = ['include_route_methods', 'exclude_route_methods'].map((field) =>
    wiring.items(wiring.member(view.value, field))?.flatMap((item) => wiring.texts(item)),
  );
  const isModelApi = view.libraryBases.some((each) => each.endsWith('.ModelRestApi'));
  for (const [name, method, ending] of isModelApi ? MODEL_ROUTES : []) {
    const own = ownMethod(view.value, name, wiring);
    if (except?.includes(name) || (only && !only.includes(name)) || annotationsOf(own, /^expose$/, wiring).length > 0)
      continue;
    const handler = own ?? ownMethod(view.value, `${name}_headless`, wiring);
    const route = { type: 'http', framework: 'flask-appbuilder', method, path: base + ending, handler } as const;
    wiring.route({
      ...route,
      file: view.file,
      at: view.at,
      middleware: [wiring.constant('protect')],
      bind: pathArguments(),
    });
  }
  for (const method of view.methodNames) {
    const handler = ownMethod(view.value, method, wiring);
    const file = wiring.functionOf(handler)?.file ?? view.file;
    const isInherited = file !== view.file;
    if (except?.includes(method) || (isInherited && only && !only.includes(method))) continue;
    const read = (exposed: Annotation, position: number, keyword: string): Value | undefined => {
      const written = annotationArgument(exposed, position, keyword);
      return written && wiring.evaluate(written, file);
    };
    for (const exposed of annotationsOf(handler, /^expose$/, wiring)) {
      const path = joinPaths([base, pathOf(read(exposed, 0, 'url'), wiring) || '/']);
      const route = { type: 'http', framework: 'flask-appbuilder', path, handler, file, at: exposed.at } as const;
      for (const verb of methodsOf(read(exposed, 1, 'methods'), 'GET', wiring))
        wiring.route({ ...route, method: verb, bind: pathArguments(), returns: isApi ? undefined : RETURNED_PAGE });
    }
  }
}

/** CherryPy walks from its root object through fields to an exposed method. */
function addExposed(holder: Value | undefined, prefix: string, seen: Set<unknown>, wiring: Wiring): void {
  const made = wiring.classOf(holder);
  if (!made || seen.has(made.ir) || seen.size > MAX_CONTROLLER_ANCESTORS) return;
  seen.add(made.ir);
  for (const name of made.methodNames) {
    const handler = ownMethod(holder, name, wiring);
    const [exposed] = annotationsOf(handler, /^expose$/, wiring);
    const route = {
      type: 'http',
      framework: 'cherrypy',
      method: 'ANY',
      path: `${prefix.replace(/\/$/, '')}/${name === 'index' ? '' : name}`,
    } as const;
    if (exposed)
      wiring.route({
        ...route,
        handler,
        file: wiring.functionOf(handler)?.file ?? made.file,
        at: exposed.at,
        bind: allInput,
        returns: RETURNED_PAGE,
      });
  }
  for (const name of new Set([
    ...wiring.entries(holder).map(([field]) => field),
    ...made.ir.fields.map((field) => field.name),
  ]))
    addExposed(wiring.member(holder, name), joinPaths([prefix, name]), seen, wiring);
}
