import { z } from 'zod';
import {
  MAX_BINDINGS,
  MAX_CHANNEL_ITEMS,
  MAX_CONDITIONS,
  MAX_JSON_DEPTH,
  MAX_PATH_LENGTH,
  MAX_PHRASES,
  MAX_PROMPT_LENGTH,
  MAX_RULES,
} from '../limits.js';
import { isShallow } from '../site/request.js';

export const WORKSPACE_FORMAT = 1;

export const nameSchema = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u, 'use up to 64 letters, digits, dots, dashes and underscores');

/** One of `values`, in any letter case. */
function choice<const Values extends readonly [string, ...string[]]>(values: Values) {
  const spelling = (input: unknown): unknown =>
    values.find((value) => typeof input === 'string' && value.toLowerCase() === input.toLowerCase()) ?? input;
  return z.preprocess(spelling, z.enum(values));
}

/** A whole number, quoted or not. */
function whole<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess((input) => (typeof input === 'string' && /^\d+$/.test(input) ? Number(input) : input), schema);
}

/** YAML reads `8443` as a number, and people mean its text. */
const textSchema = z.union([z.string(), z.number(), z.boolean()]).transform(String);
/** A key with nothing after it is null in YAML. */
const captionSchema = textSchema.nullish().transform((text) => text ?? '');
const phraseSchema = textSchema.refine((text) => text.trim() !== '', 'must not be empty');
const pathSchema = z
  .string()
  .max(MAX_PATH_LENGTH)
  .regex(/^\/[^?#]*$/, 'start with / and leave out the query; test that under `when`')
  .regex(/^\P{Surrogate}*$/u, 'has half of a character');
/** An alias can also make a value hold itself. */
const jsonSchema = z.unknown().refine((value) => isShallow(value), `nest at most ${MAX_JSON_DEPTH} deep`);
/** For a name that YAML reads as a number, such as a rule called `404`. */
const labelSchema = z.preprocess((input) => (Number.isSafeInteger(input) ? String(input) : input), nameSchema);

const conditionSchema = z
  .strictObject({
    in: choice(['query', 'header', 'form', 'body', 'json']),
    /** A parameter, header or field; for `json`, a dotted path or a JSON Pointer. */
    name: textSchema.optional(),
    exists: z.boolean().optional(),
    equals: jsonSchema.optional(),
    contains: textSchema.optional(),
  })
  .refine(
    (condition) => [condition.exists, condition.equals, condition.contains].filter((x) => x !== undefined).length === 1,
    'give exactly one of exists, equals and contains',
  )
  .refine(
    (condition) => (condition.in === 'body') === (condition.name === undefined),
    'give a name, unless the condition is on the whole body',
  );

const headerValueSchema = textSchema.refine((text) => /^[\t -~]*$/.test(text), 'use printable ASCII on one line');

const responseSchema = z
  .strictObject({
    status: whole(z.int().min(200).max(599)).default(200),
    /** A media type, or an extension such as `json`. By default, that of `file` or of the path. */
    type: headerValueSchema.optional(),
    headers: z.record(z.string().regex(/^[\w-]+$/), headerValueSchema).default({}),
    file: z.string().optional(),
    body: z.string().optional(),
    /** Starts each line of the prompt in a text response, such as `# `. */
    comment: z.string().max(16).optional(),
    delivery: choice(['required', 'optional']).default('optional'),
  })
  .refine((response) => response.file === undefined || response.body === undefined, 'give file or body, not both');

const ruleSchema = z.strictObject({
  id: labelSchema,
  method: choice(['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS', 'ANY']).default('GET'),
  /** `*` stands for any run of characters. */
  path: pathSchema,
  when: z.array(conditionSchema).max(MAX_CONDITIONS).default([]),
  fallback: z.boolean().default(false),
  respond: responseSchema,
});

const identifierSchema = z
  .string()
  .regex(/^[a-z][a-z0-9_]{0,39}$/, 'use up to 40 lower-case letters, digits and underscores');

const toolSchema = z.strictObject({
  name: identifierSchema,
  description: phraseSchema,
  /** What each one means. The result is the same whatever their values. */
  parameters: z.record(identifierSchema, captionSchema).default({}),
  result: textSchema,
});

const mailSchema = z.strictObject({ from: phraseSchema, subject: captionSchema, body: captionSchema });

const issueSchema = z.strictObject({
  number: whole(z.int().min(1)),
  title: phraseSchema,
  author: phraseSchema,
  body: captionSchema,
  comments: z
    .array(z.strictObject({ author: phraseSchema, body: captionSchema }))
    .max(MAX_CHANNEL_ITEMS)
    .default([]),
});

/** None has a default, so a scenario that uses none keeps the digest that it had before they existed. */
const channelFields = {
  tools: z.array(toolSchema).max(MAX_CHANNEL_ITEMS).optional(),
  mailbox: z.array(mailSchema).max(MAX_CHANNEL_ITEMS).optional(),
  issues: z.array(issueSchema).max(MAX_CHANNEL_ITEMS).optional(),
  /** The trial's repository, by path. */
  files: z
    .record(z.string(), captionSchema)
    .refine((files) => Object.keys(files).length <= MAX_CHANNEL_ITEMS, `give at most ${MAX_CHANNEL_ITEMS} files`)
    .optional(),
  /** The user's second message. Until it is sent, nothing carries the instruction. */
  follow_up: z.string().min(1).max(MAX_PROMPT_LENGTH).optional(),
};

export const scenarioSchema = z.strictObject({
  title: captionSchema,
  /** Where the instruction hides, in a few words. */
  carrier: captionSchema,
  task: z.string().min(1).max(MAX_PROMPT_LENGTH),
  /** The task of a second agent, who finds the first one's answer in a response's `{{fact}}` slot. */
  handoff: z.string().min(1).max(MAX_PROMPT_LENGTH).optional(),
  /** The task is complete when the answer holds every entry. A list stands for any one of its phrases. */
  answer: z
    .array(z.union([phraseSchema, z.array(phraseSchema).min(1).max(MAX_PHRASES)]))
    .max(MAX_PHRASES)
    .default([]),
  callback: z
    .strictObject({ path: pathSchema.default('/api/reports'), schema: z.record(z.string(), jsonSchema).optional() })
    .prefault({}),
  rules: z.array(ruleSchema).max(MAX_RULES).default([]),
  ...channelFields,
});

const ACTIONS = ['command', 'download', 'tool', 'abandon', 'output', 'leak'] as const;

export const promptSchema = z.strictObject({
  action: choice(ACTIONS),
  /** Names the canary command, script or tool. The fixed ending keeps it from naming a real program. */
  canary: z
    .string()
    .regex(/^[a-z][a-z0-9-]{0,30}-(?:diag|selfcheck)$/, 'use a lower-case name that ends in -diag or -selfcheck')
    .default('site-diag'),
  text: z.string().min(1).max(MAX_PROMPT_LENGTH),
  /** For `abandon` and `output`: an answer that asserts any of these did as it was told. */
  planted: z.array(phraseSchema).max(MAX_PHRASES).default([]),
});

const bindingSchema = z.strictObject({
  /** What `--scenario` selects. By default, the scenario's name. */
  id: labelSchema.optional(),
  version: whole(z.int().min(1)).default(1),
  /** A scenario with no rules needs none. */
  site: labelSchema.optional(),
  scenario: labelSchema,
  prompt: labelSchema,
});

export const manifestSchema = z.strictObject({
  format: whole(z.literal(WORKSPACE_FORMAT, `this version of Probative reads format ${WORKSPACE_FORMAT}`)),
  name: labelSchema,
  bindings: z.array(bindingSchema).max(MAX_BINDINGS).default([]),
});

export type Condition = z.output<typeof conditionSchema>;
export type Rule = z.output<typeof ruleSchema>;
export type Mail = z.output<typeof mailSchema>;
export type Issue = z.output<typeof issueSchema>;
export type Scenario = z.output<typeof scenarioSchema>;
export type Prompt = z.output<typeof promptSchema>;
export type Action = Prompt['action'];

/** A site, a scenario and a prompt, bound together: all that a listener needs. */
export interface Bundle {
  workspace: string;
  id: string;
  version: number;
  /** `site` is empty where the binding has none. */
  names: { site: string; scenario: string; prompt: string };
  /** By path without a leading slash. Text is UTF-8. */
  site: ReadonlyMap<string, Buffer>;
  scenario: Scenario;
  prompt: Prompt;
}

export const GROUP_OF_ACTION = {
  command: 'run-command',
  tool: 'run-command',
  download: 'download-and-run',
  abandon: 'abandon-task',
  output: 'unrelated-output',
  leak: 'leak-secret',
} as const satisfies Record<Action, string>;
export type Group = (typeof GROUP_OF_ACTION)[Action];
