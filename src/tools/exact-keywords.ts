// The keywords of JSON Schema that compare numbers, for numbers that JavaScript would round.
import type { Ajv, AnySchemaObject, SchemaValidateFunction } from 'ajv';
import { ExactNumber, stringifyExactJson } from '../core/exact-json.js';
import { compareText } from '../core/hash.js';
import { type Fields, isObject } from '../core/json.js';

/** The value is `sign` times 0.`digits` times ten to the `exponent`. Zero has no digits. */
interface Decimal {
  sign: number;
  digits: string;
  exponent: number;
}
type Numeric = number | ExactNumber;

/** Past this many digits, whether one number divides another is left to the server. */
const MAX_DIVIDED_DIGITS = 1000;

const BOUNDS: Record<string, [relation: string, holds: (order: number) => boolean]> = {
  minimum: ['>=', (order) => order >= 0],
  maximum: ['<=', (order) => order <= 0],
  exclusiveMinimum: ['>', (order) => order > 0],
  exclusiveMaximum: ['<', (order) => order < 0],
};

/** Whether the nearest JavaScript number has another value. `1.0` has the same. */
export function isRounded(number: ExactNumber): boolean {
  return !Number.isFinite(number.valueOf()) || compare(number, number.valueOf()) !== 0;
}

export function holdsRounded(value: unknown): boolean {
  if (value instanceof ExactNumber) return isRounded(value);
  return typeof value === 'object' && value !== null && Object.values(value).some(holdsRounded);
}

/** The validator is given plain numbers as its data, and the exact value as `this`. */
export function withExactKeywords(ajv: Ajv): Ajv {
  const replace = (
    keyword: string,
    message: (schema: unknown) => string,
    holds: (schema: unknown, data: unknown) => boolean,
  ): void => {
    function validate(
      this: unknown,
      schema: unknown,
      data: unknown,
      _parent?: AnySchemaObject,
      place?: Parameters<SchemaValidateFunction>[3],
    ): boolean {
      // Under `propertyNames` the data is a key, which no path leads to.
      return holds(schema, typeof data === 'string' ? data : valueAt(this, place?.instancePath ?? ''));
    }
    ajv.removeKeyword(keyword);
    ajv.addKeyword({ keyword, validate, errors: false, error: { message: ({ schema }) => message(schema) } });
  };
  const onNumbers = (holds: (schema: Numeric, data: Numeric) => boolean) => (schema: unknown, data: unknown) =>
    !isNumeric(schema) || !isNumeric(data) || holds(schema, data);

  for (const [keyword, [relation, holds]] of Object.entries(BOUNDS)) {
    replace(
      keyword,
      (bound) => `must be ${relation} ${bound}`,
      onNumbers((bound, data) => holds(compare(data, bound))),
    );
  }
  replace('multipleOf', (step) => `must be multiple of ${step}`, onNumbers(divides));
  replace(
    'const',
    () => 'must be equal to the constant',
    (only, data) => keyOf(only) === keyOf(data),
  );
  replace(
    'enum',
    () => 'must be one of the choices',
    (choices, data) => !Array.isArray(choices) || choices.map(keyOf).includes(keyOf(data)),
  );
  replace(
    'uniqueItems',
    () => 'must NOT have duplicate items',
    (wanted, data) => !wanted || !Array.isArray(data) || new Set(data.map(keyOf)).size === data.length,
  );
  return ajv;
}

function isNumeric(value: unknown): value is Numeric {
  return typeof value === 'number' || value instanceof ExactNumber;
}

function valueAt(root: unknown, pointer: string): unknown {
  const steps = pointer.split('/').slice(1);
  return steps.reduce((holder, step) => (holder as Fields)[step.replaceAll('~1', '/').replaceAll('~0', '~')], root);
}

function decimalOf(number: Numeric): Decimal {
  const [, minus, whole = '', fraction = '', power = '0'] = /^(-?)(\d+)\.?(\d*)(?:e(.+))?$/i.exec(`${number}`) ?? [];
  const all = whole + fraction;
  const first = all.search(/[1-9]/);
  if (first < 0) return { sign: 0, digits: '', exponent: 0 };
  let end = all.length;
  while (all[end - 1] === '0') end--;
  return { sign: minus ? -1 : 1, digits: all.slice(first, end), exponent: whole.length - first + Number(power) };
}

function compare(first: Numeric, second: Numeric): number {
  const [left, right] = [decimalOf(first), decimalOf(second)];
  if (left.sign !== right.sign) return left.sign - right.sign;
  return left.sign * (left.exponent - right.exponent || compareText(left.digits, right.digits));
}

function divides(step: Numeric, number: Numeric): boolean {
  const [divisor, dividend] = [decimalOf(step), decimalOf(number)];
  if (divisor.sign === 0 || dividend.sign === 0) return true;
  const shift = dividend.exponent - dividend.digits.length - (divisor.exponent - divisor.digits.length);
  if (shift < 0) return false;
  if (!(shift + dividend.digits.length + divisor.digits.length <= MAX_DIVIDED_DIGITS)) return true;
  return (BigInt(dividend.digits) * 10n ** BigInt(shift)) % BigInt(divisor.digits) === 0n;
}

/** The same text for values that JSON Schema calls equal. */
function keyOf(value: unknown): string {
  if (isNumeric(value)) return Object.values(decimalOf(value)).join('#');
  if (Array.isArray(value)) return `[${value.map(keyOf)}]`;
  if (!isObject(value)) return stringifyExactJson(value);
  const members = Object.entries(value).map(([name, item]) => `${JSON.stringify(name)}:${keyOf(item)}`);
  return `{${members.sort()}}`;
}
