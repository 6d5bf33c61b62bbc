// The format of every rule file, ours and the user's. docs/rules.md explains it with examples.

import { z } from 'zod';
import { OPERATIONS } from '../ir/operations.js';
import { CONFIDENCES, SEVERITIES } from '../results.js';
import { accessRuleSchema } from './access-schema.js';
import { ENTITY_CHARACTERS, PROPERTIES } from './properties.js';
import { routingSections } from './routing-schema.js';
import { argument, lowerCase, oneOrMany, regex, symbols } from './schema-parts.js';

const RULES_FORMAT = 1;

/** Where a value comes from. `unknown` is the engine's own: see `flow/values/marks.ts`. */
const ORIGINS = ['request', 'stored', 'local', 'error', 'secret', 'random'] as const;
/** What can become of input on its way, short of a sanitiser. */
const TRAITS = ['number', 'text', 'part', 'fixed_host', 'normalised', 'escaped', 'own_path'] as const;

const categoryNames = oneOrMany(lowerCase(z.string()));

/** A test on a call. Every key that it has must hold. */
const condition = z.strictObject({
  argument: argument.default([0]),
  /** Looks at this field of the argument. Dots go deeper. */
  field: z.string().optional(),
  present: z.boolean().optional(),
  equals: oneOrMany(z.union([z.string(), z.number(), z.boolean(), z.null()])).optional(),
  /** On a constant's text, the known start of a text, or a library symbol. Ignores letter case. */
  matches: regex.optional(),
  below: z.number().optional(),
  is: z.enum(['constant', 'text', 'list', 'map', 'function']).optional(),
  /** On what was done to the object and to those that it came from, written `setSecure(true)` or `mode=1`. */
  history: regex.optional(),
  /** On the name of the variable, field or key that the argument was read from. */
  named: regex.optional(),
  /** On the last name of the type that the argument's variable or field is declared with. It stands alone. */
  declared: regex.optional(),
  /** On the name of the method that is at once called on the result. It looks at no argument. */
  followed_by: regex.optional(),
  /** Holds unless the manifest shows at least this version of a package or a runtime. It looks at no argument. */
  older: z.strictObject({ package: z.string(), than: z.string().regex(/^\d+(\.\d+)*$/) }).optional(),
});
const conditions = {
  /** All must hold. */
  when: oneOrMany(condition).optional(),
  /** None may hold. */
  unless: oneOrMany(condition).optional(),
};

const rating = {
  cwe: z.number().int().positive().optional(),
  severity: lowerCase(z.enum(SEVERITIES)).optional(),
  confidence: lowerCase(z.enum(CONFIDENCES)).optional(),
};

const category = z.strictObject({
  /** The `rule` of its findings. */
  rule: z.string(),
  title: z.string(),
  cwe: rating.cwe.unwrap(),
  severity: rating.severity.unwrap(),
  confidence: rating.confidence,
  /** Completes "Input reaches …". For a check, the whole message. */
  message: z.string(),
  fix: z.string(),
  /** Whether its sinks are listed in the inventory and get a verdict. */
  inventory: z.boolean().default(true),
  /** The origins that make a finding. */
  origins: oneOrMany(z.enum(ORIGINS)).default(['request']),
  /** Input with any of these traits is harmless here. */
  safe_when: oneOrMany(z.enum(TRAITS)).default([]),
});

const advice = z.strictObject({
  category: oneOrMany(z.string()),
  /** On the call's symbol or a setting's note, a space, and the path of its file. */
  matches: regex.optional(),
  /** On each import of that file, for libraries whose calls share their symbols. */
  imports: regex.optional(),
  advice: z.string(),
});

const source = z
  .strictObject({
    /** Reading or calling it gives input. */
    symbol: symbols.optional(),
    /** Any parameter, or any assignment to a variable, of this name. */
    parameter: oneOrMany(z.string()).optional(),
    variable: oneOrMany(z.string()).optional(),
    origin: z.enum(ORIGINS).default('request'),
    /** The call writes the input into this argument, as `Bind(&form)` does. */
    into: argument.optional(),
    /** It may well be trusted, as a deployment's parameter is, so findings have a lower confidence. */
    doubtful: z.boolean().optional(),
    /** What the input is known to be from the start, such as `text`. */
    traits: oneOrMany(z.enum(TRAITS)).default([]),
    ...conditions,
  })
  .refine((rule) => rule.symbol || rule.parameter || rule.variable, 'needs symbol, parameter or variable');

/** The arguments are a program and its arguments, which no shell reads first. */
const words = z.strictObject({
  /** With `argument: all`, the position of the program. */
  from: z.number().int().min(0).optional(),
  /** The program is followed by the name that it is to see itself under, as with `execv`. */
  named: z.boolean().optional(),
  /** One text alone is a whole command line. */
  or_line: z.boolean().optional(),
  /** The call adds arguments to the command that its receiver holds. */
  more: z.boolean().optional(),
  /** The field, or the accessor written `name()`, through which the result's words can be changed. */
  kept_in: z.string().optional(),
  /** The position of a variable that is set to the process's pipes. */
  pipes: z.number().int().min(0).optional(),
});

const sink = z.strictObject({
  symbol: symbols,
  category: lowerCase(z.string()),
  argument: argument.default([0]),
  /** Only these fields of the argument matter, at any depth. */
  field: oneOrMany(z.string()).optional(),
  /** The symbol is assigned to, as `innerHTML` is, and not called. */
  assigned: z.boolean().optional(),
  /** Also matches by its last name on a receiver of unknown type: on any, or on one whose name fits the pattern. */
  by_name: z.union([z.boolean(), regex]).optional(),
  /** Only input that is the argument counts, and not input inside an object or list. */
  shallow: z.boolean().optional(),
  /** Input without this trait leaves the sink undecided, as where text is sent as a page and anything else as JSON. */
  needs: z.enum(TRAITS).optional(),
  /** Replaces the category's `safe_when`. */
  safe_when: oneOrMany(z.enum(TRAITS)).optional(),
  words: z.preprocess((value) => (value === true ? {} : value), words).optional(),
  /** It is a sink only in a project where a framework raised this flag at start-up. */
  flag: z.string().optional(),
  /** The value stands after this text, as where the sink takes a script or an address and not a page. */
  before: z.string().optional(),
  /** The library resolves `..` in a local address before it sends it. */
  normalises: z.boolean().optional(),
  /** Each call adds to one page, so what earlier calls wrote decides where the value stands. */
  stream: z.boolean().optional(),
  /** Where the conditions make the call safe, that is not certain if one of these holds. */
  unsure_when: oneOrMany(condition).optional(),
  /** One of these makes it certain after all. With no `unsure_when`, nothing else does. */
  unsure_unless: oneOrMany(condition).optional(),
  ...conditions,
  ...rating,
});

/** What a sanitiser or a guard does for a value. */
const defence = z.strictObject({
  /** Categories, or `all`, for which it is harmless wherever it stands. */
  clears: categoryNames.default([]),
  /** It has only letters, digits, `_` and these characters. */
  only: z.string().optional(),
  /** It has none of these characters. */
  without: z.string().optional(),
  /** These characters are written as HTML entities. */
  entities: z
    .string()
    .regex(new RegExp(`^[${ENTITY_CHARACTERS}]+$`))
    .optional(),
  ensures: oneOrMany(z.enum(PROPERTIES)).default([]),
  /** Categories for which it may or may not suffice. Their sinks are left undecided. */
  hinders: categoryNames.default([]),
  /** Where the library's own code or manual says so. A built-in rule needs this, or a trial in `bench/defences/`. */
  source: z.string().optional(),
});

function doesSomething(rule: DefenceKeys & { unrelated?: string[]; judged?: string[]; template?: string }): boolean {
  const { clears, only, without, entities, ensures, hinders, unrelated = [], judged = [], template } = rule;
  const named = [clears, ensures, hinders, unrelated, judged].flat();
  return (only ?? without ?? entities ?? template) !== undefined || named.length > 0;
}
const NEEDS_EFFECT = 'needs clears, only, without, entities, ensures or hinders';

const sanitizer = z
  .strictObject({
    symbol: symbols,
    ...defence.shape,
    /** For these categories the result is other data than the arguments, as a file's content is not its name. */
    unrelated: categoryNames.default([]),
    /** For these categories a flaw is reported at the call or in its template, and leaves later sinks undecided. */
    judged: categoryNames.default([]),
    /** Holds for certain only of input with this trait. Other input leaves a sink undecided. */
    needs: z.enum(TRAITS).optional(),
    /** These arguments reach the result as they are, as a format does. */
    spares: argument.optional(),
    /** It fills a template of this syntax, which is its first argument or was compiled by an earlier call. */
    template: z.enum(['ejs', 'mustache', 'jinja', 'braces', 'sql', 'pg_format']).optional(),
    ...conditions,
  })
  .refine(doesSomething, NEEDS_EFFECT);

/** A function that adds nothing of its own: its result is constant if its arguments are. */
const pass = z.strictObject({
  symbol: symbols,
  /** By default, the receiver and every argument. */
  from: argument.optional(),
  /** Also writes into this argument, or the receiver. */
  into: argument.optional(),
  traits: oneOrMany(z.enum(TRAITS)).default([]),
  /** Traits that the result no longer has, as parsed JSON is no longer text. */
  loses: oneOrMany(z.enum(TRAITS)).default([]),
  /** With some arguments it decodes, so what was escaped before may not be any more. */
  may_decode: z.boolean().optional(),
  /** Undoes the sanitising for these categories, as a decoder does. */
  restores: categoryNames.default([]),
  /**
   * It joins the receiver and the arguments as a path. With `restarting`, an absolute part replaces those before it.
   * With `absolute`, it also starts from the working folder. With `address`, the later parts only extend an address's path.
   */
  joins: z.enum(['relative', 'restarting', 'absolute', 'address']).optional(),
  /** The symbol is the separator of folders. */
  separator: z.boolean().optional(),
  /** What it writes `into` a builder follows what was written there before. */
  appends: z.boolean().optional(),
});

/** A test whose outcome vouches for its argument. */
const guard = z
  .strictObject({
    symbol: symbols,
    argument: argument.default([0]),
    ...defence.shape,
    /** `returns` is for a check that throws on bad input. */
    on: z.union([z.boolean(), z.literal('returns')]).default(true),
    /** Holds only for input with this trait. */
    needs: z.enum(TRAITS).optional(),
    ...conditions,
  })
  .refine(doesSomething, NEEDS_EFFECT);

/** A call or assignment that is a flaw by itself, whatever input there is. */
const check = z.strictObject({
  symbol: symbols,
  category: lowerCase(z.string()),
  assigned: z.boolean().optional(),
  ...conditions,
  ...rating,
});

const builtin = z
  .strictObject({
    /** A function, whose first argument is the operation's receiver. */
    symbol: symbols.optional(),
    /** Or a method, on values of these kinds. */
    method: symbols.optional(),
    on: oneOrMany(z.enum(['list', 'map', 'text', 'function', 'any'])).default(['any']),
    /** Read with no call, as `length` is. */
    property: z.boolean().optional(),
    /** The positions of the arguments, in the order that the operation takes them. */
    order: z.array(z.number().int().min(0)).optional(),
    /** The numbers of arguments with which it is this operation. By default, any. */
    arguments: oneOrMany(z.number().int().min(0)).optional(),
    does: z.enum(OPERATIONS),
    /** Its result is a `status` such as a count, or only `roughly` the operation's, so that no constant is believed. */
    gives: z.enum(['status', 'roughly']).optional(),
  })
  .refine((rule) => rule.symbol || rule.method, 'needs symbol or method');

const render = z.strictObject({
  symbol: symbols,
  /** The template's name, with or without its folder and ending. `receiver` is a template that was loaded by name. */
  template: argument.default([0]),
  /** Maps of variables. Keyword arguments are variables too. `models` is every object that the handler was given. */
  context: argument.default([1]),
  /**
   * In which templates Jinja's syntax escapes, unless an `autoescape` option says otherwise. `pages` are named `.html` or
   * the like, and with `pages_at_least` the others depend on the version. `on_request` is none, in an engine made by hand.
   */
  escapes: z.enum(['always', 'pages', 'pages_at_least', 'on_request', 'as_caller']).default('always'),
});

export const ruleFileSchema = z.strictObject({
  version: z.literal(RULES_FORMAT).default(RULES_FORMAT),
  /** Without it, the rules hold for every language. */
  language: oneOrMany(lowerCase(z.string())).optional(),
  categories: z.record(z.string().toLowerCase(), category).default({}),
  /** Another name for the same thing, or a subtype. */
  aliases: z.array(z.strictObject({ symbol: symbols, is: z.string() })).default([]),
  /** The type of a call's result and of its callback's parameters. By default it is the callee's own symbol. */
  returns: z.array(z.strictObject({ symbol: symbols, type: z.string() })).default([]),
  /** Types whose values cannot carry an attack, such as numbers. */
  safe_types: symbols.default([]),
  /** Functions that call a callback at most once, now or later. Any other may call it many times. */
  calls_once: symbols.default([]),
  /** A function whose first parameters have these names, and that nothing calls, is taken for a handler. */
  /** The first that fits gives the types. `imports` is tried on each import of the function's file. */
  likely_handlers: z
    .array(z.strictObject({ parameters: z.array(regex), imports: regex.optional(), types: z.array(z.string()) }))
    .default([]),
  /** Parts of input that a library makes, and not the client. `matches` is tried on the path by which the part was read. */
  not_input: z.array(z.strictObject({ matches: regex, category: z.string().optional(), why: z.string() })).default([]),
  /** What to call instead. `matches` is tried on the sink's symbol, a space, and its file's path. */
  fixes: z.array(advice).default([]),
  sources: z.array(source).default([]),
  sinks: z.array(sink).default([]),
  sanitizers: z.array(sanitizer).default([]),
  passes: z.array(pass).default([]),
  guards: z.array(guard).default([]),
  checks: z.array(check).default([]),
  builtins: z.array(builtin).default([]),
  renders: z.array(render).default([]),
  access: z.array(accessRuleSchema(symbols)).default([]),
  ...routingSections,
});

export type RuleFile = z.output<typeof ruleFileSchema>;
export type Origin = (typeof ORIGINS)[number];
export type Trait = (typeof TRAITS)[number];
export type Category = z.output<typeof category>;
export type Condition = z.output<typeof condition>;
export type ArgumentChoice = z.output<typeof argument>;
export type SourceRule = z.output<typeof source>;
export type SinkRule = z.output<typeof sink>;
export type SanitizerRule = z.output<typeof sanitizer>;
export type PassRule = z.output<typeof pass>;
export type GuardRule = z.output<typeof guard>;
export type CheckRule = z.output<typeof check>;
export type BuiltinRule = z.output<typeof builtin>;
export type RenderRule = z.output<typeof render>;
export type DefenceKeys = z.output<typeof defence>;
