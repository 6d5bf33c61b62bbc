// The entry points that rules declare by annotations on methods and their classes.

import type { DeclaredEntry, DeclaringFile } from '../contract/language.js';
import type { Annotation, Expr } from '../ir/ir.js';
import { constantText, lastName } from '../ir/walk.js';
import { MAX_ANNOTATION_CHOICES } from '../limits.js';
import type { RuleSet } from '../rules/rule-set.js';
import type { ArgumentChoice } from '../rules/schema.js';
import { bindingsOf, methodNamed, methodOf, rulesOfAnnotation } from './route-rules.js';

export function annotatedEntries({ ir, symbolOf }: DeclaringFile, rules: RuleSet): DeclaredEntry[] {
  if (rules.routing.annotations.size === 0) return [];
  const file = { symbolOf, imports: ir.imports };
  return ir.functions.flatMap(({ annotations = [], owner, name, parameters }, index) =>
    annotations.flatMap((annotation) => {
      const [rule] = rulesOfAnnotation('routes', annotation, file, rules);
      if (!rule) return [];
      const isPath = rule.type === 'http' || rule.type === 'websocket';
      const onClass = ir.classes[owner ?? -1]?.annotations ?? [];
      const [prefixes] = onClass.flatMap((outer) =>
        rulesOfAnnotation('mounts', outer, file, rules)
          .filter(({ type }) => type === rule.type)
          .map(({ prefix }) => valuesOf(outer, prefix)),
      );
      if (rule.needs_mount && !prefixes) return [];
      const listed = valuesOf(annotation, rule.methods).map((method) => constantText(method) ?? lastName(method));
      const methods = orElse(listed.map(methodNamed), methodOf(rule, lastName(annotation.target)));
      const own = valuesOf(annotation, rule.path);
      // Only a path has a prefix. Any other name on the class stands for one that the method lacks.
      const paths = orElse<string | Expr>(own, rule.fixed_path ?? (isPath ? '' : (prefixes?.[0] ?? name)));
      const middleware = valuesOf(annotation, rule.middleware ?? []).map(
        (each) => constantText(each) ?? lastName(each),
      );
      const bindings = bindingsOf(rule, { ...file, parameters }, '', rules);
      const { type, framework, returns } = rule;
      const common = { type, framework, returns, bindings, middleware, at: annotation.at, function: index };
      return orElse<string | Expr>((isPath && prefixes) || [], '').flatMap((prefix) =>
        paths.flatMap((path) => methods.map((method) => ({ ...common, method, path: [prefix, path] }))),
      );
    }),
  );
}

function orElse<Item>(items: Item[], fallback: Item): Item[] {
  return items.length > 0 ? items : [fallback];
}

/** The first of the chosen arguments that is given. A list gives its items. */
function valuesOf({ args }: Annotation, choices: ArgumentChoice): Expr[] {
  const positional = args.filter(({ name }) => name === undefined).map(({ value }) => value);
  const options = positional.flatMap((value) => (value.kind === 'map' ? value.entries : []));
  const chosen = (choice: string | number): Expr | undefined => {
    if (typeof choice === 'number') return positional[choice]?.kind === 'map' ? undefined : positional[choice];
    return (args.find(({ name }) => name === choice) ?? options.find(({ key }) => constantText(key) === choice))?.value;
  };
  const value = choices.map(chosen).find(Boolean);
  if (!value) return [];
  return value.kind === 'list' ? value.items.slice(0, MAX_ANNOTATION_CHOICES).map((item) => item.value) : [value];
}
