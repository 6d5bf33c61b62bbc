// What is known of one file from that file alone. Facts are small and always loaded; the IR is loaded only when needed.
import { sha256 } from '../../core/hash.js';
import type { DeclaredEntry, DeclaringFile, Language } from '../contract/language.js';
import type { Annotation, CallExpr, Expr, FileIR, FunctionIR, Position } from '../ir/ir.js';
import type { Operation } from '../ir/operations.js';
import { lineOf } from '../ir/position.js';
import { constantText, dottedName, lastName, type Visitor, walkExpr, walkStatements } from '../ir/walk.js';
import type { RuleSet } from '../rules/rule-set.js';
import { fillsArguments, NO_RULES } from '../rules/symbols.js';
import { annotatedEntries } from './annotated-routes.js';
import { accessedField, Holders } from './holders.js';
import { ANY_STATIC_FIELD, writesByReflection } from './reflected-writes.js';
import { isSelf, Resolver } from './resolver.js';
import { mayMakePage, RETYPES_REPLY } from './retyping.js';
import { mayRegisterByRule } from './route-rules.js';
import { type Site, sitesOf } from './sites.js';
import { mayRegisterUnknown } from './unknown-routers.js';
import { renderedName, unmodelledName } from './unmodelled.js';

export interface FunctionFacts {
  name: string;
  line: number;
  endLine: number;
  owner?: number;
  /** A method with a body, which a call on a receiver of unknown type may mean. */
  method?: true;
  /** It, or a function inside it, may register a route. */
  registers?: true;
  /** The names that it calls. Kept only in a language whose routes are registered by calls. */
  calls?: string[];
  /** The names that it and the functions inside it call, and whether one of them holds a check or a sink with no literal. */
  callees?: string[];
  holdsSink?: true;
  /** The `unmodelledName` of each call that has one. */
  unmodelled?: string[];
  /** The `renderedName` of each call that has one. */
  rendered?: string[];
  constructs?: true;
  /** Its returns of text, which are sinks if it turns out to be a handler. */
  returns?: Position[];
}

export interface FileFacts {
  imports: string[];
  sites: Site[];
  /** Lines that call something chosen at run time. */
  dynamicCalls: number[];
  functions: FunctionFacts[];
  classes: { name: string; bases: string[]; embeds?: string[] }[];
  /** Texts such as `use server` that stand alone as statements. */
  directives?: string[];
  /** The last names of the annotations on its classes and their methods. */
  annotations: string[];
  globals: string[];
  /** Fields and outer variables that its functions assign to, the `contentOf` those that they change, and those `handedOver`. */
  mutated: string[];
  entries: DeclaredEntry[];
  template?: true;
  /** See `CheckedSource`. */
  topics?: number;
  expectedErrors?: number[];
  /** A digest of all but positions and the bodies of functions: what start-up can see of it without calling into it. */
  outline: string;
}

export function contentOf(name: string): string {
  return `${name}[]`;
}

/** Noted for a name that is assigned in more than one place. */
export function assignedAgain(name: string): string {
  return `${name}==`;
}

/** The name under which a call with no model is noted to have been given an outer variable or a field. */
export function handedOver(name: string): string {
  return `(${name})`;
}

/** The same for a text that is put into a container or a field, and so has a second holder. */
export function keptElsewhere(name: string): string {
  return `[${name}]`;
}

/** The same for a class, a module or an object whose members are assigned under a computed name. */
export function anyMemberOf(name: string): string {
  return `${name}.*`;
}

/** The same for a container whose items are changed. */
export function itemsOf(name: string): string {
  return `${name}[].*`;
}

/** The same for an object with a method called on it that may fill it, as `config.from_pyfile('site.cfg')` does. */
export function calledOn(name: string): string {
  return `${name}.*()`;
}

/** The same for a field whose setter is called, whether or not the project spells that setter out. */
export function setterOf(name: string): string {
  return `set ${name}`;
}

/** Noted for a file in which a method assigns to a field of its own object under a computed name. */
export const ANY_OWN_FIELD = 'this.*';

/** The operations that put something into their receiver, or move what is there. */
const CHANGES = new Set<Operation>([
  'push',
  'unshift',
  'insert',
  'set',
  'merge',
  'append',
  'pop',
  'shift',
  'remove',
  'clear',
  'shuffle',
  'mix',
  'exchange',
  'set_default',
  'discard',
  'unset',
  'take',
  'grow',
  'in_place',
]);

export function collectFacts(path: string, ir: FileIR, language: Language, rules: RuleSet): FileFacts {
  const resolver = new Resolver(ir, rules, language.semantics);
  const declaring: DeclaringFile = { path, ir, symbolOf: (expr) => resolver.nameOf(expr) };
  const entries = [...(language.declaredEntries?.(declaring) ?? []), ...annotatedEntries(declaring, rules)];
  // The body of an enumeration's constant extends the enumeration without naming it.
  const nameOfBase = (base: Expr): string =>
    base.kind === 'class' ? (ir.classes[base.index]?.name ?? '') : lastName(base);
  const facts: FileFacts = {
    imports: ir.imports,
    sites: [],
    dynamicCalls: [],
    functions: ir.functions.map(describeFunction),
    classes: ir.classes.map(({ name, bases, fields }) => {
      const embeds = fields.flatMap((field) => (field.embedded ? field.name : []));
      return { name, bases: bases.map(nameOfBase), ...(embeds.length > 0 && { embeds }) };
    }),
    annotations: [
      ...new Set(
        [...ir.classes, ...ir.functions.filter(({ owner }) => owner !== undefined)].flatMap(({ annotations = [] }) =>
          annotations.map(({ target }) => lastName(target)),
        ),
      ),
    ],
    globals: [...new Set(ir.definitions.flatMap(({ global }) => global ?? []))],
    mutated: [],
    entries: entries.map((entry) => ({
      ...entry,
      middleware: [...annotationsOf(ir, entry), ...(entry.middleware ?? [])],
    })),
    template: ir.template,
    outline: language.semantics.runsModules ? outlineOf(ir) : '',
  };
  const mutated = new Set<string>();
  const holders = new Holders(
    ir,
    rules,
    (name, where) => resolver.isLocal(name, where),
    language.semantics.declaredTypes === true,
  );
  const callees = ir.functions.map(() => new Set<string>());
  for (const [where, { body }] of ir.functions.entries()) {
    const visitor = visitorFor(where, { ir, facts, mutated, callees, resolver, holders, rules, language });
    walkStatements(body, visitor);
    if (where > 0) continue;
    const initialisers = [...ir.definitions, ...ir.classes.flatMap(({ fields }) => fields)];
    for (const { value } of initialisers) if (value) walkExpr(value, visitor);
  }
  for (let index = ir.functions.length - 1; index > 0; index--) {
    const parent = facts.functions[ir.functions[index]?.parent ?? 0];
    if (parent && facts.functions[index]?.registers && ir.functions[index]?.lexicalThis) parent.registers = true;
  }
  if (writesByReflection(ir)) mutated.add(ANY_STATIC_FIELD);
  facts.mutated = [...mutated];
  noteCallees(ir, facts, callees);
  const unique = new Map(facts.sites.map((site) => [`${site.at} ${site.category}`, site]));
  facts.sites = [...unique.values()].sort((left, right) => left.at - right.at);
  return facts;
}

/** A function is part of the one that it is written in, unless it is one of the file's own definitions. */
function noteCallees(ir: FileIR, facts: FileFacts, callees: Set<string>[]): void {
  const holders = new Set(facts.sites.flatMap((site) => (site.literal ? [] : site.function)));
  for (const [index, { holdsSink }] of facts.functions.entries()) if (holdsSink) holders.add(index);
  for (let index = ir.functions.length - 1; index >= 0; index--) {
    const [{ name, parent }, own] = [ir.functions[index] as FunctionIR, callees[index] as Set<string>];
    own.delete('');
    Object.assign(facts.functions[index] as FunctionFacts, {
      callees: [...own],
      holdsSink: holders.has(index) || undefined,
    });
    if (parent === undefined || (parent === 0 && name)) continue;
    for (const callee of own) callees[parent]?.add(callee);
    if (holders.has(index)) holders.add(parent);
  }
}

function describeFunction({ name, at, endLine, owner, abstract, role }: FunctionIR): FunctionFacts {
  const method = (owner !== undefined && !abstract) || undefined;
  return { name, line: lineOf(at), endLine, owner, method, constructs: role === 'constructor' || undefined };
}

interface Collection {
  ir: FileIR;
  facts: FileFacts;
  mutated: Set<string>;
  callees: Set<string>[];
  resolver: Resolver;
  holders: Holders;
  rules: RuleSet;
  language: Language;
}

function visitorFor(
  where: number,
  { ir, facts, mutated, callees, resolver, holders, rules, language }: Collection,
): Visitor {
  const own = facts.functions[where] as FunctionFacts;
  const constructs = ir.functions[where]?.role === 'constructor';
  const called = new Set<string>();
  const noteChange = (target: Expr, describe: (name: string) => string): void => {
    const isOwnField =
      target.kind === 'name' ? language.semantics.implicitThis : target.kind === 'member' && isSelf(target.object);
    // Where start-up runs the top level, it has seen what that assigns.
    const isAtStartUp = where === 0 && (language.semantics.runsModules || target.kind === 'name');
    if (isAtStartUp || (constructs && isOwnField)) return;
    if (describe !== itself) {
      for (const { name, isItem } of holders.of(target, where)) mutated.add(isItem ? itemsOf(name) : describe(name));
    } else if (target.kind !== 'name' || !resolver.isLocal(target.name, where)) {
      const name = target.kind === 'name' ? target.name : target.kind === 'call' ? '' : lastName(target);
      if (name) mutated.add(mutated.has(name) ? assignedAgain(name) : name);
    }
  };
  const noteContent = (holder: Expr): void => {
    const isOwn = isSelf(
      holder.kind === 'builtin' && holder.operation === 'fields' ? (holder.args[0] ?? holder) : holder,
    );
    if (isOwn && where > 0 && !constructs) mutated.add(ANY_OWN_FIELD);
    noteChange(holder, contentOf);
    noteChange(holder, anyMemberOf);
    const owner = ir.classes[ir.functions[where]?.owner ?? -1];
    if (owner && ir.functions[where]?.static) mutated.add(anyMemberOf(owner.name));
  };
  // Where texts change in place, one that is put into a container or a field may be changed through it.
  const noteKept = (values: readonly Expr[]): void => {
    if (language.semantics.changesVariables !== 'texts') return;
    for (const value of values) {
      if (value.kind === 'list' || value.kind === 'map')
        noteKept((value.kind === 'list' ? value.items : value.entries).map((item) => item.value));
      else if (value.kind !== 'call' && value.kind !== 'index') noteChange(value, keptElsewhere);
    }
  };
  const noteOperands = ({ callee, args }: CallExpr): void => {
    const method = callee.kind === 'member' ? rules.method(callee.name, ['list', 'map', 'text', 'any']) : undefined;
    const variables = args.filter(({ value }) => value.kind !== 'constant');
    if (callee.kind === 'member' && (method ? CHANGES.has(method.does) : variables.length > 0))
      noteChange(callee.object, contentOf);
    if (callee.kind === 'member' && method?.does === 'merge') noteChange(callee.object, anyMemberOf);
    if (method && CHANGES.has(method.does)) noteKept(variables.map(({ value }) => value));
    if (variables.length === 0) return;
    const symbol = resolver.resolve(callee, where);
    const known = typeof symbol === 'object' ? symbol.rules : NO_RULES;
    // As with `Reflect.set`, a library's function may be named like a container's method.
    if (method && known.builtins.length === 0 && !fillsArguments(known)) return;
    const operation = known.builtins.at(-1)?.does;
    if (operation && CHANGES.has(operation) && args[0]) noteContent(args[0].value);
    for (const choice of [...known.passes, ...known.sources].flatMap(({ into }) => into ?? [])) {
      const filled = typeof choice === 'number' ? args[choice] : undefined;
      if (filled) noteChange(filled.value, handedOver);
    }
    const isModelled = [known.builtins, known.passes, known.sinks, known.sanitizers, known.guards, known.renders].some(
      (list) => list.length > 0,
    );
    // With nothing beside it, the call has nothing to put in.
    if ((isModelled && !fillsArguments(known)) || variables.length < 2) return;
    for (const { value } of variables) noteChange(value.kind === 'address' ? value.target : value, handedOver);
  };
  const noteReceiver = ({ callee, args }: CallExpr): void => {
    if (callee.kind !== 'member') return;
    const method = rules.method(callee.name, ['map', 'text', 'any']);
    // An entry or an iterator writes to the container that it came from.
    const writesThrough = args.length === 1 && /^set(?:Value)?$/.test(callee.name);
    for (const { name, isItem } of holders.of(callee.object, where)) {
      if (isItem && writesThrough) mutated.add(contentOf(name));
      if (!isItem && (!method || CHANGES.has(method.does))) mutated.add(calledOn(name));
    }
  };
  // A setter that a code generator supplies has no body in which the assignment could be seen.
  const noteSetter = ({ callee, args }: CallExpr): void => {
    if (args.length !== 1 || !language.semantics.declaredTypes) return;
    // A fluent one has the field's own name.
    mutated.add(setterOf(accessedField(lastName(callee))));
  };
  // Whoever is given an address may write there, as a parser of flags does, even at the top level.
  const noteAddress = (target: Expr): void => {
    if (where > 0) noteChange(target, itself);
    else if (lastName(target)) mutated.add(target.kind === 'name' ? target.name : lastName(target));
  };
  const noteCall = (call: CallExpr): void => {
    const { callee } = call;
    callees[where]?.add(lastName(callee));
    // What a weak digest or generator is for may show only in a caller.
    const symbol = resolver.resolve(callee, where);
    if (typeof symbol === 'object' && symbol.rules.checks.length > 0) own.holdsSink = true;
    const unmodelled = unmodelledName(call, where, resolver);
    if (unmodelled) {
      own.unmodelled ??= [];
      own.unmodelled.push(unmodelled);
    }
    const rendered = renderedName(call, where, resolver);
    if (rendered) own.rendered = [...(own.rendered ?? []), rendered];
    if (isDynamic(callee)) facts.dynamicCalls.push(lineOf(call.at));
    if (where > 0) noteOperands(call);
    noteReceiver(call);
    noteSetter(call);
    for (const { value, byReference } of call.args)
      if (value.kind === 'address' || byReference) noteAddress(value.kind === 'address' ? value.target : value);
    if (language.mayRegister?.(call, ir, ir.functions[where] as FunctionIR)) own.registers = true;
    if (mayRegisterByRule(call, typeof symbol === 'object' ? symbol.name : undefined, ir, rules)) own.registers = true;
    if (mayRegisterUnknown(call)) own.registers = true;
    const name = (language.mayRegister || rules.routing.hasCalls) && where > 0 ? lastName(callee) : '';
    if (!name || called.has(name)) return;
    called.add(name);
    own.calls ??= [];
    own.calls.push(name);
  };
  return {
    expr(expr) {
      if (expr.kind === 'builtin' && CHANGES.has(expr.operation) && expr.args[0]) {
        noteChange(expr.args[0], contentOf);
        noteKept(expr.args.slice(1));
      }
      if (
        expr.kind === 'assign' &&
        (expr.target.kind !== 'name' || expr.value.kind === 'list' || expr.value.kind === 'map')
      )
        noteKept([expr.value]);
      if (expr.kind !== 'call' && expr.kind !== 'assign') return;
      if (mayMakePage(expr)) mutated.add(RETYPES_REPLY);
      facts.sites.push(...sitesOf(expr, where, resolver, rules));
      if (expr.kind === 'call') noteCall(expr);
      else if (expr.target.kind === 'index' && !lastName(expr.target)) noteContent(expr.target.object);
      else if (!expr.declare) noteChange(expr.target, itself);
    },
    statement(statement) {
      const text = statement.kind === 'evaluate' ? constantText(statement.value) : undefined;
      if (text === 'use server') facts.directives = [text];
      if (statement.kind !== 'return' || !buildsText(statement.value)) return;
      own.returns ??= [];
      own.returns.push(statement.at);
    },
  };
}

function itself(name: string): string {
  return name;
}

/** `handlers[name](…)`, and `getattr(object, name)(…)`. */
function isDynamic(callee: Expr): boolean {
  if (callee.kind === 'index') return callee.index.kind !== 'constant';
  if (callee.kind === 'builtin') return callee.operation === 'get_member' && callee.args[1]?.kind !== 'constant';
  return (
    callee.kind === 'call' && lastName(callee.callee) === 'getattr' && constantText(callee.args[1]?.value) === undefined
  );
}

function buildsText(expr: Expr): boolean {
  if (expr.kind === 'binary') return expr.operator === '+' || expr.operator === '%';
  return expr.kind === 'concat' || (expr.kind === 'call' && lastName(expr.callee) === 'format');
}

/** Annotations for a compiler, a container, a router or the documentation. None of them stands before a handler. */
const RUNS_NOTHING =
  /^(?:SuppressWarnings|SuppressMessage|Override|Deprecated|Obsolete|SafeVarargs|Generated|Slf4j|Log4j2?|SneakyThrows|\w+ArgsConstructor|(?:Rest|Api)?Controller|Component|Service|Injectable|ResponseBody|(?:Request|Get|Post|Put|Patch|Delete)Mapping|Route|Path|Api|Api(?:Operation|Tags|\w*Responses?|ImplicitParams?)|Operation|Tag|ProducesResponseType)$/;

export function annotationsOf(ir: FileIR, entry: DeclaredEntry): string[] {
  const handler = ir.functions[entry.function];
  const annotations: Annotation[] = [
    ...(ir.classes[handler?.owner ?? -1]?.annotations ?? []),
    ...(handler?.annotations ?? []),
  ];
  return middlewareNames(annotations.filter(({ at }) => at !== entry.at));
}

export function middlewareNames(annotations: readonly Annotation[]): string[] {
  return annotations.flatMap(({ target }) => (RUNS_NOTHING.test(lastName(target)) ? [] : dottedName(target)));
}

function outlineOf(ir: FileIR): string {
  const functions = ir.functions.map((made, index) => (index === 0 ? made : { ...made, body: undefined }));
  return sha256(JSON.stringify({ ...ir, functions }).replace(/"(?:at|endLine)":\d+/g, ''));
}
