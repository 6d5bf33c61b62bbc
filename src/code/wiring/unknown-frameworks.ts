// A framework that no rule describes still shows itself: by a call that pairs a path or a topic with a function, or by a
// table of such pairs. What it passes to that function is likely input.
import { isBuiltin } from 'node:module';
import type { Binding, Language } from '../contract/language.js';
import { objectsOf, type Value } from '../flow/values/values.js';
import { verbIn } from '../inventory/route-rules.js';
import { PATH, ROUTES, subscribes } from '../inventory/unknown-routers.js';
import { sourceName } from '../ir/builder.js';
import { lastName } from '../ir/walk.js';
import { isAsset, isProductFile } from '../names/paths.js';
import type { RuleSet } from '../rules/rule-set.js';
import type { Framework, Place, Route, Wiring, WiringCall } from './framework.js';
import { methodsIn } from './ruled-calls.js';

/** A client's callback has such a first parameter. */
const ANSWER = /^\$?_?(err|error|res|resp|response|data|result|json|body)$/i;
const SUPPLIED =
  /^\$?_?(res|resp|response|reply|next|done|cb|callback|ack|self|cls|db|session|logger|app|client|user)$/i;
const PATH_FIELD = /^(path|url|uri|route|pattern)$/i;
const HANDLER_FIELD = /^(handler(_?func)?|handle|controller|callback|endpoint|fn|func)$/i;
/** Levels of lists and objects in which a table is looked for. */
const TABLE_DEPTH = 3;

interface Row {
  methods: string[];
  path: string;
  handler: Value;
}

export function unknownFrameworks(rules: RuleSet, { semantics }: Language): Framework {
  const tables: Value[] = [];
  const isServed = (file: string): boolean => isProductFile(file) && !isAsset(file) && !/\.[jt]sx$/.test(file);

  const bind: Route['bind'] = ({ ir: { parameters } }) => {
    const names = parameters.map(({ name }) => sourceName(name));
    const likely = rules.likelyHandlers.find(
      (rule) =>
        rule.parameters.length > 1 && rule.parameters.every((pattern, at) => rules.matches(pattern, names[at] ?? '')),
    );
    return (
      likely?.types.map((type) => ({ type })) ??
      parameters.map(({ type }, at): Binding => {
        const isDeclared = !semantics.runsModules && type !== undefined && !/^string$/i.test(lastName(type));
        return isDeclared || SUPPLIED.test(names[at] ?? '') ? 'declared' : 'guessed';
      })
    );
  };
  const add = ({ file, at }: Place, type: Route['type'], { methods, path, handler }: Row, wiring: Wiring): void => {
    for (const method of methods) wiring.route({ file, at, type, framework: 'unknown', method, path, handler, bind });
  };

  return {
    onCall(call, wiring) {
      if (call.args.length === 0 || !isUnknownLibrary(call, wiring, rules) || !isServed(call.file)) return undefined;
      tables.push(...call.args);
      const handler = call.decorated ?? call.args.findLast((value) => value.shapes[0]?.kind === 'function');
      const first = wiring.functionOf(handler)?.ir.parameters[0];
      const written = wiring.text(call.args[0]);
      if (!handler || written === undefined || (first && ANSWER.test(sourceName(first.name)))) return undefined;
      const [, method, path] = PATH.exec(written) ?? [];
      if (path && ROUTES.test(call.name)) {
        const listed = call.named.get('methods') ?? call.named.get('method');
        const methods = listed ? methodsIn([listed], wiring) : [method ?? verbIn(call.name) ?? 'ANY'];
        add(call, 'http', { methods, path, handler }, wiring);
      } else if (first && subscribes(call.name, written))
        add(call, 'queue', { methods: ['ANY'], path: written, handler }, wiring);
      return undefined;
    },

    finish(wiring) {
      const modules = semantics.runsModules ? [...wiring.files.values()].filter(({ facts }) => !facts.template) : [];
      const values = modules.flatMap(({ path }) => (isServed(path) ? wiring.variablesOf(path) : []));
      const routed = new Set(wiring.routes().map(({ handler }) => wiring.functionOf(handler)?.ir));
      const seen = new Set<object>();
      for (const row of [...tables, ...values].flatMap((value) => rowsIn(value, wiring, seen, 0))) {
        const found = wiring.functionOf(row.handler);
        if (found && !routed.has(found.ir) && isServed(found.file))
          add({ file: found.file, at: found.ir.at }, 'http', row, wiring);
      }
    },
  };
}

/** The call is into a package that the file imports, and of which the rules know nothing. */
function isUnknownLibrary({ symbol, file }: WiringCall, wiring: Wiring, rules: RuleSet): boolean {
  const imported = symbol && wiring.importsOf(file).find((name) => symbol.startsWith(`${name}.`));
  return Boolean(imported) && !isBuiltin(imported as string) && !rules.symbols.resolve(imported as string).known;
}

/** `{ '/a': handler }`, `{ method, path, handler }` or `['GET', '/a', handler]`. */
function rowsIn(value: Value, wiring: Wiring, seen: Set<object>, depth: number): Row[] {
  const [object] = objectsOf(value);
  if (!object || object.form === 'library' || seen.has(object)) return [];
  seen.add(object);
  const fields = wiring.entries(value);
  const isFunction = (field: Value): boolean => field.shapes[0]?.kind === 'function';
  const field = (name: RegExp, fits: (value: Value) => boolean): Value | undefined =>
    fields.find(([key, held]) => (object.form === 'list' || name.test(key)) && fits(held))?.[1];
  const path = wiring.text(field(PATH_FIELD, (held) => wiring.text(held)?.[0] === '/'));
  const handler = path === undefined ? undefined : field(HANDLER_FIELD, isFunction);
  if (path !== undefined && handler) {
    const verbs = field(/^(methods?|verb)$/i, (held) =>
      methodsIn([held], wiring).every((name) => verbIn(name) === name),
    );
    return [{ methods: verbs ? methodsIn([verbs], wiring) : ['ANY'], path, handler }];
  }
  return fields.flatMap(([key, held]): Row[] => {
    const [, method = 'ANY', keyed] = PATH.exec(key) ?? [];
    if (keyed === undefined) return depth < TABLE_DEPTH ? rowsIn(held, wiring, seen, depth + 1) : [];
    if (isFunction(held)) return [{ methods: [method], path: keyed, handler: held }];
    const verbs = wiring
      .entries(held)
      .filter(([name, each]) => verbIn(name) === name.toUpperCase() && isFunction(each));
    return verbs.map(([name, each]) => ({ methods: [name.toUpperCase()], path: keyed, handler: each }));
  });
}
