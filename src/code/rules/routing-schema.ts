// The sections of a rule file that say where entry points are. docs/rules.md explains them with examples.
import { z } from 'zod';
import { ENTRY_TYPES } from '../project-map.js';
import { argument, oneOrMany, regex, symbols } from './schema-parts.js';

/** What a rule is about: calls, or annotations. */
const subject = {
  symbol: symbols.optional(),
  annotation: symbols.optional(),
  /** Matches by the last name alone, where the symbol fits this pattern or, if it is unknown, an import of the file does. */
  package: regex.optional(),
};
const hasSubject = (rule: { symbol?: unknown; annotation?: unknown }): boolean => !rule.symbol !== !rule.annotation;
const NEEDS_SUBJECT = 'needs either symbol or annotation';

/** `input`, `text`, `path`, `declared`, or the symbol of a type. */
const holding = z.string().min(1);

const route = z
  .strictObject({
    ...subject,
    framework: z.string().min(1).default('custom'),
    type: z.enum(ENTRY_TYPES).default('http'),
    /** By default, the verb in the call's name, or else `ANY`. */
    method: z
      .string()
      .regex(/^[A-Za-z]+$/, 'is not a method such as GET. To read it from an argument, use "methods"')
      .optional(),
    /** The argument that replaces `method`, where it is given. */
    methods: argument.default([]),
    path: argument.default([0]),
    /** The path of a call that has no argument for it. */
    fixed_path: z.string().optional(),
    handler: argument.default(['last']),
    /** The methods that serve requests, where the handler is a class or an object. `{verb}` is each HTTP method. */
    calls: oneOrMany(z.string()).default([]),
    /** By default, the other positional arguments that are no constants. */
    middleware: argument.optional(),
    parameters: oneOrMany(holding).optional(),
    /** What the parameters after those hold. */
    further: holding.optional(),
    /** A parameter whose type has such a last name is no input. */
    supplied: regex.optional(),
    /** A library's middleware whose symbol fits this pattern fills the parameter that has the type of its argument. */
    bound_by: regex.optional(),
    /** What the handler returns is passed to this symbol. */
    returns: z.string().optional(),
    /** The call gives an object of this type, which stands for the route. By default it gives its receiver. */
    gives: z.string().optional(),
    /** For an annotation: the class must have one that `mounts` names. */
    needs_mount: z.boolean().optional(),
  })
  .refine(hasSubject, NEEDS_SUBJECT);

const mount = z
  .strictObject({
    ...subject,
    /** For an annotation: the entry points that it holds for. */
    type: z.enum(ENTRY_TYPES).default('http'),
    prefix: argument.default([0]),
    /** The routers to mount. Without it, the call makes a new group. */
    router: argument.optional(),
    /** A callback that adds the group's routes. */
    body: argument.optional(),
    middleware: argument.optional(),
    /** The type of the new group. By default, that of the receiver. */
    gives: z.string().optional(),
    /** The call gives its receiver back, and not the group. */
    chains: z.boolean().optional(),
    /** The prefix is that of the router which the call makes, or of its receiver, wherever that is mounted. */
    own: z.enum(['result', 'receiver']).optional(),
  })
  .refine(hasSubject, NEEDS_SUBJECT);

const middleware = z.strictObject({
  symbol: symbols,
  package: subject.package,
  /** By default, every argument after the prefix. */
  argument: argument.optional(),
  /** Only routes under this path. */
  prefix: argument.default([]),
  /** It also stands before the routes that were added earlier. */
  earlier: z.boolean().optional(),
});

const binding = z.strictObject({ annotation: symbols, package: subject.package, is: holding });

export const routingSections = {
  routes: z.array(route).default([]),
  mounts: z.array(mount).default([]),
  middleware: z.array(middleware).default([]),
  bindings: z.array(binding).default([]),
};

export type RouteRule = z.output<typeof route>;
export type MountRule = z.output<typeof mount>;
export type MiddlewareRule = z.output<typeof middleware>;
export type BindingRule = z.output<typeof binding>;
