// What NestJS puts before a controller's path: the global prefix, the version, and the path of its module.
import type { Value } from '../../../flow/values/values.js';
import type { Annotation, Expr } from '../../../ir/ir.js';
import { constantText, lastName, walkExpr } from '../../../ir/walk.js';
import { MAX_ANNOTATION_CHOICES } from '../../../limits.js';
import type { Declared, Framework, Wiring } from '../../../wiring/framework.js';
import { joinPaths } from '../../../wiring/routes.js';
import { descendantsOf, type Home, inheritedBy, textOn } from '../../inherited-routes.js';
import { pathsIn } from './nest.js';

interface Settings {
  prefix?: Value[];
  versioning?: { options: Value | undefined };
}

const settings = new WeakMap<Wiring, Settings>();

export const nestPaths: Framework = {
  onCall({ name, args }, wiring) {
    if (name === 'setGlobalPrefix') settings.set(wiring, { ...settings.get(wiring), prefix: args });
    if (name === 'enableVersioning')
      settings.set(wiring, { ...settings.get(wiring), versioning: { options: args[0] } });
    return undefined;
  },

  revise(entries, wiring) {
    const isRoute = ({ framework, type }: Declared): boolean => framework === 'nestjs' && type === 'http';
    const modulePaths = entries.some(isRoute) ? pathsOfControllers(wiring) : new Map<string, string>();
    return entries.flatMap((entry) => {
      const ir = isRoute(entry) ? wiring.files.get(entry.file)?.ir : undefined;
      const handler = ir?.functions[entry.function];
      const controller = ir?.classes[handler?.owner ?? -1];
      const file = wiring.files.get(entry.file);
      if (!controller || !file) return [entry];
      const isController = ({ owner }: Home): boolean =>
        owner.annotations?.some(({ target }) => /Controller$/.test(lastName(target))) ?? false;
      return [{ file, owner: controller }, ...descendantsOf(controller.name, wiring)]
        .filter(isController)
        .flatMap((home) => {
          const declared = named(home.owner.annotations, 'Controller');
          const isOwn = home.owner === controller;
          const written =
            named(handler?.annotations, 'Version')?.args[0]?.value ?? fieldOf(declared?.args[0]?.value, 'version');
          const versions = versionsOf(written && wiring.evaluate(written, home.file.path), wiring);
          const served = isOwn ? entry : inheritedBy(home, entry, wiring);
          const starts = isOwn ? entry.path.slice(0, 1) : pathsIn(declared).map((part) => textOn(home, part, wiring));
          return starts.flatMap((start) => {
            const path = [modulePaths.get(home.owner.name) ?? '', start, ...entry.path.slice(1)];
            const prefix = globalPrefix(entry.method, joinPaths(path), wiring);
            return versions.map((version) => ({ ...served, path: [prefix, version, ...path] }));
          });
        });
    });
  },
};

function named(annotations: Annotation[] | undefined, name: string): Annotation | undefined {
  return annotations?.find(({ target }) => lastName(target) === name);
}

function fieldOf(options: Expr | undefined, name: string): Expr | undefined {
  return options?.kind === 'map' ? options.entries.find(({ key }) => constantText(key) === name)?.value : undefined;
}

function itemsOf(list: Expr | undefined): Expr[] {
  return list?.kind === 'list' ? list.items.map(({ value }) => value) : [];
}

function globalPrefix(method: string, path: string, wiring: Wiring): string {
  const [prefix, options] = settings.get(wiring)?.prefix ?? [];
  const bare = (text: string): string => text.replace(/^\/+|\/+$/g, '');
  const isExcluded = (wiring.items(wiring.member(options, 'exclude')) ?? []).some((item) => {
    const pattern = wiring.text(item) ?? wiring.text(wiring.member(item, 'path'));
    const verb = wiring.symbolOf(wiring.member(item, 'method'))?.split('.').at(-1) ?? 'ALL';
    const [start = '', wildcard] = bare(pattern ?? '').split(/\(\.\*\)|\{?\*/);
    const fits = wildcard === undefined ? bare(path) === start : bare(path).startsWith(start);
    return pattern !== undefined && fits && (verb === 'ALL' || verb === method.toUpperCase());
  });
  return isExcluded ? '' : (wiring.text(prefix) ?? '');
}

/** The part of the path for each version. Only versioning by URI has one. */
function versionsOf(written: Value | undefined, wiring: Wiring): string[] {
  const { versioning } = settings.get(wiring) ?? {};
  const option = (name: string): Value | undefined => wiring.member(versioning?.options, name);
  const given = written ?? option('defaultVersion');
  if (!versioning || !given || !(wiring.symbolOf(option('type'))?.endsWith('.URI') ?? true)) return [''];
  const prefix = option('prefix') ? (wiring.text(option('prefix')) ?? '') : 'v';
  const versions = (wiring.items(given) ?? [given]).slice(0, MAX_ANNOTATION_CHOICES).map((each) => wiring.text(each));
  return versions.map((version) => (version === undefined ? '' : prefix + version));
}

/** By the controller's name, the path that `RouterModule.register` gives to its module. */
function pathsOfControllers(wiring: Wiring): Map<string, string> {
  const controllers = new Map<string, string[]>();
  const paths = new Map<string, string>();
  const addRoutes = (routes: Value | undefined, above: string, depth: number): void => {
    for (const route of depth < MAX_ANNOTATION_CHOICES ? (wiring.items(routes) ?? []) : []) {
      const path = joinPaths([above, wiring.text(wiring.member(route, 'path')) ?? '']);
      const module = wiring.classOf(route) ?? wiring.classOf(wiring.member(route, 'module'));
      if (module) paths.set(module.ir.name, path);
      addRoutes(wiring.member(route, 'children'), path, depth + 1);
    }
  };
  for (const file of wiring.files.values()) {
    for (const made of file.facts.annotations.includes('Module') ? file.ir.classes : []) {
      const options = named(made.annotations, 'Module')?.args[0]?.value;
      if (!options) continue;
      controllers.set(made.name, itemsOf(fieldOf(options, 'controllers')).map(lastName));
      walkExpr(options, {
        expr(expr) {
          if (expr.kind !== 'call' || expr.callee.kind !== 'member' || lastName(expr.callee.object) !== 'RouterModule')
            return;
          if (expr.args[0]) addRoutes(wiring.evaluate(expr.args[0].value, file.path), '', 0);
        },
      });
    }
  }
  return new Map(
    [...paths].flatMap(([module, path]) => (controllers.get(module) ?? []).map((name) => [name, path] as const)),
  );
}
