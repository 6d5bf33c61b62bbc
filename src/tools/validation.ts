import { createRequire } from 'node:module';
import type { Ajv, ErrorObject, Options, ValidateFunction } from 'ajv';
import { truncate } from '../core/escape.js';
import { copyJson, ExactNumber, plainNumbers } from '../core/exact-json.js';
import { isDeeperThan, isObject } from '../core/json.js';
import type { JsonSchema } from '../core/tool.js';
import { withinTime } from './deadline.js';
import { holdsRounded, isRounded, withExactKeywords } from './exact-keywords.js';
import { MAX_ARGUMENT_DEPTH, MAX_ARGUMENT_PROBLEMS, MAX_MATCHING_MS } from './limits.js';
import { nearestNames } from './names.js';
import { shortTypeOf } from './signature.js';

export interface ArgumentProblem {
  /** Such as `arguments.edits[0].oldText`. */
  path: string;
  expected: string;
  found: string;
}

const require = createRequire(import.meta.url);
/** By whether they compare exactly, which is slower and seldom needed. */
type Validators = Map<boolean, ValidateFunction | undefined>;
const compiled = new WeakMap<JsonSchema, { validators: Validators; holdsRounded: boolean; mayBeSlow: boolean }>();
const COUNT_KEYWORD = /^(?:min|max)(?:Length|Items|Properties|Contains)$/;
/** References can fan out exponentially, and unique items are compared in pairs. Other checks need no clock. */
const SLOW_KEYWORD = /"(?:\$\w*[rR]ef|uniqueItems)":/;

/** What is wrong with `input`; nothing if it fits. What cannot be checked, or not in time, is left to the server. */
export function checkArguments(schema: JsonSchema, input: unknown): ArgumentProblem[] {
  if (isDeeperThan(input, MAX_ARGUMENT_DEPTH)) {
    return [{ path: 'arguments', expected: `at most ${MAX_ARGUMENT_DEPTH} levels of nesting`, found: 'more' }];
  }
  const known = compiled.get(schema) ?? {
    validators: new Map() as Validators,
    holdsRounded: holdsRounded(schema),
    mayBeSlow: SLOW_KEYWORD.test(JSON.stringify(schema)),
  };
  compiled.set(schema, known);
  const isExact = known.holdsRounded || holdsRounded(input);
  if (!known.validators.has(isExact)) known.validators.set(isExact, compile(withRoundedNumbersOnly(schema), isExact));
  const validate = known.validators.get(isExact);
  if (!validate) return [];
  try {
    const check = (): boolean => validate.call(input, plainNumbers(input));
    const fits = known.mayBeSlow || isExact ? withinTime(MAX_MATCHING_MS, check) : check();
    if (fits !== false) return [];
  } catch {
    // A schema that refers to itself and nothing else never ends.
    return [];
  }
  const errors = (validate.errors ?? []).slice(0, 100 * MAX_ARGUMENT_PROBLEMS);
  // Where a value fits no branch of a union, the union says it better than each branch, unless one got further.
  const unions = new Set(errors.filter(isUnion).map((error) => error.instancePath));
  const telling = errors.filter(
    (error) => isUnion(error) || error.keyword !== 'type' || !unions.has(error.instancePath),
  );
  return telling.slice(0, MAX_ARGUMENT_PROBLEMS).map((error) => problemOf(error, schema));
}

export function describeProblems(problems: readonly ArgumentProblem[]): string {
  return problems.map(({ path, expected, found }) => `${path}: expected ${expected}, found ${found}`).join('\n');
}

function withRoundedNumbersOnly(schema: JsonSchema): JsonSchema {
  return copyJson(schema, (key, item) =>
    item instanceof ExactNumber && (COUNT_KEYWORD.test(key) || !isRounded(item)) ? item.valueOf() : item,
  );
}

function compile(
  { $schema: dialect, $async: _async, ...schema }: JsonSchema,
  isExact: boolean,
): ValidateFunction | undefined {
  const options: Options = {
    strict: false,
    allErrors: true,
    verbose: true,
    meta: false,
    validateSchema: false,
    validateFormats: false,
    ownProperties: true,
    multipleOfPrecision: 9,
    logger: false,
    passContext: isExact,
    code: { regExp: Object.assign(linearPattern, { code: 'linearPattern' }) },
  };
  // Servers often leave out the dialect and mean draft 7, so that one is tried when the default does not compile.
  for (const module of /draft-0\d/.test(String(dialect)) ? ['ajv'] : ['ajv/dist/2020.js', 'ajv']) {
    try {
      const Validator = require(module) as typeof Ajv;
      const ajv = new Validator(options).removeKeyword('id');
      return (isExact ? withExactKeywords(ajv) : ajv).compile(schema);
    } catch {
      // Try the next dialect.
    }
  }
  return undefined;
}

/** A server's pattern runs on a model's text, so it must not backtrack. One that RE2 cannot run is left to the server. */
function linearPattern(source: string): { test(text: string): boolean; toString(): string } {
  const { RE2JS } = require('re2js') as typeof import('re2js');
  try {
    const pattern = RE2JS.compile(RE2JS.translateRegExp(source));
    return { test: (text) => pattern.matcher(text).find(), toString: () => source };
  } catch {
    return { test: () => true, toString: () => source };
  }
}

function isUnion(error: ErrorObject): boolean {
  return error.keyword === 'anyOf' || error.keyword === 'oneOf';
}

function problemOf(error: ErrorObject, root: JsonSchema): ArgumentProblem {
  const steps = error.instancePath.split('/').slice(1);
  const path = `arguments${steps.map(accessorOf).join('')}`;
  const properties = isObject(error.parentSchema?.properties) ? error.parentSchema.properties : {};
  if (error.keyword === 'required') {
    const name = String(error.params.missingProperty);
    return { path: `${path}.${name}`, expected: `${shortTypeOf(properties[name], root)} (required)`, found: 'nothing' };
  }
  if (error.keyword === 'additionalProperties') {
    const name = truncate(String(error.params.additionalProperty), 100);
    const [near] = nearestNames(name, Object.keys(properties), 1);
    const expected = near
      ? `the name ${near}`
      : `one of the names ${truncate(Object.keys(properties).join(', '), 300)}`;
    return { path: `${path}.${name}`, expected, found: 'an unknown name' };
  }
  const type = shortTypeOf(error.parentSchema, root);
  const aboutType = isUnion(error) || ['type', 'enum', 'const'].includes(error.keyword);
  return { path, expected: aboutType ? type : `${type} that ${error.message}`, found: describeValue(error.data) };
}

/** One step of a JSON Pointer, as a program would write it. */
function accessorOf(step: string): string {
  return /^\d+$/.test(step) ? `[${step}]` : `.${step.replaceAll('~1', '/').replaceAll('~0', '~')}`;
}

/** The type alone: the value may be a secret. */
function describeValue(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}
