// Most frameworks learn their routes from calls at start-up. The engine evaluates that start-up code abstractly, never
// for real, and shows each library call to the language's frameworks, which say what it registers.
import type { Binding, DeclaredEntry, DeclaringFile, Language, ProjectFiles } from '../contract/language.js';
import type { Call } from '../flow/calls/call.js';
import type { Value } from '../flow/values/values.js';
import type { FileFacts } from '../inventory/facts.js';
import type { ClassIR, Expr, FunctionIR, Position } from '../ir/ir.js';
import type { EntryType } from '../project-map.js';

export interface Framework {
  /**
   * Return a value to say that the call is handled and gives that value; its callbacks are then not run.
   * Return nothing to leave it to other frameworks.
   */
  onCall?(call: WiringCall, wiring: Wiring): Value | undefined;
  /** After all start-up code has run. For routes that come from classes or from configuration files. */
  finish?(wiring: Wiring): void;
  /** Last of all. Completes, with the whole project in view, the entry points that single files declare. */
  revise?(entries: Declared[], wiring: Wiring): Declared[];
}

/** A declared entry point whose path has been evaluated. */
export interface Declared extends DeclaredEntry {
  file: string;
  path: string[];
  /** Where it is registered, if not in the handler's file. */
  registered?: Place;
}

/** A file of the language. Its facts are at hand; its IR is decoded when it is read. */
export interface SourceFile extends DeclaringFile {
  facts: FileFacts;
}

export interface Place {
  file: string;
  at: Position;
}

export interface WiringCall extends Place {
  /** Such as `express.get`, after aliases. Absent when the receiver's type is unknown. */
  symbol: string | undefined;
  /** The symbol's last name. */
  name: string;
  receiver: Value | undefined;
  args: Value[];
  named: ReadonlyMap<string, Value>;
  /** How the call is written. */
  syntax?: Call['syntax'];
  /** A new library object, to return and to use as a router. */
  result: Value;
  /** For a decorator such as `@app.route('/')`: the function or class below it. The rest describes `app.route('/')`. */
  decorated?: Value;
}

export interface HandlerFunction {
  file: string;
  /** As it was written, before any decorator or wrapper. */
  ir: FunctionIR;
  /** One of the project's decorators stands in front of it, and passes what it likes. */
  isWrapped: boolean;
  /** The dotted symbol that an expression of its file names, such as a parameter's type. */
  symbolOf(expr: Expr): string | undefined;
}

export interface ProjectClass extends Place {
  ir: ClassIR;
  value: Value;
  /** The symbols of the library classes that it extends, directly or not. */
  libraryBases: string[];
  /** Its own methods, and those that it inherits within the project. */
  methodNames: string[];
}

export interface Route extends Place {
  type: EntryType;
  framework: string;
  method: string;
  /** Without the prefixes of the routers above it. */
  path: string;
  /** Any object. Prefixes and middleware are found through `mount` and `use`. */
  router?: Value;
  /** A function or a bound method. Without one, the entry point is listed but nothing is analysed. */
  handler?: Value;
  /** Functions run before the handler with the same `bind`; text and library values are only named. */
  middleware?: Value[];
  /** What each parameter of the handler, or of a middleware function, holds. `path` has all its prefixes. */
  bind(handler: HandlerFunction, path: string): Binding[];
  /** For a method: fields of `this` to set first, such as `request`. */
  fields?: Record<string, Binding>;
  /** See `HandlerContract`. */
  returns?: string;
  /** The lines of the handler that serve it, where one handler serves several entry points. */
  lines?: { line: number; end_line: number };
}

export interface Wiring {
  readonly project: ProjectFiles;
  readonly files: ReadonlyMap<string, SourceFile>;
  /** The routes so far. */
  routes(): readonly Route[];

  route(route: Route): void;
  /** Puts every route of `child`, whenever it is added, under `parent` and `prefix`. */
  mount(parent: Value | undefined, child: Value, prefix: string, middleware?: Value[]): void;
  /** The router's own prefix. A mount with a prefix adds to it, so call this again to replace it. */
  setPrefix(router: Value, prefix: string): void;
  /** Middleware for the routes and mounts that are added to the router from now on, under `prefix`. */
  use(router: Value, middleware: Value[], prefix?: string): void;
  /** Middleware for all that the router holds, whenever it is added. */
  surround(router: Value, middleware: Value[]): void;
  /** Runs `work`. What it adds to `router`, or to no router, is added to `group` instead. */
  within(router: Value | undefined, group: Value, work: () => void): void;
  /** A prefix for every declared entry point of a framework, such as NestJS's global prefix. */
  prefixDeclared(framework: string, prefix: string): void;
  /** Turns on the sinks that name this flag. */
  raise(flag: string): void;
  /** Leaves a blind spot where a bound ended the reading of a route. */
  bound(place: { file: string; at: Position }, reason: string): void;

  /** Tests a pattern that was made from the project's text, in linear time and ignoring letter case. */
  matches(pattern: string, text: string): boolean;
  /** The value's text, if it is one known text. */
  text(value: Value | undefined): string | undefined;
  /** The known texts of a value or of a list's items. */
  texts(value: Value | undefined): string[];
  /** A list's items, or nothing if the value is no list. */
  items(value: Value | undefined): Value[] | undefined;
  /** A map's entries, an object's fields or a module's names. */
  entries(value: Value | undefined): [string, Value][];
  /** A field, or a method bound to its object. A class gives its methods bound to an instance. */
  member(value: Value | undefined, name: string): Value | undefined;
  /** The methods of a class and of its parents in the project, each overload apart, bound to an instance. */
  methodsOf(value: Value): Value[];
  /** The library symbol that the value is, or is an instance of. */
  symbolOf(value: Value | undefined): string | undefined;
  /** Whether rules say that routes are added to values of its type. */
  isRouter(value: Value | undefined): boolean;
  /** The library call that made the value. */
  madeBy(value: Value | undefined): Omit<WiringCall, 'result'> | undefined;
  /** The library object that the value is a property of: `app`, for `app.router`. */
  holderOf(value: Value | undefined): Value | undefined;
  functionOf(value: Value | undefined): HandlerFunction | undefined;
  /** The project's class that the value is, or is an instance of. */
  classOf(value: Value | undefined): ProjectClass | undefined;
  /** The project's classes that extend a class with this last name, directly or not. */
  classesExtending(name: string): ProjectClass[];

  /** The packages that a file of this language imports, as written. Unlike reading the file, it is quick and does not depend on its bodies. */
  importsOf(file: string): readonly string[];
  /** The top-level names of a file that has run, or that an import from `from` finds. */
  module(file: string): Value | undefined;
  import(specifier: string, from: string): Value | undefined;
  /** The project's definition with this global name. */
  global(name: string): Value | undefined;
  /** Evaluates an expression of a file, such as an annotation's argument, at that file's top level. */
  evaluate(expr: Expr, file: string): Value;
  /** The text of an expression that stands beside this function, in its class. */
  textBeside(expr: Expr, file: string, index: number): string | undefined;
  /** The value of a file's function, bound to an instance if it is a method. */
  functionAt(file: string, index: number): Value;
  /** All the top-level variables of a file that has run. */
  variablesOf(file: string): Value[];
  /** Shows the frameworks a library's decorator on a function, where start-up has not applied it. */
  decorate(decorator: Value, target: Value): void;
  /** A new object with these fields, or a new list. */
  object(fields: Record<string, Value>): Value;
  list(items: Value[], fields?: Record<string, Value>): Value;
  /** A new object of a library type, such as a router for a group's callback. */
  create(symbol: string): Value;
  constant(text: string): Value;
  /** Runs a callback now, such as the body of a route group. */
  invoke(callback: Value, args: Value[]): Value;
}

/** A language, with what start-up needs to find its routes. */
export interface WiredLanguage extends Language {
  /** Entry points that are registered by calls. */
  frameworks?: Framework[];
  /** The function that serves a request, where a rule's handler may be a name, an object or a wrapper. */
  handlerIn?(value: Value | undefined, wiring: Wiring): Value | undefined;
  /** What to mount, where a router may be handed over inside a wrapper. */
  routerIn?(value: Value | undefined, wiring: Wiring): Value | undefined;
}
