// Patterns of paths that stand in `application.yml`, and not in the code.
import { parseAllDocuments } from 'yaml';
import { fieldsOf } from '../../../core/json.js';
import type { Closure } from '../../flow/values/values.js';
import type { Annotation, EachStatement, Expr } from '../../ir/ir.js';
import { constantText, lastName, walkExpr, walkStatements } from '../../ir/walk.js';
import { markName, marksOfClass } from '../layers.js';
import { MAX_WRAPPERS } from '../limits.js';
import { matchesPath } from '../visit/builtins.js';
import { constant, flatten, list, type Term } from '../visit/terms.js';
import type { World } from '../world.js';
import { loosePaths } from './gathered-lists.js';
import { classIn, type Route } from './route.js';
import { isSameApplication, moduleOf } from './spring-modules.js';

/** Spring reads `publicUrls` and `public-urls` alike. */
const relaxed = (key: string): string => key.replace(/[-_]|\[\d+\]/g, '').toLowerCase();

function settingsFiles(route: Route): string[] {
  const { world, point } = route;
  return world.once(world, `settings of ${moduleOf(point.file)}`, () =>
    world.machine.program.project.paths.filter(
      (path) =>
        /(?:^|\/)(?:application|bootstrap)[\w-]*\.(?:ya?ml|properties)$/.test(path) &&
        !path.includes('src/test/') &&
        isSameApplication(route, path),
    ),
  );
}

/** Patterns that are read from the settings or gathered at start-up may cover a path that is written down somewhere. */
export function mayBeListed(route: Route, closure: Closure, patterns: readonly Term[]): boolean {
  const { world, point } = route;
  const possible = [...flatten(patterns).flatMap(({ among = [] }) => among), ...loosePaths(world, closure)];
  if (possible.some((pattern) => matchesPath(String(pattern), point.path))) return true;
  const written = world.once(world, `paths listed in ${moduleOf(point.file)}`, () => {
    const found = settingsFiles(route).flatMap((path) =>
      [...world.text(path).matchAll(/(?<=["'\s,=[])\/[\w*{][\w*{}./-]*/g)].map(([pattern]) => pattern),
    );
    return [...new Set(found)].filter((pattern) => !/^\/\*+\/?$/.test(pattern));
  });
  return written.length === 0 || written.some((pattern) => matchesPath(pattern, point.path));
}

/** The list that an argument takes from the settings, where every profile that gives one gives the same. */
export function configuredList(route: Route, closure: Closure, argument: Expr): Term | undefined {
  const { world } = route;
  const key = world.once(closure.ir, argument, () => keyOf(world, closure, argument));
  if (key === undefined) return undefined;
  const [first, ...others] = settingsFiles(route).flatMap((path) =>
    world
      .once(world, `lists in ${path}`, () => listsIn(path, world.text(path)))
      .flatMap((lists) => {
        const found = lists.get(relaxed(key));
        return found ? [found] : [];
      }),
  );
  const isSure = first?.every((item) => !item.includes('${')) && others.every((each) => each.join() === first.join());
  return isSure ? list((first ?? []).map(constant)) : undefined;
}

/** A field with `@Value`, or a getter of a class with `@ConfigurationProperties`, perhaps gone through in a loop. */
function keyOf(world: World, { ir, owner }: Closure, argument: Expr): string | undefined {
  let source = argument;
  walkStatements(ir.body, {
    statement(statement) {
      if (statement.kind === 'each' && argument.kind === 'name' && itemOf(statement) === argument.name)
        source = statement.over;
    },
  });
  const fieldOf = (expr: Expr) => {
    const found = owner && (expr.kind === 'name' || expr.kind === 'member') ? world.field(owner, expr.name) : undefined;
    const [part] = found?.owner.parts ?? [];
    return (
      found && part && { ...found.field, made: found.field.type && classIn(world.resolve(part, found.field.type)) }
    );
  };
  const firstText = (annotation: Annotation | undefined) => constantText(annotation?.args[0]?.value);
  const keys = new Set<string>();
  walkExpr(source, {
    expr(expr) {
      const injected = firstText(fieldOf(expr)?.annotations?.find(({ target }) => lastName(target) === 'Value'));
      const named = /^\$\{([\w.-]+)\}$/.exec(injected ?? '')?.[1];
      if (named) keys.add(named);
      if (expr.kind !== 'member' || !/^get[A-Z]/.test(expr.name)) return;
      const marks = marksOfClass(world, fieldOf(expr.object)?.made);
      const prefix = firstText(marks.find((mark) => markName(mark) === 'ConfigurationProperties')?.annotation);
      if (prefix) keys.add(`${prefix}.${expr.name.slice('get'.length)}`);
    },
  });
  return keys.size === 1 ? [...keys][0] : undefined;
}

/** A loop's variable is given its type by the first statement of the body. */
function itemOf({ body: [first] }: EachStatement): string | undefined {
  const assigned = first?.kind === 'evaluate' && first.value.kind === 'assign' ? first.value : undefined;
  return assigned?.target.kind === 'name' ? assigned.target.name : undefined;
}

/** One table for each document of the file. */
function listsIn(path: string, text: string): Map<string, string[]>[] {
  const tableOf = (document: unknown): Map<string, string[]> => {
    const lists = new Map<string, string[]>();
    const add = (key: string, value: unknown, depth: number): void => {
      if (typeof value === 'string')
        lists.set(key, [...(lists.get(key) ?? []), ...value.split(',').map((item) => item.trim())]);
      else if (depth > MAX_WRAPPERS) return;
      else if (Array.isArray(value)) for (const item of value) add(key, item, depth + 1);
      else
        for (const [name, inner] of Object.entries(fieldsOf(value)))
          add(key ? `${key}.${relaxed(name)}` : relaxed(name), inner, depth + 1);
    };
    add('', document, 0);
    return lists;
  };
  if (!path.endsWith('.properties'))
    return parseAllDocuments(text, { uniqueKeys: false, logLevel: 'silent' }).map(({ contents }) =>
      tableOf(contents?.toJSON()),
    );
  const lines = text.replace(/\\\r?\n/g, '').matchAll(/^[ \t]*([\w.[\]-]+)[ \t]*[=:](.*)$/gm);
  return [tableOf(Object.fromEntries([...lines].map(([, key, value]) => [key, value])))];
}
