import type { Workspace } from '../../code/tools/workspace.js';
import type { Tool } from '../../core/tool.js';
import type { Store } from '../../store/store.js';
import type { Catalogue } from '../../tools/catalogue.js';
import type { Model } from '../model/model.js';
import type { Skill } from '../skills.js';
import type { LocalPlace } from '../tools/reach.js';
import type { StandingRule } from '../tools/rules.js';
import type { Scope } from '../tools/scope.js';
import type { AgentEvent, Budget, Evidence, Question, StopReason, Verdict } from './events.js';

/** What an evaluator sees of one step. */
export interface StepReport {
  requirement: string;
  /** Each with the whole text of its result. Empty where the model answered. */
  evidence: (Evidence & { text: string })[];
  /** Present where the model means to end the run, in words or with the finishing tool. */
  answer?: string;
}

export interface AgentOptions {
  store: Store;
  model: Model;
  /** With `resume`, a task other than the run's own supersedes it. */
  task?: string;
  /** The id of a run to carry on. Its system prompt, constraints and attachments are the stored ones. */
  resume?: string;
  /** The operator's policy, in place of the default. A paragraph that explains the tags is added to it. */
  system?: string;
  /** Hold for the whole run, whatever the requirement becomes. */
  constraints?: readonly string[];
  /** Material for the task. It is fenced as data, and never compacted. */
  attachments?: readonly { source: string; text: string }[];

  /** Listed in every request. */
  tools?: readonly Tool[];
  /** Reached through `search_tools` and `call_tool`, so their number costs nothing. A function gives a list that changes. */
  searchable?: readonly Tool[] | (() => Catalogue);
  /** The run ends when a call to it succeeds, and words alone no longer end it. An error result sends the model back. */
  finishTool?: Tool;
  skills?: readonly Skill[];
  /** The folder whose memories the run reads and may add to. Without it, the run has no memory. */
  memoryRoot?: string;

  scope?: Scope;
  /** @internal The servers behind `searchable` that run on this machine, by name. */
  localServers?: ReadonlyMap<string, LocalPlace>;
  /** @internal The files against which an answer's citations are checked. */
  workspace?: Workspace;
  /** Calls with side effects that need no approval. */
  allow?: readonly StandingRule[];
  /** Answers a question. An answer given through the store counts too, whichever comes first. */
  ask?(question: Question): boolean | Promise<boolean>;
  /** With no `ask`, wait for an answer through the store instead of stopping with `awaiting_user`. */
  waitForAnswers?: boolean;

  budget?: Partial<Budget>;
  /** A brake of the caller's, such as a budget that many agents share. It is tried before each request and call. */
  brake?(): StopReason | undefined;
  /** Called after every step. One that throws counts as a failure. */
  evaluate?(step: StepReport): Verdict | Promise<Verdict>;
  /** Has the model, in a fresh context, check an answer against the evidence. */
  judge?: boolean;

  /** The most tokens in one prompt, and in the excerpt of one result. */
  contextTokens?: number;
  excerptTokens?: number;
  /** False makes compaction keep only the list of calls and their handles, with no request for a summary. */
  summarise?: boolean;

  /** Further values to mask wherever they appear. */
  secrets?: readonly string[];
  /** @internal One mask for every secret, so that equal files give equal prompts. No secret can then be restored. */
  plainMasks?: boolean;
  /** Stored with a new run. Give `parent`, a run's id, to an agent that works for another run. */
  title?: string;
  meta?: Record<string, unknown>;
  signal?: AbortSignal;
  onEvent?(event: AgentEvent, runId: string): void;
  onText?(delta: string): void;
}
