// The macros of a controller that routing does not place: those under a condition, or within a block.
import type { ProjectClass } from '../../flow/values/values.js';
import { symbol } from '../../ir/make.js';
import { constantText } from '../../ir/walk.js';
import { argumentsOfMark, type Marked, markName, spotOf } from '../layers.js';
import { flatten, textIn } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import type { World } from '../world.js';
import { callsIn } from './call-chains.js';

const NAMES_FILTERS = /^(?:(?:skip|prepend|append)_)?(?:before|around)_(?:action|filter)$/;
const IS_FILTER = /^(?:http_basic_authenticate_with|(?:load_and_)?authorize_resource)$/;
const ALLOWS_STRANGERS = 'allow_unauthenticated_access';
const ONLY_IN_DEVELOPMENT = /\bif Rails\.env\.(?:development|test|local)\?\s*$/;

export interface LooseMacro extends Marked {
  isConditional: boolean;
}

/** Parents first, as Rails runs them. */
export function looseMacros(world: World, controller: ProjectClass | undefined): LooseMacro[] {
  return (controller ? world.ancestry(controller).classes.toReversed() : []).flatMap((owner) =>
    world.once(owner, 'loose macros ', () => macrosIn(world, owner)),
  );
}

function macrosIn(world: World, owner: ProjectClass): LooseMacro[] {
  const bodies = owner.parts.flatMap(({ file, ir }) =>
    ir.methods.flatMap((index) => (file.ir.functions[index]?.name === '' ? (world.closure(file, index) ?? []) : [])),
  );
  return bodies.flatMap((closure) =>
    callsIn(closure)
      .filter(({ name }) => NAMES_FILTERS.test(name) || IS_FILTER.test(name) || name === ALLOWS_STRANGERS)
      .map(({ name, args, at }) => ({
        annotation: { target: symbol(name), args, at },
        closure,
        isConditional: !closure.ir.body.some(
          (each) => each.kind === 'evaluate' && each.value.kind === 'call' && each.value.at === at,
        ),
      }))
      .filter((macro) => !ONLY_IN_DEVELOPMENT.test(world.lines(closure.file.path)[spotOf(macro).line - 1] ?? '')),
  );
}

export function isSkip(mark: Marked): boolean {
  return markName(mark).startsWith('skip_') || markName(mark) === ALLOWS_STRANGERS;
}

/** A branch that also defines a method is read as if it always ran. */
export function isInBranch(world: World, mark: Marked): boolean {
  const { file, line } = spotOf(mark);
  const lines = world.lines(file);
  const depth = lines[line - 1]?.search(/\S/) ?? 0;
  const header = lines.slice(0, line - 1).findLast((above) => /\S/.test(above.slice(0, depth)));
  return /^\s*(?:if|unless|elsif|else)\b/.test(header ?? '');
}

export function hasCondition(world: World, mark: Marked): boolean {
  return mark.annotation.args.some(({ name }) => name === 'if' || name === 'unless') || isInBranch(world, mark);
}

/** The filters that the macro declares or skips. */
export function filtersNamedBy(mark: Marked): string[] {
  const macro = markName(mark);
  if (macro === ALLOWS_STRANGERS) return ['require_authentication'];
  if (!NAMES_FILTERS.test(macro)) return [macro];
  return mark.annotation.args.flatMap(({ name, value }) => (name ? [] : (constantText(value) ?? [])));
}

/** False only where its `only` or `except` is seen to leave the action out. */
export function mayCoverAction(visit: Visit, mark: Marked, action: string | undefined): boolean {
  const { named } = argumentsOfMark(visit, mark);
  const [only, except] = ['only', 'except'].map((option) => flatten([named.get(option) ?? []].flat()).map(textIn));
  if (action === undefined) return true;
  return !except?.includes(action) && (!only?.length || only.includes(action) || only.includes(undefined));
}
