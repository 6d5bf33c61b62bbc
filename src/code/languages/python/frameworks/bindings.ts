// What the parameters of handlers hold.
import type { Parameter } from '../../../ir/ir.js';
import type { HandlerFunction, Route } from '../../../wiring/framework.js';
import type { Binding } from '../../language.js';
import { FREE_FORM_HINT, HARMLESS_HINT } from '../types.js';

type Binder = Route['bind'];

/** The symbol of the sink for text that a handler returns as a page. */
export const RETURNED_PAGE = 'page.returned';

export const NUMBER: Binding = { type: 'int', input: true };
const NUMERIC_SEGMENT =
  /<(?:int|float|uuid|slug):(\w+)>|[<{](\w+):(?:int|float|uuid|\\d\+|\[0-9\]\+)[>}]|<(\w+)>(?:\\d|\[0-9\])[+*]\)/g;

export const noInput: Binder = () => [];
export const allInput = ({ ir }: HandlerFunction): Binding[] => ir.parameters.map(() => 'input');

/** For a framework that converts each argument to the type that its hint names. */
export function convertedInput(parameter: Parameter): Binding {
  const hint = parameter.type?.kind === 'symbol' ? parameter.type.name : undefined;
  if (hint === HARMLESS_HINT) return NUMBER;
  return hint === FREE_FORM_HINT || parameter.rest ? 'input' : 'text';
}

/** Every parameter is input, but for those that the framework fills itself. */
export function inputExcept(
  isInjected: (parameter: Parameter, handler: HandlerFunction) => boolean,
): (handler: HandlerFunction) => Binding[] {
  return (handler) =>
    handler.ir.parameters.map((parameter) => (isInjected(parameter, handler) ? 'declared' : convertedInput(parameter)));
}

export function typeOf(parameter: Parameter, handler: HandlerFunction): string {
  return (parameter.type && handler.symbolOf(parameter.type)) ?? '';
}

/** Objects of the given library types, then the parts of the path. */
export function pathArguments(path: string, ...leading: string[]): Binder {
  const numeric = new Set([...path.matchAll(NUMERIC_SEGMENT)].map((found) => found[1] ?? found[2] ?? found[3]));
  return ({ ir, isWrapped }, fullPath) =>
    ir.parameters.map(({ name, rest }, position) => {
      const type = leading[position];
      if (type && !rest) return { type };
      // What the path does not name comes from the decorator, which is run: the caller's account, or a parsed body.
      if (isWrapped && !rest && !fullPath.includes(name) && !/[*(]/.test(fullPath)) return 'declared';
      return numeric.has(name) ? NUMBER : 'text';
    });
}
