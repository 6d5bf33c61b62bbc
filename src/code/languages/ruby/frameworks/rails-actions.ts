// From `admin/users#show` to the method that serves it and the filters in front of it.

import type { Value } from '../../../flow/values/values.js';
import type { Annotation, Argument } from '../../../ir/ir.js';
import { constantText, lastName, walkStatements } from '../../../ir/walk.js';
import type { ProjectClass, Wiring } from '../../../wiring/framework.js';
import { MAX_CONTROLLER_ANCESTORS } from '../../limits.js';
import { underscore } from '../context.js';

export interface Action {
  handler?: Value;
  middleware: Value[];
  /** The controller is the project's own, and has neither this method nor its view. */
  absent: boolean;
}

export function findAction(wiring: Wiring, controllerPath: string, action: string): Action {
  const controller = findController(wiring, controllerPath);
  if (!controller) return { middleware: [], absent: false };
  const handler = wiring.member(controller.value, action);
  const names = filtersOf(wiring, controller, action);
  const middleware = names.map((name) => wiring.member(controller.value, name) ?? wiring.constant(name));
  const inheritsActions = controller.libraryBases.some((base) => /Controller$|^InheritedResources/.test(base));
  const hasView = (): boolean =>
    ['html.erb', 'html.haml', 'html.slim', 'json.jbuilder', 'erb', 'js.erb'].some(
      (ending) => wiring.project.endingIn(`${controllerPath}/${action}.${ending}`).length > 0,
    );
  return { handler, middleware, absent: !handler && !inheritsActions && !hasView() };
}

function findController(wiring: Wiring, path: string): ProjectClass | undefined {
  const camel = `${path}_controller`
    .replaceAll('/', '.')
    .replace(/(?:^|_|(?<=\.))([a-z\d])/g, (_all, letter: string) => letter.toUpperCase());
  const direct = wiring.classOf(wiring.global(camel));
  if (direct) return direct;
  // With acronyms such as `API`, only the file knows how the class is spelt.
  const [file] = wiring.project.endingIn(`controllers/${path}_controller.rb`);
  const written = [...(wiring.project.read(file ?? '') ?? '').matchAll(/^[ \t]*(?:module|class) +([\w:]+)/gm)].map(
    ([, name = '']) => name,
  );
  const name = written
    .slice(0, written.findIndex((part) => part.endsWith('Controller')) + 1)
    .join('.')
    .replaceAll('::', '.');
  return underscore(name).replaceAll('_', '') === `${path}controller`.replaceAll('_', '')
    ? wiring.classOf(wiring.global(name))
    : undefined;
}

/** Parents first, as Rails runs them. */
function lineage(wiring: Wiring, made: ProjectClass, seen: Set<unknown>): ProjectClass[] {
  if (seen.size > MAX_CONTROLLER_ANCESTORS)
    wiring.bound(made, 'a controller has too many ancestors to read their filters');
  if (seen.has(made.ir) || seen.size > MAX_CONTROLLER_ANCESTORS) return [];
  seen.add(made.ir);
  const parents = made.ir.bases.flatMap((base) => wiring.classOf(wiring.evaluate(base, made.file)) ?? []);
  return [...parents.flatMap((parent) => lineage(wiring, parent, seen)), made];
}

/** A call of a macro, such as `before_action`, and the filters that it names. */
interface Declaration {
  macro: string;
  names: string[];
}

const DECLARES = /^((skip|prepend|append)_)?(before|around)_(action|filter)$/;
/** Libraries' macros that put a filter of their own in front of the actions. */
const IS_FILTER = /^(http_basic_authenticate_with|(load_and_)?authorize_resource|rate_limit)$/;

function filtersOf(wiring: Wiring, controller: ProjectClass, action: string): string[] {
  const classes = lineage(wiring, controller, new Set());
  let filters: string[] = [];
  for (const { ir, file } of classes) {
    const texts = ({ args }: Annotation, option?: string): string[] =>
      args.filter(({ name }) => name === option).flatMap(({ value }) => wiring.texts(wiring.evaluate(value, file)));
    for (const annotation of ir.annotations ?? []) {
      const written = lastName(annotation.target);
      const only = texts(annotation, 'only');
      const applies = (only.length === 0 || only.includes(action)) && !texts(annotation, 'except').includes(action);
      const declarations = DECLARES.test(written)
        ? [{ macro: written, names: texts(annotation) }]
        : declarationsIn(wiring, classes, written, action);
      for (const { macro, names } of declarations) {
        const isSkip = macro.startsWith('skip_');
        // A method that is declared as a filter again loses its earlier place, for every action. Blocks have no name.
        const isRedeclared = !isSkip && DECLARES.test(macro);
        filters = filters.filter(
          (name) => !names.includes(name) || !(applies || (isRedeclared && !name.includes(' block '))),
        );
        if (applies && macro.startsWith('prepend_')) filters.unshift(...names);
        else if (applies && !isSkip) filters.push(...names);
      }
    }
  }
  return filters;
}

/** What a macro declares. One of the project's own, such as `allow_guests`, is read. */
function declarationsIn(
  wiring: Wiring,
  classes: readonly ProjectClass[],
  macro: string,
  action: string,
): Declaration[] {
  const method = classes.map(({ value }) => wiring.functionOf(wiring.member(value, macro))?.ir).findLast(Boolean);
  if (!method && macro === 'allow_unauthenticated_access')
    return [{ macro: 'skip_before_action', names: ['require_authentication'] }];
  if (!method) return IS_FILTER.test(macro) ? [{ macro, names: [macro] }] : [];
  const declarations: Declaration[] = [];
  let hasBranch = false;
  let isUnread = false;
  walkStatements(method.body, {
    statement({ kind }) {
      hasBranch ||= kind === 'if';
    },
    expr(expr) {
      hasBranch ||= expr.kind === 'conditional';
      if (expr.kind !== 'call' || !DECLARES.test(lastName(expr))) return;
      const names = expr.args.flatMap(({ name, value }) => (name ? [] : (constantText(value) ?? [])));
      const covers = coversAction(expr.args, action);
      isUnread ||= covers === undefined;
      if (covers !== false) declarations.push({ macro: lastName(expr), names });
    },
  });
  if (declarations.length === 0 || !(hasBranch || isUnread)) return declarations;
  const names = declarations.flatMap((declaration) => declaration.names);
  return [
    { macro: 'skip_before_action', names },
    { macro: 'before_action', names: [UNREAD_FILTER] },
  ];
}

/** Stands for filters that may or may not run. No method has this name, so the route's access is not known. */
const UNREAD_FILTER = 'filters that a macro chooses';

/** By the options that are written inside a macro. Nothing, if one of them is computed or is a condition. */
function coversAction(args: readonly Argument[], action: string): boolean | undefined {
  let covers = true;
  for (const { name, value } of args) {
    if (name === 'if' || name === 'unless') return undefined;
    if (name !== 'only' && name !== 'except') continue;
    const actions = (value.kind === 'list' ? value.items.map((item) => item.value) : [value]).map(constantText);
    if (actions.includes(undefined)) return undefined;
    covers &&= actions.includes(action) === (name === 'only');
  }
  return covers;
}
