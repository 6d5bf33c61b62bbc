// Which rules about routes a call or an annotation fits, and what they say of methods and parameters.

import type { Binding, DeclaringFile } from '../contract/language.js';
import type { Annotation, CallExpr, FileIR, Parameter } from '../ir/ir.js';
import { lastName } from '../ir/walk.js';
import type { Listed, Section } from '../rules/routing.js';
import type { RouteRule } from '../rules/routing-schema.js';
import type { RuleSet } from '../rules/rule-set.js';

export const VERBS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS', 'CONNECT', 'TRACE'];
const OPERATIONS = ['QUERY', 'MUTATION', 'SUBSCRIPTION'];

/** `symbol` is absent where the receiver's type is unknown. */
export function fitsCall(
  listed: Listed,
  symbol: string | undefined,
  imports: readonly string[],
  rules: RuleSet,
): boolean {
  const { package: pattern } = listed.rule;
  if (listed.symbol === symbol) return true;
  if (pattern === undefined) return listed.symbol.startsWith('*.');
  return (symbol === undefined ? imports : [symbol]).some((name) => rules.matches(pattern, name));
}

/** Judged from one file, where the project's own classes are not known. So a user's rule fits by its last name. */
export function mayRegisterByRule(call: CallExpr, symbol: string | undefined, ir: FileIR, rules: RuleSet): boolean {
  const listed = call.args.length > 0 ? rules.routing.calls.get(lastName(call.callee)) : undefined;
  return (listed ?? []).some((each) => {
    if (each.section === 'middleware') return false;
    const mayBeUnknown = each.rule.package !== undefined && call.args.some(({ value }) => value.kind !== 'constant');
    return each.fromUser || each.symbol === symbol || (mayBeUnknown && fitsCall(each, undefined, ir.imports, rules));
  });
}

export type AnnotatedFile = Pick<DeclaringFile, 'symbolOf'> & { imports: readonly string[] };

export function rulesOfAnnotation<Which extends Section>(
  section: Which,
  annotation: Annotation,
  file: AnnotatedFile,
  rules: RuleSet,
): Listed<Which>['rule'][] {
  return listedForAnnotation(annotation, file, rules)
    .filter((each) => each.section === section)
    .map(({ rule }) => rule) as Listed<Which>['rule'][];
}

export function listedForAnnotation(
  { target }: Annotation,
  { symbolOf, imports }: AnnotatedFile,
  rules: RuleSet,
): Listed[] {
  const fits = ({ symbol, rule }: Listed): boolean => {
    const { package: pattern } = rule;
    if (pattern !== undefined) return imports.some((name) => rules.matches(pattern, name));
    const home = symbol.slice(0, Math.max(0, symbol.lastIndexOf('.')));
    // A wildcard import leaves the package open.
    return (
      /^\*?$/.test(home) || symbolOf(target) === symbol || imports.some((name) => name.replace(/\.\*$/, '') === home)
    );
  };
  return (rules.routing.annotations.get(lastName(target)) ?? []).filter(fits);
}

/** The verb among the words of a name such as `add_get` or `MapPost`. */
export function verbIn(name: string, known: readonly string[] = VERBS): string | undefined {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toUpperCase()
    .split('_');
  return known.find((verb) => words.includes(verb));
}

export function methodOf({ method, type }: RouteRule, name: string): string {
  return method?.toUpperCase() ?? verbIn(name, type === 'http' ? VERBS : type === 'graphql' ? OPERATIONS : []) ?? 'ANY';
}

export function methodNamed(written: string): string {
  return /^(\*|all)$/i.test(written) ? 'ANY' : written.toUpperCase();
}

export const NUMBER: Binding = { type: 'int', input: true };
const NUMERIC_SEGMENT =
  /<(?:int|float|uuid|slug):(\w+)>|[<{](\w+):(?:int|float|uuid|\\d\+|\[0-9\]\+)[>}]|<(\w+)>(?:\\d|\[0-9\])[+*]\)/g;

/** A parameter that is filled from the path. `isWrapped` says that one of the project's decorators stands in front. */
export function pathPart({ name, rest }: Parameter, path: string, isWrapped: boolean): Binding {
  // What the path does not name comes from the decorator, which is run: the caller's account, or a parsed body.
  if (isWrapped && !rest && !path.includes(name) && !/[*(]/.test(path)) return 'declared';
  return [...path.matchAll(NUMERIC_SEGMENT)].some((found) => found.includes(name)) ? NUMBER : 'text';
}

export function bindingsOf(
  rule: RouteRule,
  handler: AnnotatedFile & { parameters: readonly Parameter[]; isWrapped?: boolean },
  path: string,
  rules: RuleSet,
): Binding[] {
  return handler.parameters.map((parameter, position): Binding => {
    const [annotated] = (parameter.annotations ?? []).flatMap((each) =>
      rulesOfAnnotation('bindings', each, handler, rules),
    );
    const further = rule.further ?? (rule.parameters ? 'declared' : 'input');
    const holds = annotated?.is ?? rule.parameters?.[position] ?? further;
    if (holds === 'path') return pathPart(parameter, path, handler.isWrapped === true);
    const { supplied } = rule;
    if (
      holds === 'input' &&
      !annotated &&
      supplied &&
      parameter.type &&
      rules.matches(supplied, lastName(parameter.type))
    )
      return { supplied: `^${lastName(parameter.type).replace(/\W/g, '.')}$` };
    return holds === 'input' || holds === 'text' || holds === 'guessed' || holds === 'declared'
      ? holds
      : { type: holds };
  });
}
