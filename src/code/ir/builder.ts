import type { SyntaxNode } from '../syntax/node.js';
import { Budget } from './budget.js';
import type { ClassIR, Expr, FileIR, FunctionIR, Parameter, Position, Statement } from './ir.js';
import { symbol, typed } from './make.js';
import { LineTable, positionOf } from './position.js';

/** What a template that is translated to a programming language calls, and the symbol that each name stands for. */
export const TEMPLATE_CALLS = {
  /** Writes a value with no escaping. */
  __raw_output: 'template.raw',
  /** Writes a value that is escaped unless the project or the render turns escaping off. */
  __default_output: 'template.output',
  __escape: 'template.escape',
  /** Escapes a value, and writes it where that may not suffice. The second argument names the place. */
  __placed_output: 'template.placed',
  /** Give JSON that may stand in a script, and the inside of a script's string. */
  __script_json: 'template.json',
  __script_text: 'template.script_text',
  /** Gives a part of the request, which some engines show to every page. */
  __request_input: 'template.request',
  /** Gives a value that cannot be known. */
  __undecidable: 'template.undecidable',
  /** Parses a value as an expression of the template's language. */
  __evaluate: 'template.evaluate',
  /** Renders the named template with the same context. */
  __include: 'template.include',
} as const;

export type FunctionHeader = Omit<FunctionIR, 'at' | 'endLine' | 'parameters' | 'body' | 'parent'>;

interface Variable {
  /** A variable of a nested block gets a suffix, because the IR has one scope for each function. */
  name: string;
  type?: Expr;
}

interface Block {
  variables: Map<string, Variable>;
  opensFunction: boolean;
}

/** Collects one file's IR while a language walks its tree, and keeps track of scopes and declared types. */
export class Builder {
  readonly file: FileIR = { functions: [], classes: [], definitions: [], opens: [], imports: [] };
  private readonly lines: LineTable;
  private readonly steps: Budget;
  private readonly size: Budget;
  private readonly walked: Budget;
  private readonly imported = new Set<string>();
  private readonly defined = new Set<string>();
  private readonly blocks: Block[] = [{ variables: new Map(), opensFunction: true }];
  private statements: Statement[] = [];
  private functionIndex = 0;
  private renamed = 0;

  constructor(
    readonly path: string,
    text: string,
    translated = false,
  ) {
    this.lines = new LineTable(text, translated);
    this.steps = new Budget(text.length);
    this.size = new Budget(text.length);
    this.walked = new Budget(text.length);
    if (translated) this.file.template = true;
    const endLine = this.lines.line(text.length);
    this.file.functions.push({ name: '', at: positionOf(1, 1), endLine, parameters: [], body: this.statements });
  }

  /** The function being built. */
  get current(): FunctionIR {
    return this.file.functions[this.functionIndex] as FunctionIR;
  }

  get atTopLevel(): boolean {
    return this.functionIndex === 0;
  }

  /** The whole IR. Throws `TooIntricate` where it is out of all proportion to the source. */
  finish(): FileIR {
    this.size.spendOn(this.file);
    return this.file;
  }

  /** A lowering that walks what it has made must pass it through here, since `finish` has not yet weighed it. */
  weighed<Part extends object>(part: Part): Part {
    this.walked.spendOn(part);
    return part;
  }

  /** Nearly every node is asked for its position, so this is where the steps of a lowering are counted. */
  at(node: Pick<SyntaxNode, 'start'>): Position {
    this.steps.spend();
    return this.lines.at(node.start);
  }

  emit(statement: Statement): void {
    this.statements.push(statement);
  }

  evaluate(value: Expr, at: Position): void {
    this.emit({ kind: 'evaluate', value, at });
  }

  /** The statements that `build` emits. They share the scope around them. */
  collect(build: () => void): Statement[] {
    const outer = this.statements;
    const collected: Statement[] = [];
    this.statements = collected;
    build();
    this.statements = outer;
    return collected;
  }

  /** Runs `build` in a scope of its own. What it emits goes to the statements around it. */
  scoped<Result>(build: () => Result, opensFunction = false): Result {
    this.blocks.push({ variables: new Map(), opensFunction });
    const result = build();
    this.blocks.pop();
    return result;
  }

  /** The statements that `build` emits, in a scope of their own. */
  block(build: () => void): Statement[] {
    return this.collect(() => this.scoped(build));
  }

  /** An expression that needs statements first: `build` emits them and returns the value. */
  sequence(build: () => Expr): Expr {
    let value: Expr = { kind: 'constant', value: null };
    const body = this.collect(() => {
      value = build();
    });
    return body.length > 0 ? { kind: 'block', body, value } : value;
  }

  /** Adds a function and returns its index. `build` adds its parameters, then emits its body. */
  function(node: Pick<SyntaxNode, 'start' | 'end'>, header: FunctionHeader, build: () => void): number {
    const parent = this.functionIndex;
    const endLine = this.lines.line(node.end);
    const made: FunctionIR = { ...header, at: this.at(node), endLine, parameters: [], body: [], parent };
    const index = this.file.functions.push(made) - 1;
    this.functionIndex = index;
    made.body = this.collect(() => this.scoped(build, true));
    this.functionIndex = parent;
    return index;
  }

  parameter(parameter: Parameter): void {
    this.declare(parameter.name, parameter.type);
    this.current.parameters.push(parameter);
  }

  /** Adds a class and returns its index. `build` gets the class and its index, and fills in the members. */
  class(header: Omit<ClassIR, 'fields' | 'methods'>, build: (made: ClassIR, index: number) => void): number {
    const made: ClassIR = { ...header, fields: [], methods: [] };
    const index = this.file.classes.push(made) - 1;
    build(made, index);
    return index;
  }

  /** Makes a name hold throughout the file. See `Definition`. */
  define(name: string, value: Expr, global?: string): void {
    this.file.definitions.push(global === undefined ? { name, value } : { name, value, global });
    this.defined.add(name);
  }

  isDefined(name: string): boolean {
    return this.defined.has(name);
  }

  /** Lists a package among the file's imports, once. */
  noteImport(name: string): void {
    if (!this.imported.has(name)) this.file.imports.push(name);
    this.imported.add(name);
  }

  /** Declares a variable in the innermost block, or in the whole function, and returns its name in the IR. */
  declare(name: string, type?: Expr, reach: 'block' | 'function' = 'block'): string {
    const block = this.blocks.findLast((candidate) => reach === 'block' || candidate.opensFunction) as Block;
    const known = block.variables.get(name);
    const variable = { name: known?.name ?? (block.opensFunction ? name : `${name}#${++this.renamed}`), type };
    block.variables.set(name, variable);
    return variable.name;
  }

  /** Makes the next declaration of the name a new variable, as Rust's `let` does. Closures keep the old one. */
  shadow(name: string): void {
    const { variables } = this.blocks.at(-1) as Block;
    if (variables.has(name)) variables.set(name, { name: `${name}#${++this.renamed}` });
  }

  /** Whether the name is a variable here: of this function alone, or of any function around it. */
  isDeclared(name: string, reach: 'function' | 'anywhere' = 'anywhere'): boolean {
    const first = reach === 'function' ? this.blocks.findLastIndex((block) => block.opensFunction) : 0;
    return this.blocks.some((block, depth) => depth >= first && block.variables.has(name));
  }

  name(name: string): Expr {
    if (Object.hasOwn(TEMPLATE_CALLS, name)) return symbol(TEMPLATE_CALLS[name as keyof typeof TEMPLATE_CALLS]);
    return { kind: 'name', name: this.variable(name)?.name ?? name };
  }

  /** Declares a variable and gives it its first value. */
  initialise(name: string, value: Expr, at: Position, type?: Expr, reach: 'block' | 'function' = 'block'): Expr {
    const target: Expr = { kind: 'name', name: this.declare(name, type, reach) };
    return { kind: 'assign', target, value: typed(type, value), at, declare: true };
  }

  /** Assigns to what exists already. A variable keeps its declared type. */
  assign(target: Expr, value: Expr, at: Position): Expr {
    const type = target.kind === 'name' ? this.variable(sourceName(target.name))?.type : undefined;
    return { kind: 'assign', target, value: typed(type, value), at };
  }

  /** A variable name that no source text can spell. */
  freshName(): string {
    return `#${++this.renamed}`;
  }

  /** Emits the evaluation of `value`, once, and returns an expression that reads it. */
  temporary(value: Expr, at: Position): Expr {
    const target: Expr = { kind: 'name', name: this.freshName() };
    this.evaluate({ kind: 'assign', target, value, at, declare: true }, at);
    return target;
  }

  private variable(name: string): Variable | undefined {
    return this.blocks.findLast((block) => block.variables.has(name))?.variables.get(name);
  }
}

/** A variable's name as the source spells it. Empty for a temporary. */
export function sourceName(name: string): string {
  const suffix = name.indexOf('#');
  return suffix < 0 ? name : name.slice(0, suffix);
}
