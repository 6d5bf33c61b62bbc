import { resolve } from 'node:path';
import { ProbativeError } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { copyJson, ExactNumber, stringifyExactJson } from '../../core/exact-json.js';
import type { Tool } from '../../core/tool.js';
import { Catalogue } from '../../tools/catalogue.js';
import { nearestNames } from '../../tools/names.js';
import { checkArguments, describeProblems } from '../../tools/validation.js';
import { unfenced } from '../context/fence.js';
import type { Run } from '../loop/run.js';
import { rememberTool } from '../memory/remember.js';
import { parseArguments } from '../model/arguments.js';
import type { ToolSchema } from '../model/model.js';
import { type LocalPlace, serverOf } from './reach.js';
import { readResultTool } from './read-result.js';
import { checkScope, isToolInScope, type Scope } from './scope.js';
import { skillTools } from './skill-tools.js';
import { CALL_TOOL, searchToolsTool } from './tool-search.js';

/** `host` tools are the runtime's own, and touch nothing outside the store. Scope and approval govern `task` tools. */
type Role = 'task' | 'host' | 'finish';

export type Resolved = { name: string; input: Record<string, unknown> } & (
  | { tool: Tool; role: Role /** Why it is not shown to be in scope. */; doubt?: string }
  | { tool?: undefined; refusal: string }
);

/** The tools of one run: which are listed in its requests, and what a call's name stands for. */
export class Toolbox {
  /** Fixed for the run, because the list is the first part of a provider's cached prefix. */
  readonly offered: ToolSchema[];
  private readonly listed = new Map<string, { tool: Tool; role: Role }>();
  private readonly scope: Scope;
  private readonly everySearchable: () => Catalogue;
  private readonly localServers: ReadonlyMap<string, LocalPlace>;
  private scoped: { whole: Catalogue; part: Catalogue } | undefined;

  constructor(run: Run) {
    const { tools = [], searchable = [], finishTool, skills = [], memoryRoot, scope = {} } = run.options;
    this.scope = scope;
    this.localServers = run.options.localServers ?? new Map();
    const fixed = new Catalogue(typeof searchable === 'function' ? [] : searchable);
    this.everySearchable = typeof searchable === 'function' ? searchable : () => fixed;
    const searches = this.searchable().tools.length > 0;
    const hostTools = [
      ...(searches ? [searchToolsTool(run, () => this.searchable())] : []),
      ...(tools.length > 0 || searches || skills.length > 0 ? [readResultTool(run)] : []),
      ...skillTools(skills),
      ...(memoryRoot === undefined ? [] : [rememberTool(run, memoryRoot)]),
    ];
    for (const tool of tools) this.list(tool, 'task');
    for (const tool of hostTools) this.list(tool, 'host');
    if (finishTool) this.list(finishTool, 'finish');
    const shown = [...this.listed.values()].filter(
      ({ tool, role }) => role !== 'task' || isToolInScope(scope, tool.name),
    );
    this.offered = [...shown.map(({ tool }) => schemaOf(tool)), ...(searches ? [CALL_TOOL] : [])];
  }

  /** The tool behind a call, or why the call may not run. */
  resolve(name: string, input: Record<string, unknown>): Resolved {
    if (name === CALL_TOOL.name && !this.listed.has(name)) {
      const { value, error } = parseArguments(input.arguments);
      if (typeof input.name === 'string' && value) return this.find(truncate(input.name, 128), unfenced(value));
      return { name, input, refusal: `call_tool takes a name and arguments: ${error ?? 'the name is missing'}.` };
    }
    return this.find(name, unfenced(input));
  }

  /** Nothing for a tool on another machine. A tool of this process works from the root. */
  placeOf(tool: Tool): LocalPlace | undefined {
    const root = resolve(this.scope.root ?? '.');
    return serverOf(tool) === '' ? { cwd: root, folders: [root] } : this.localServers.get(serverOf(tool));
  }

  private find(wanted: string, input: Record<string, unknown>): Resolved {
    const listed = this.listed.get(wanted);
    const tool = listed?.tool ?? this.everySearchable().get(wanted);
    if (!tool) return { name: wanted, input, refusal: this.describeUnknown(wanted) };
    const { name } = tool;
    const role = listed?.role ?? 'task';
    const rounded = serverOf(tool) === '' ? findRounded(input) : undefined;
    if (rounded) return { name, input, refusal: `${name} would round the number ${rounded}. Send it as a string.` };
    if (role !== 'task') return { name, input, tool, role };
    if (!isToolInScope(this.scope, name)) return { name, input, refusal: `${name} is outside this task's scope.` };
    const objection = checkScope(this.scope, tool, input, this.placeOf(tool));
    if (objection?.kind === 'breach') return { name, input, refusal: objection.reason };
    // Nobody should be asked to approve a call that cannot work. A listed tool that only reads checks for itself.
    const problems = listed && tool.readOnly ? [] : checkArguments(tool.inputSchema, input);
    if (problems.length > 0) return { name, input, refusal: describeProblems(problems) };
    return { name, input, tool, role, doubt: objection?.reason };
  }

  private describeUnknown(name: string): string {
    const listed = this.offered.map((tool) => tool.name);
    const near = [...nearestNames(name, listed), ...this.searchable().nearest(name)];
    const choices =
      near.length > 0 ? `The nearest are: ${near.join(', ')}` : `The tools are: ${listed.join(', ') || 'none'}`;
    return `There is no tool named ${name}. ${choices}.`;
  }

  /** A tool outside the scope cannot be found either. */
  private searchable(): Catalogue {
    const whole = this.everySearchable();
    if (!this.scope.tools) return whole;
    if (this.scoped?.whole !== whole) {
      const tools = whole.tools.filter(({ name }) => isToolInScope(this.scope, name));
      this.scoped = { whole, part: new Catalogue(tools, whole.vectors) };
    }
    return this.scoped.part;
  }

  private list(tool: Tool, role: Role): void {
    if (this.listed.has(tool.name)) {
      throw new ProbativeError('duplicate_tool', `Two tools are named ${tool.name}.`, 'Rename one of them.');
    }
    this.listed.set(tool.name, { tool, role });
  }
}

/** A tool of this process takes JavaScript's numbers, in which a long id becomes another id. */
function findRounded(input: Record<string, unknown>): string | undefined {
  let rounded: string | undefined;
  stringifyExactJson(input, (_key, value) => {
    if (!(value instanceof ExactNumber)) return value;
    const isLost = /^-?\d{16,}$/.test(value.text) || !Number.isFinite(Number(value));
    if (isLost) rounded ??= truncate(value.text, 60);
    return value;
  });
  return rounded;
}

/** Zod bounds every integer by the largest safe one, which tells a model nothing and is paid for on every turn. */
function schemaOf({ name, description, inputSchema }: Tool): ToolSchema {
  const lean = copyJson(inputSchema, (key, value) =>
    (key === 'maximum' || key === 'minimum') && Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER ? undefined : value,
  );
  return { name, description, inputSchema: lean };
}
