// The one representation that every language is lowered to. It is plain data, so it can be cached and sent between
// threads. Control flow stays structured: each statement's successors follow from its place in the tree.
import type { Operation } from './operations.js';

/** A line and a column in one number. See `position.ts`. */
export type Position = number;
export type Primitive = string | number | boolean | null;

/** In a constant, stands for a character of a secret. Such a constant is a fixed text that is only partly known. */
export const HIDDEN = '\uFFFC';

export type Expr =
  /** A `symbol` is Ruby's: it reads as a text, and equals none. */
  | { kind: 'constant'; value: Primitive; symbol?: true }
  /** A variable, or whatever else the name means where it stands. The receiver of a method is the name `this`. */
  | { kind: 'name'; name: string }
  /** A dotted global name, whatever is in scope: a project's definition if one has it, or else a library's. */
  | { kind: 'symbol'; name: string }
  /** The module that the language's `resolveImport` finds. */
  | { kind: 'import'; specifier: string }
  /** As a callee, the parent's constructor. As a member's object, the parent's side of `this`. */
  | { kind: 'super' }
  | MemberExpr
  | IndexExpr
  | CallExpr
  /** One of the engine's own operations. The first argument is its receiver. */
  | { kind: 'builtin'; operation: Operation; args: Expr[]; at: Position }
  /** `captures` are variables that get their values when the closure is made, and that only it sees. */
  | { kind: 'function'; index: number; captures?: { name: string; value: Expr }[] }
  | { kind: 'class'; index: number }
  /** With `byValue`, assigning it makes a copy, as with Go's arrays and structs. */
  | { kind: 'list'; items: Argument[]; byValue?: true }
  /** An entry without a key spreads its value. With `type`, the result is an instance of it, as in `User{Name: x}`. */
  | { kind: 'map'; entries: { key?: Expr; value: Expr }[]; type?: Expr; byValue?: true }
  /** Text joined from parts, such as a template string. */
  | { kind: 'concat'; parts: Expr[] }
  | { kind: 'binary'; operator: BinaryOperator; left: Expr; right: Expr }
  | { kind: 'not'; value: Expr }
  | { kind: 'conditional'; test: Expr; whenTrue: Expr; whenFalse: Expr }
  | AssignExpr
  /** A declared type or a cast. It gives a type to what has none, and makes a value of a numeric type harmless. */
  | { kind: 'typed'; type: Expr; value: Expr }
  /** Statements, then a value: for comprehensions, destructuring, and languages where blocks are expressions. */
  | { kind: 'block'; body: Statement[]; value: Expr }
  /** The address of a variable, and what an address points at. Members and indexes look through an address. */
  | { kind: 'address'; target: Expr }
  | DereferenceExpr
  /** A value that is not modelled, made from these parts. */
  | { kind: 'unknown'; parts: Expr[] };

/** `&&`, `||` and `??` short-circuit and give an operand. `other` is any other operator on numbers. */
export type BinaryOperator =
  | ('+' | '-' | '*' | '/' | '%' | 'other')
  | ('==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'instanceof')
  | ('&&' | '||' | '??');

/** The key of an object literal's accessor starts with one of these, and ends with the name of its member. */
export const GETTER = '\0get ';
export const SETTER = '\0set ';

export interface MemberExpr {
  kind: 'member';
  object: Expr;
  name: string;
  at: Position;
}

export interface IndexExpr {
  kind: 'index';
  object: Expr;
  index: Expr;
  /** The key names a field, even of an object that has items of its own. */
  field?: true;
  at: Position;
}

export interface DereferenceExpr {
  kind: 'dereference';
  value: Expr;
}

export interface CallExpr {
  kind: 'call';
  callee: Expr;
  args: Argument[];
  /** Where the callee's last name starts. No two calls of a file may share it: it names the sink. */
  at: Position;
  /**
   * `new` constructs. (Calling a class constructs too.)
   * `decorate` applies a decorator to the one argument; a library's decorator gives that argument back.
   */
  mode?: 'new' | 'decorate';
  /** Its caller waits for its result, or hands it on. */
  awaited?: true;
}

export interface Argument {
  value: Expr;
  /** For `name=value`. */
  name?: string;
  /** `items` for `*args` and `...args`; `fields` for `**options`. */
  spread?: 'items' | 'fields';
  /** The callee may assign to it, as to C#'s `ref` and `out`. */
  byReference?: true;
}

export interface AssignExpr {
  kind: 'assign';
  /** A name, member, index or dereference. */
  target: Expr;
  value: Expr;
  at: Position;
  /** The name belongs to the current function. Otherwise it is looked up, outwards. */
  declare?: true;
  /** The target gets the object itself, even of a kind that is copied. */
  inPlace?: true;
}

export type Statement =
  | { kind: 'evaluate'; value: Expr; at: Position }
  /** With `outer`, a block returns from the function that it was written in. */
  | { kind: 'return' | 'throw' | 'yield'; value: Expr; outer?: true; at: Position }
  | { kind: 'if'; test: Expr; whenTrue: Statement[]; whenFalse: Statement[]; at: Position }
  | LoopStatement
  | EachStatement
  | SwitchStatement
  | TryStatement
  | { kind: 'labelled'; label: string; body: Statement[]; at: Position }
  /** With `outer`, the label lies in a function further down the stack, as where a block ends its method's loop. */
  | { kind: 'break' | 'continue'; label?: string; outer?: true; at: Position };

export interface LoopStatement {
  kind: 'loop';
  test: Expr;
  body: Statement[];
  /** Runs after the body and after `continue`. */
  update: Statement[];
  /** `do … while`. */
  bodyFirst?: true;
  /** Only jumps with its label mean this loop. */
  hidden?: true;
  label?: string;
  at: Position;
}

export interface EachStatement {
  kind: 'each';
  over: Expr;
  /** Variables, declared by the loop, for each value and for its key or index. */
  value?: string;
  key?: string;
  /** Over a map, `value` takes the keys, as in Python. */
  keysOfMaps?: true;
  /** `value` takes the keys of lists and maps, and the values of channels and iterators, as in Go. */
  keysOfContainers?: true;
  body: Statement[];
  label?: string;
  at: Position;
}

export interface SwitchStatement {
  kind: 'switch';
  subject: Expr;
  /** A case with no tests is the default. */
  cases: { tests: Expr[]; body: Statement[] }[];
  fallsThrough?: true;
  at: Position;
}

export interface TryStatement {
  kind: 'try';
  body: Statement[];
  /** An exception goes on outwards too, unless a handler takes `all`. */
  handlers: { variable?: string; body: Statement[]; all?: true; at: Position }[];
  /** A context manager. It may swallow an exception, so that the code after it runs. */
  manager?: Expr;
  finalizer: Statement[];
  at: Position;
}

/** A Java or C# annotation, or the record of a decorator. Frameworks read these; the analysis does not run them. */
export interface Annotation {
  /** What it names, without its arguments. */
  target: Expr;
  args: Argument[];
  at: Position;
}

export interface Parameter {
  name: string;
  type?: Expr;
  default?: Expr;
  /** Collects the remaining positional or named arguments. */
  rest?: 'items' | 'fields';
  /** The argument is assigned the parameter's last value, as with `&$out` and `ref`. */
  byReference?: true;
  annotations?: Annotation[];
}

export interface FunctionIR {
  /** Empty where it has none. */
  name: string;
  at: Position;
  endLine: number;
  parameters: Parameter[];
  body: Statement[];
  returnType?: Expr;
  annotations?: Annotation[];
  /** The index of the function around it. Only the file's top-level code has none. */
  parent?: number;
  /** The index of the class whose method it is. */
  owner?: number;
  role?: 'constructor' | 'getter' | 'setter';
  /** In a static method, `this` is the class that it was called on. */
  static?: true;
  /** Has no body: an interface's or an abstract method. */
  abstract?: true;
  /** A lambda: `this` is that of the code around it. */
  lexicalThis?: true;
  /** Called through its class, it takes `this` as its first argument, as in Python and Rust. */
  explicitThis?: true;
  /** Gives a list of what it yields. */
  generator?: true;
  /** Unless it is awaited, it runs beside its caller. */
  async?: true;
  /** Other packages can call it. Under the library threat model its parameters are untrusted. */
  exported?: true;
}

export interface Field {
  name: string;
  type?: Expr;
  /** Evaluated when the field is first read. A nested class is a static field whose value is that class. */
  value?: Expr;
  static?: true;
  /** What it holds in an object that was made without it, such as an empty struct. */
  zero?: Expr;
  /** A framework can fill it from a request, as it can a public property of C#. */
  bindable?: true;
  /** Declared so that not even reflection can assign it, if it is static. */
  final?: true;
  /** Its type's members are promoted, as with Go's embedded structs. */
  embedded?: true;
  annotations?: Annotation[];
  at: Position;
}

export interface ClassIR {
  name: string;
  at: Position;
  /** Parents, interfaces and mixins, in the order in which members are looked up, unless `mixins` says otherwise. */
  bases: Expr[];
  /** Positions in `bases` whose methods win over the other bases', the strongest first. A prepended one wins over the class's own. */
  mixins?: { position: number; isPrepended: boolean }[];
  fields: Field[];
  /** Indexes of functions. Overloads share a name, and are chosen by their number of parameters. */
  methods: number[];
  annotations?: Annotation[];
  /** An interface or abstract class: a call on it means a call on the classes that implement it. */
  abstract?: true;
  /** Implemented by any class that has all its methods, as in Go. */
  structural?: true;
  /** With no constructor, its arguments fill its fields in order: a record or data class. */
  record?: true;
  /** A struct: assigning an instance makes a copy. */
  byValue?: true;
  /** Its only instances are its constants, so input of this type holds no attack. */
  enumeration?: true;
}

export interface Definition {
  name: string;
  /** Evaluated when the name is first used. */
  value: Expr;
  /**
   * The dotted name by which other files know it, in languages with one global namespace. Classes that share one are
   * parts of a single class, such as a Go type whose methods lie in several files.
   */
  global?: string;
}

export interface FileIR {
  /** The first is the file's top-level code. */
  functions: FunctionIR[];
  classes: ClassIR[];
  /** Names that hold throughout the file, in any order: imports, and the declarations of Java or Go. */
  definitions: Definition[];
  /** Modules and namespaces whose members need no qualifier: the file's own package, and wildcard imports. */
  opens: Expr[];
  /** What importing the file gives, once its top-level code has run. By default, its top-level names. */
  exports?: Expr;
  /** The packages that it imports, as written. */
  imports: string[];
  /** Names that it does not define come from the context that it is rendered with. */
  template?: true;
}
