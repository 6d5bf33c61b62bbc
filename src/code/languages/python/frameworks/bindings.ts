// What the parameters of handlers hold.

import type { Binding } from '../../../contract/language.js';
import { NUMBER, pathPart } from '../../../inventory/route-rules.js';
import type { Parameter } from '../../../ir/ir.js';
import type { HandlerFunction, Route } from '../../../wiring/framework.js';
import { FREE_FORM_HINT, HARMLESS_HINT } from '../types.js';

type Binder = Route['bind'];

/** The symbol of the sink for text that a handler returns as a page. */
export const RETURNED_PAGE = 'page.returned';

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
export function pathArguments(...leading: string[]): Binder {
  return ({ ir, isWrapped }, path) =>
    ir.parameters.map((parameter, position) => {
      const type = leading[position];
      return type && !parameter.rest ? { type } : pathPart(parameter, path, isWrapped);
    });
}
