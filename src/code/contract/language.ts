// All that the analysis knows of a language. A language is a folder that exports one of these as `language`.

import type { Builder } from '../ir/builder.js';
import type { CallExpr, Expr, FileIR, FunctionIR, Position } from '../ir/ir.js';
import type { EntryType } from '../project-map.js';
import type { SyntaxNode } from '../syntax/node.js';

export interface Language {
  /** The folder of its YAML rule files. */
  rules: URL;
  semantics: Semantics;
  /** Must accept any tree, error nodes included: what it does not know becomes `unknown` over the node's children. */
  lower(root: SyntaxNode, builder: Builder): void;
  /**
   * Turns a template into source of this language, with everything on its own line. The source may use the names in
   * `TEMPLATE_CALLS`. Returns nothing for a file with no code in it.
   */
  translate?(path: string, text: string): string | undefined;
  /** The lines, counted from 1, that hold code which the translation leaves out. */
  untranslated?(path: string, text: string): number[];
  /** Lowers a kind of file that has no grammar, such as a MyBatis mapper. */
  lowerText?(text: string, builder: Builder): void;
  /**
   * A project's file, or else the dotted symbol of a library or of a global namespace. `${specifier}.${name}` is tried
   * when a module lacks a member, which finds Python's submodules. A file that does not exist stands for a package with
   * no code of its own. Nothing means that the import is broken.
   */
  resolveImport?(specifier: string, from: string, project: ProjectFiles): ImportTarget | undefined;
  /** Entry points that one file shows by itself, through annotations or its path. */
  declaredEntries?(file: DeclaringFile): DeclaredEntry[];
  /** Whether this call may register a route. A function that holds one is run at start-up even if nothing calls it. */
  mayRegister?(call: CallExpr, file: FileIR, holder: FunctionIR): boolean;
  /** Whether the file is left out of the program that is deployed, so that the routes it registers are none. */
  isTest?(path: string): boolean;
}

export interface Semantics {
  /** Objects inherit from a prototype that a key such as `__proto__` reaches. */
  prototypes?: true;
  /** A callee may change a caller's variable with no sign at the call: any argument, or a text. */
  changesVariables?: 'arguments' | 'texts';
  /** A caller may pass any argument by its parameter's name. */
  namesAnyArgument?: true;
  /** What the callback of an iteration gets beside the item. With `pairs`, its parameters take an item apart. */
  callbacksGet?: 'key and container' | 'pairs';
  /** Where `^` and `$` hold: at every line, or at the ends of the text. By default `$` also holds before a last line break. */
  anchors?: 'line' | 'text';
  /** Its regular expressions match in linear time. */
  linearPatterns?: true;
  /** A file's top-level code runs once at start-up and makes its names, as in JavaScript and Python. */
  runsModules?: true;
  /** A bare name may mean a member of the enclosing class. */
  implicitThis?: true;
  /** Dividing whole numbers gives a whole number. */
  integerDivision?: true;
  /** Which constants besides false and null count as false. By default, 0 and the empty string. */
  falsy?: 'nothing else';
  /** Names of classes and functions match in any letter case. The lowering and the rules write them in lower case. */
  caseInsensitive?: true;
  /** A function does not see the variables of the code around it, unless it has `lexicalThis`. */
  closedFunctions?: true;
  /** `object.name` is always a call. With no arguments it reads a field of that name, but never a map's entry. */
  uniformAccess?: true;
  /** Named arguments that match no parameter become a map, which is the next positional argument. */
  keywordsAsMap?: true;
  /** A class and its instances may each have a method of the same name. */
  separateStatics?: true;
  /** A class is never split over files, so classes that share a global name are unrelated. */
  wholeClasses?: true;
  /** Any file may add to any class, a library's included. */
  openClasses?: true;
  /** Every field and parameter has a declared type. */
  declaredTypes?: true;
  /** Libraries' methods have short names such as `Get`, so a project's method of such a name is no good guess. */
  shortLibraryNames?: true;
  /** A method that the receiver lacks may be a function that is defined under `EXTENSIONS`, and takes it first. */
  extensionMethods?: true;
  /** Methods of the project's classes that the language calls by itself. */
  hooks?: Hooks;
  /** A map gives its entries in the order in which they were added. */
  orderedMaps?: true;
  /** What spreading a map, or a loop with one variable, gives. By default, its values. */
  mapItems?: 'keys' | 'pairs';
  /** `map`, `filter` and a map's keys or values are worked out when they are read, and not when they are asked for. */
  lazyIterations?: true;
  /** The methods that change a text in place, as `name/number of arguments`. */
  changesText?: RegExp;
  /** A format's `%d` prints a value of another type as it is. */
  lenientFormats?: true;
  /** `list[-1]` is the last item. */
  negativeIndexes?: true;
  /** `*` also repeats a text or a list. */
  repetition?: true;
  /** Null and undefined are lowered alike, but are not equal. */
  twoNulls?: true;
  /** Texts and numbers pass for each other: `"1 or 2" == 1` may hold, and `^` works on texts. */
  looseEquality?: true;
  /** In a replacement, this character before a quote or a backtick stands for the text around the match. */
  replacementEscape?: '$' | '\\';
  /** `==` on texts asks whether they are one object. */
  textIdentity?: true;
  /** A text of one character may be a number, and be added as one. */
  characters?: true;
  /** Texts and symbols are lowered alike, but are different keys. */
  symbols?: true;
  /** An assignment evaluates its value before its target. */
  valueFirst?: true;
  /** An array is a list and a map at once, and assigning it makes a copy. */
  valueArrays?: true;
  /** A variable or an item that holds an address is read and written through it. */
  references?: true;
  /** The numeric types that hold any small whole number as it is, by their last names. */
  wholeNumbers?: RegExp;
}

export interface Hooks {
  text?: string;
  /** Gives an iterator. */
  iterate?: string;
  getItem?: string;
  setItem?: string;
  /** These take the name of a member that the object lacks. */
  getMissing?: string;
  setMissing?: string;
  /** Takes the name of a method that the object lacks, and its arguments. */
  callMissing?: string;
  /** Runs after a generated constructor. */
  constructed?: string;
  /** The end of a `with`. It swallows an exception by returning true. */
  exit?: string;
  /** By the operator of the IR. */
  operators?: Record<string, string>;
}

export const EXTENSIONS = '#extension';
/** Under this, and then an annotation's name, lie the indexes of the methods that run around what has the annotation. */
export const ADVICE = '#advice';

export type ImportTarget = { file: string } | { symbol: string };

export interface ProjectFiles {
  /** Sorted, relative to the root. */
  readonly paths: readonly string[];
  has(path: string): boolean;
  /** Paths that are `ending` or end in `/ending`. Quick. */
  endingIn(ending: string): string[];
  /** The masked text. Cached results are dropped when a file that was read changes. */
  read(path: string): string | undefined;
}

export interface DeclaringFile {
  path: string;
  ir: FileIR;
  /** The dotted symbol that a type or annotation names, by the file's imports alone. */
  symbolOf(expr: Expr): string | undefined;
}

/** What a handler's parameter holds. */
export type Binding =
  /** Untrusted input, of the parameter's declared type. */
  | 'input'
  /** Untrusted input that is known to be text, as a part of the path is. */
  | 'text'
  /** Likely input, as what an unknown framework passes. Findings have a lower confidence. */
  | 'guessed'
  /** Whatever its declared type or default value gives: an injected service, or a request whose members are sources. */
  | 'declared'
  /** Arguments of which nothing is known. A rest parameter that is `declared` is given none. */
  | 'unknown'
  /** An object of this library type, such as `express.Request`. With `input`, all of it is untrusted. */
  | { type: string; input?: true }
  | ModelBinding;

/** Untrusted input, unless the framework supplies objects of the parameter's type. A project's name for a type does not say. */
export interface ModelBinding {
  /** A pattern for the last names of the library types that are supplied, as are the project's types that extend them. */
  supplied: string;
  /** The project's classes that have nothing to bind input to are supplied too. */
  services?: true;
}

export interface HandlerContract {
  /** One for each parameter. A missing one is `declared`. */
  bindings: Binding[];
  /** What the handler returns is passed to this symbol, for which rules name a sink or a template to render. */
  returns?: string;
}

export interface DeclaredEntry extends HandlerContract {
  type: EntryType;
  framework: string;
  method: string;
  /** Joined with slashes for `http` and `websocket`. An expression is evaluated in the handler's class. */
  path: (string | Expr)[];
  at: Position;
  /** The handler's index in the file. 0 makes the file itself the handler, as with a PHP script. */
  function: number;
  /** Guards besides the annotations of the handler and its class, which are added for you. */
  middleware?: string[];
}
