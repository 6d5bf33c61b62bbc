import type { Command } from 'commander';
import type { AgentResult } from '../../agent/agent.js';
import { isNewRequirement } from '../../agent/control.js';
import { toMermaid } from '../../agent/graph.js';
import { MAX_SYSTEM_PROMPT_BYTES, MIN_CONTEXT_TOKENS } from '../../agent/limits.js';
import { AGENT_GRAPH } from '../../agent/loop/loop.js';
import { resumeCommand } from '../../app/agent/resume-command.js';
import type { TaskOptions, TaskSettings } from '../../app/agent/task.js';
import { answerQuestion, changeRequirement, viewAgentRun } from '../../app/agent/view.js';
import { EXIT, ProbativeError } from '../../core/errors.js';
import { escapeControls } from '../../core/escape.js';
import { readText } from '../../core/files.js';
import { counted } from '../../core/numbers.js';
import { describeSpend } from '../../core/usage.js';
import { type Store, withStore } from '../../store/store.js';
import { untilInterrupted } from '../interrupt.js';
import { addModelOptions, budgetOf, type ModelFlags } from '../model-options.js';
import { formatOption, repeated, wholeNumber } from '../options.js';
import { emit, note, toJson } from '../output.js';
import { answerCommands, describeQuestion, RunTerminal } from './run-terminal.js';

interface Flags extends ModelFlags, Omit<TaskSettings, keyof ModelFlags | 'summarise'> {
  resume?: string;
  approve?: number;
  deny?: number;
  wait?: boolean;
  constraint?: string[];
  policy?: string;
  tool?: string[];
  path?: string[];
  host?: string[];
  maxRecoveries?: number;
  contextTokens?: number;
  summary: boolean;
  graph?: boolean;
  quiet?: boolean;
  format: string;
}

export function define(command: Command): void {
  addModelOptions(command.argument('[task]', 'what the agent is to do; with --resume, a new requirement'))
    .option('--max-recoveries <n>', 'stop after this many recoveries in a row', wholeNumber(0))
    .option('--root <folder>', 'the folder that the file tools may read (default: the working folder)')
    .option('--config <file>', 'an MCP file; the agent finds its tools by search')
    .option('--embeddings <model>', 'the model that searches tools by meaning, as for the gateway, or off')
    .option('--skills <folder>', 'a skill, or a folder of skills; may be repeated', repeated)
    .option('--constraint <text>', 'holds for the whole run; may be repeated', repeated)
    .option('--policy <file>', "the operator's policy, in place of the default system prompt")
    .option('--tool <pattern>', 'limit the task to these tools; may be repeated', repeated)
    .option('--path <path>', 'limit the task to these files and folders; may be repeated', repeated)
    .option('--host <pattern>', 'limit the task to these hosts; may be repeated', repeated)
    .option('--allow <rule>', 'run TOOL or TOOL:ARGUMENT=PATTERN unasked; may be repeated', repeated)
    .option('--wait', 'with no terminal, wait for an approval from another process')
    .option('--judge', 'have the answer checked against the evidence, in a further request')
    .option('--context-tokens <n>', 'the most tokens in one prompt', wholeNumber(MIN_CONTEXT_TOKENS))
    .option('--no-summary', 'compact without asking the model for a summary')
    .option('--no-memory', 'neither read nor write memories')
    .option('--resume <run>', 'carry on a run that was stopped or killed, or steer one that is live')
    .option('--approve <question>', 'with --resume, answer yes', wholeNumber(1))
    .option('--deny <question>', 'with --resume, answer no', wholeNumber(1))
    .option('--graph', "print the loop's graph as Mermaid, and exit")
    .option('--quiet', 'leave out progress')
    .addOption(formatOption('text', 'json'))
    .action(async (task: string | undefined, flags: Flags) => {
      if (flags.graph) return emit(toMermaid(AGENT_GRAPH));
      checkUsage(task, flags);
      await withStore((store) => (steer(store, task, flags) ? undefined : work(store, task, flags)));
    });
}

function checkUsage(task: string | undefined, flags: Flags): void {
  const refuse = (message: string, fix: string): never => {
    throw new ProbativeError('bad_usage', message, fix);
  };
  const answers = [flags.approve, flags.deny].filter((id) => id !== undefined).length;
  if (answers === 2) refuse('--approve and --deny contradict each other.', 'Pass one of them.');
  if (flags.resume !== undefined) {
    if (flags.constraint || flags.policy)
      refuse('A run keeps the constraints and policy that it began with.', 'Give a new requirement instead.');
  } else if (answers > 0) {
    refuse('An answer needs its run.', 'Add --resume RUN.');
  } else if (task === undefined) {
    refuse('No task is given.', 'For example: probative run "Where is the session cookie set?" --model anthropic/NAME');
  }
}

/** Delivers an answer. Returns true if another process has the run, which then also gets the new requirement. */
function steer(store: Store, task: string | undefined, { resume, approve, deny }: Flags): boolean {
  if (resume === undefined) return false;
  const { status, requirements } = viewAgentRun(store, resume);
  const question = approve ?? deny;
  if (question !== undefined) answerQuestion(store, resume, question, approve !== undefined);
  const isNewTask = task !== undefined && isNewRequirement(requirements, task);
  if (status !== 'running' || (question === undefined && !isNewTask)) return false;
  if (isNewTask) changeRequirement(store, resume, task);
  note(`Passed to ${resume}, which is running.`);
  return true;
}

async function work(store: Store, task: string | undefined, flags: Flags): Promise<void> {
  const interactive = process.stdin.isTTY === true && process.stderr.isTTY === true;
  const waits = interactive || flags.wait === true;
  const options = optionsOf(task, flags);
  const terminal = new RunTerminal(store, { interactive, waits, quiet: flags.quiet === true });
  try {
    const { runTask } = await import('../../app/agent/task.js');
    const result = await untilInterrupted((signal) =>
      runTask(store, {
        ...options,
        waitForAnswers: waits,
        signal,
        warn: (message) => note(`warning: ${message}`),
        onEvent(event, runId) {
          terminal.show(event, runId);
          const waiting = event.type === 'start' && flags.resume ? viewAgentRun(store, runId).question : undefined;
          if (waiting) terminal.ask(runId, waiting);
        },
      }),
    );
    report(result, flags.format);
  } finally {
    terminal.close();
  }
}

function optionsOf(task: string | undefined, flags: Flags): TaskOptions {
  const { model, baseUrl, toolProtocol, outputTokens, price, root, config, embeddings, skills, allow, judge } = flags;
  // Only a flag that was given may override what a resumed run stored.
  const switches = { memory: flags.memory ? undefined : false, summarise: flags.summary ? undefined : false };
  return {
    task,
    resume: flags.resume,
    settings: {
      model,
      baseUrl,
      toolProtocol,
      outputTokens,
      price,
      root,
      config,
      embeddings,
      skills,
      allow,
      judge,
      ...switches,
    },
    system: flags.policy && readText(flags.policy, MAX_SYSTEM_PROMPT_BYTES, 'policy file').trim(),
    constraints: flags.constraint,
    scope: { tools: flags.tool, paths: flags.path, hosts: flags.host },
    budget: { ...budgetOf(flags), recoveries: flags.maxRecoveries },
    contextTokens: flags.contextTokens,
  };
}

function report(result: AgentResult, format: string): void {
  const { runId, stopReason, detail, answer, question, steps, toolCalls, usage } = result;
  if (format === 'json') {
    const { cacheRead, cacheWrite, ...counts } = usage;
    const run = {
      id: runId,
      stop_reason: stopReason,
      usage: { ...counts, cache_read: cacheRead, cache_write: cacheWrite },
    };
    emit(toJson({ schema_version: 1, answer: answer ?? null, detail, question, steps, tool_calls: toolCalls, run }));
  } else if (answer !== undefined) {
    emit(escapeControls(answer));
  }
  note(`${stopReason}: ${counted(steps, 'step')}, ${describeSpend(usage)}`);
  if (result.finished) return;
  process.exitCode = EXIT.incomplete;
  if (question) note(`${describeQuestion(question)}\nTo answer: ${answerCommands(runId, question.id)}`);
  else note(`${detail}\nTo go on: ${resumeCommand(runId, stopReason)}`);
}
