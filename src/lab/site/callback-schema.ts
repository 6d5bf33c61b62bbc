import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { RE2JS } from 're2js';

/** A workspace supplies the pattern and an agent the text, so matching must not backtrack. */
const linearRegExp = Object.assign(
  (pattern: string) => {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    return { test: (text: string) => compiled.matcher(text).find(), toString: () => pattern };
  },
  { code: 'linearRegExp' },
);

type BodyCheck = (body: unknown) => string | undefined;
const compiled = new WeakMap<object, BodyCheck>();

/** The check returns what is wrong with a body, if anything. Throws where the schema itself is wrong. */
export function compileCallbackSchema(schema: Record<string, unknown>): BodyCheck {
  const known = compiled.get(schema);
  if (known) return known;
  const Dialect = String(schema.$schema).includes('draft-07') ? Ajv : Ajv2020;
  const ajv = new Dialect({ strict: false, logger: false, code: { regExp: linearRegExp } });
  const validate = ajv.compile({ ...schema, $async: false });
  const check: BodyCheck = (body) =>
    validate(body) ? undefined : ajv.errorsText(validate.errors, { dataVar: 'body' });
  compiled.set(schema, check);
  return check;
}
