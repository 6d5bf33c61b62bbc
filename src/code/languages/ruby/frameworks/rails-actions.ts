// From `admin/users#show` to the method that serves it and the filters in front of it.

import type { Value } from '../../../flow/values/values.js';
import type { Annotation } from '../../../ir/ir.js';
import { lastName } from '../../../ir/walk.js';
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

function filtersOf(wiring: Wiring, controller: ProjectClass, action: string): string[] {
  let filters: string[] = [];
  for (const { ir, file } of lineage(wiring, controller, new Set())) {
    const texts = ({ args }: Annotation, option?: string): string[] =>
      args.filter(({ name }) => name === option).flatMap(({ value }) => wiring.texts(wiring.evaluate(value, file)));
    for (const annotation of ir.annotations ?? []) {
      const macro = lastName(annotation.target);
      const only = texts(annotation, 'only');
      // A method that is declared as a filter again loses its earlier place, for every action. Blocks have no name.
      const redeclared = /^(?!skip_).*_(action|filter)$/.test(macro) ? texts(annotation) : [];
      filters = filters.filter((name) => !redeclared.includes(name) || name.includes(' block '));
      if (
        macro === 'layout' ||
        (only.length > 0 && !only.includes(action)) ||
        texts(annotation, 'except').includes(action)
      )
        continue;
      const isOpening = macro === 'allow_unauthenticated_access';
      const names = isOpening
        ? ['require_authentication']
        : /_(action|filter)$/.test(macro)
          ? texts(annotation)
          : [macro];
      filters = filters.filter((name) => !names.includes(name));
      if (macro.startsWith('prepend_')) filters.unshift(...names);
      else if (!macro.startsWith('skip_') && !isOpening) filters.push(...names);
    }
  }
  return filters;
}
