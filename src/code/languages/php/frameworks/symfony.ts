import { posix } from 'node:path';
import { isMap, parseDocument } from 'yaml';
import { fieldsOf } from '../../../../core/json.js';
import type { Binding, DeclaredEntry, DeclaringFile } from '../../../contract/language.js';
import type { Value } from '../../../flow/values/values.js';
import type { Annotation, Expr, Parameter } from '../../../ir/ir.js';
import { LineTable } from '../../../ir/position.js';
import { constantText, lastName } from '../../../ir/walk.js';
import { MAX_ANNOTATION_CHOICES } from '../../../limits.js';
import type { Framework, Wiring } from '../../../wiring/framework.js';
import { callsBehind, type Link } from '../../call-chain.js';
import { scanTags } from '../../markup/tags.js';
import { callableIn, scalarsAreInput } from './callables.js';

const ROUTE =
  /^(symfony\.component\.routing\.(annotation|attribute)|sensio\.bundle\.frameworkextrabundle\.configuration)\.route$/;
const REST_ROUTE = /^fos\.restbundle\.controller\.annotations\.(route|get|post|put|patch|delete)$/;
const ROUTE_FILE = /(^|\/)config\/(routes(\/.+)?|routing\w*)\.(ya?ml|xml)$/i;

function bindings(parameters: Parameter[]): Binding[] {
  return scalarsAreInput(parameters).map((binding, position) => {
    const mapped = parameters[position]?.annotations?.some(({ target }) =>
      /^map(request|query)/.test(lastName(target)),
    );
    return mapped ? 'input' : binding;
  });
}

function routesOf(annotations: Annotation[] | undefined): Annotation[] {
  return (annotations ?? []).filter(
    ({ target }) => target.kind === 'symbol' && (ROUTE.test(target.name) || REST_ROUTE.test(target.name)),
  );
}

function argument({ args }: Annotation, name: string, position?: number): Expr[] {
  const value = (args.find((given) => given.name === name) ?? args.filter((given) => !given.name)[position ?? -1])
    ?.value;
  if (value?.kind === 'map') return value.entries.map((entry) => entry.value);
  return value?.kind === 'list' ? value.items.map((item) => item.value) : value ? [value] : [];
}

function methodsOf(route: Annotation): string[] {
  const written = argument(route, 'methods')
    .slice(0, MAX_ANNOTATION_CHOICES)
    .map((method) => constantText(method) ?? lastName(method).replace('METHOD_', ''));
  const verb = lastName(route.target);
  return (verb === 'route' ? written : [verb]).map((method) => method.toUpperCase());
}

/** Routes written as attributes or annotations. A class's route is a prefix, unless the class is invoked itself. */
export function symfonyEntries({ ir }: DeclaringFile): DeclaredEntry[] {
  return ir.classes.flatMap((owner) => {
    const [shared] = routesOf(owner.annotations);
    return owner.methods.flatMap((index) => {
      const handler = ir.functions[index];
      const own = routesOf(handler?.annotations);
      const invoked = own.length === 0 && handler?.name === '__invoke';
      const prefix = shared && !invoked ? argument(shared, 'path', 0).slice(0, 1) : [];
      return (invoked ? routesOf(owner.annotations) : own).flatMap((route) => {
        const methods = [route, shared ?? route].map(methodsOf).find((listed) => listed.length > 0) ?? ['ANY'];
        const paths: (Expr | string)[] = argument(route, 'path', 0);
        const entry = { type: 'http', framework: 'symfony', at: route.at, function: index } as const;
        return (paths.length > 0 ? paths : ['']).flatMap((path) =>
          methods.map((method) => ({
            ...entry,
            method,
            path: [...prefix, path],
            bindings: bindings(handler?.parameters ?? []),
          })),
        );
      });
    });
  });
}

interface YamlRoute {
  path?: unknown;
  methods?: unknown;
  controller?: unknown;
  defaults?: { _controller?: unknown };
  resource?: unknown;
  prefix?: unknown;
}

const chains = new WeakMap<Wiring, Map<string, Link[]>>();

/** Routes written in YAML, XML or PHP. A file that another imports gets that import's prefix. */
export const symfony: Framework = {
  // `$routes->add('name', '/path')->controller(…)->methods(…)`, of which the longest chain counts.
  onCall(call, wiring) {
    if (!/^(controller|methods)$/.test(call.name) || !/(^|\/)config\/routes/.test(call.file)) return undefined;
    const chain = [call, ...callsBehind(call.receiver, wiring)];
    const start = chain.findIndex(({ name }) => name === 'add');
    const added = chain[start];
    if (added)
      chains.set(wiring, (chains.get(wiring) ?? new Map()).set(`${added.file}:${added.at}`, chain.slice(0, start + 1)));
    return call.result;
  },

  revise(entries, wiring) {
    const imports = routeFiles(wiring).flatMap(({ file, route: { resource, prefix } }) => {
      const folder = typeof resource === 'string' ? resource : fieldsOf(resource).path;
      return typeof folder === 'string' && typeof prefix === 'string'
        ? [{ folder: posix.join(posix.dirname(file), folder), prefix }]
        : [];
    });
    return entries.map((entry) => {
      const imported = entry.framework === 'symfony' && imports.findLast(({ folder }) => entry.file.startsWith(folder));
      return imported ? { ...entry, path: [imported.prefix, ...entry.path] } : entry;
    });
  },

  finish(wiring) {
    for (const chain of chains.get(wiring)?.values() ?? []) {
      const given = (name: string, position = 0): Value | undefined =>
        chain.find((link) => link.name === name)?.args[position];
      const { file, at } = chain.at(-1) as Link;
      const route = {
        type: 'http',
        framework: 'symfony',
        path: wiring.text(given('add', 1)) ?? '*',
        file,
        at,
      } as const;
      for (const method of given('methods') ? wiring.texts(given('methods')) : ['ANY'])
        wiring.route({
          ...route,
          method,
          handler: callableIn(given('controller'), wiring),
          bind: ({ ir }) => bindings(ir.parameters),
        });
    }
    const files = routeFiles(wiring);
    const prefixes = new Map<string, string>();
    for (const { file, route } of files) {
      if (typeof route.resource !== 'string' || typeof route.prefix !== 'string') continue;
      prefixes.set(posix.join(posix.dirname(file), route.resource), route.prefix);
    }
    for (const { file, at, route } of files) {
      if (typeof route.path !== 'string') continue;
      const controller = String(route.controller ?? route.defaults?._controller ?? '');
      const handler = callableIn(wiring.constant(controller), wiring);
      const path = posix.join('/', prefixes.get(file) ?? '', route.path);
      for (const method of String(route.methods ?? 'ANY')
        .toUpperCase()
        .split(/[|,]/)) {
        wiring.route({
          type: 'http',
          framework: 'symfony',
          method,
          path,
          handler,
          file,
          at,
          bind: ({ ir }) => bindings(ir.parameters),
        });
      }
    }
  },
};

function routeFiles(wiring: Wiring): ReturnType<typeof readRoutes> {
  return wiring.project.paths.filter((path) => ROUTE_FILE.test(path)).flatMap((file) => readRoutes(file, wiring));
}

function readRoutes(file: string, wiring: Wiring): { file: string; at: number; route: YamlRoute }[] {
  const text = wiring.project.read(file) ?? '';
  const lines = new LineTable(text);
  if (file.endsWith('.xml')) {
    return scanTags(text).map(({ attributes, start }) => {
      const route = Object.fromEntries([...attributes].map(([name, { value }]) => [name, value]));
      return { file, at: lines.at(start), route };
    });
  }
  const document = parseDocument(text, { uniqueKeys: false, logLevel: 'silent' });
  if (!isMap(document.contents)) return [];
  return document.contents.items.flatMap(({ key, value }) =>
    isMap(value) ? [{ file, at: lines.at(key?.range[0] ?? 0), route: value.toJSON() as YamlRoute }] : [],
  );
}
