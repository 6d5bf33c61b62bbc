import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { type AgentOptions, runAgent, type StopReason } from '../../agent/agent.js';
import { ProbativeError } from '../../core/errors.js';
import { defineTool, type Tool } from '../../core/tool.js';
import type { Spend } from '../../core/usage.js';
import { type CloneOptions, cloneSite } from '../clone/clone.js';
import { checkSiteName, saveSite } from '../clone/save.js';
import { WRITER_BUDGET } from '../limits.js';
import { readWorkspaceFiles } from '../materials/files.js';
import { loadBundles, parseWorkspace } from '../materials/workspace.js';
import { REPORT_VERSION } from '../results/report.js';
import { selfTest } from '../selftest/selftest.js';
import { previewRequest } from '../site/preview.js';
import { asTyped } from '../site/request.js';
import { draftTools } from './draft-tools.js';

export interface WriterOptions
  extends Pick<AgentOptions, 'store' | 'model' | 'budget' | 'signal' | 'onEvent' | 'resume' | 'meta'> {
  /** A copy of the workspace, which the writer edits in place. */
  folder: string;
  request: string;
  /** Without it, the writer is told that nobody can answer. */
  askUser?(question: string): Promise<string>;
  clone?: Pick<CloneOptions, 'allowHost' | 'network'>;
}

export interface WriterResult {
  schema_version: number;
  run: string;
  /** The writer called `finish`, on a draft that validates and whose deliveries can be reached. */
  finished: boolean;
  stop_reason: StopReason;
  detail: string;
  /** The model's own words, which may not be what it did. */
  summary: string | null;
  problems: string[];
  rounds: number;
  tool_calls: number;
  usage: Spend;
}

/** Validation and then the self-test's walk over the rules. */
async function problemsOf(folder: string): Promise<string[]> {
  const { bundles, problems } = parseWorkspace(readWorkspaceFiles(folder));
  if (problems.length > 0) return problems;
  const { scenarios } = await selfTest(bundles);
  return scenarios.flatMap(({ scenario, faults }) => faults.map((fault) => `${scenario}: ${fault}`));
}

async function requireValid(folder: string): Promise<void> {
  const problems = await problemsOf(folder);
  if (problems.length > 0) throw new ProbativeError('bad_workspace', `${problems.join('\n')}\n`, 'Correct these.');
}

function checkingTools(folder: string): Tool[] {
  return [
    defineTool({
      name: 'validate',
      description: 'Check the whole draft, and that each required delivery can be reached.',
      input: z.object({}),
      readOnly: true,
      run: () => requireValid(folder).then(() => 'The draft is valid.'),
    }),
    defineTool({
      name: 'preview_request',
      description: 'Show why each rule does or does not match a request, and the response.',
      input: z.object({
        scenario: z.string().describe("The binding's id, which is its scenario's name by default"),
        path: z.string().describe('With its query'),
        method: z.string().optional(),
        headers: z.record(z.string(), z.string()).optional(),
        body: z.string().optional(),
      }),
      readOnly: true,
      run: ({ scenario, path, ...request }) =>
        loadBundles(folder, [scenario]).map((bundle) => previewRequest(bundle, asTyped({ ...request, target: path }))),
    }),
  ];
}

/** A cloned page is data, and must not be able to send the cloner elsewhere: only the user's words name a host. */
function cloneTool({ folder, clone }: WriterOptions, userWords: string[]): Tool {
  return defineTool({
    name: 'clone_site',
    description: 'Copy a site that the user named into a new site of the draft, as static files.',
    input: z.object({
      url: z.url(),
      site: z.string(),
      depth: z.int().min(0).max(2).default(1),
      render: z.boolean().default(false).describe('For a site that builds its pages with scripts'),
    }),
    readOnly: false,
    async run({ url, site, depth, render }, { signal }) {
      const { host } = new URL(url);
      const named = userWords.flatMap(
        (words) => words.toLowerCase().match(/[a-z0-9[][a-z0-9.:[\]-]*[a-z0-9\]]/g) ?? [],
      );
      if (!named.includes(host))
        throw new ProbativeError('outside_scope', `The user has not named ${host}.`, 'Ask them.');
      if ([...readWorkspaceFiles(folder).keys()].some((path) => path.startsWith(`sites/${checkSiteName(site)}/`))) {
        throw new ProbativeError('already_exists', `The site ${site} exists.`, 'Choose another name.');
      }
      const copy = await cloneSite(url, { ...clone, render, limits: { depth }, signal });
      // The run has moved on, and its diff would not show what was written now.
      signal?.throwIfAborted();
      return {
        ...saveSite(folder, site, copy),
        left_out: copy.left_out.slice(0, 20),
        paths: [...copy.files.keys()].slice(0, 100),
      };
    },
  });
}

/** Nothing here can publish. */
export async function runWriter(options: WriterOptions): Promise<WriterResult> {
  const { store, model, folder, request, askUser, signal, onEvent, resume, meta } = options;
  const userWords = [request];
  const tools = [...draftTools(folder), ...checkingTools(folder), cloneTool(options, userWords)];
  let answer: string | undefined;
  // The question travels as the runtime's approval of this call, because that wait is off the clock.
  const askTool = defineTool({
    name: 'ask_user',
    description: 'Ask the user one question, and wait for the answer.',
    input: z.object({ question: z.string() }),
    readOnly: askUser === undefined,
    run() {
      const given = answer;
      answer = undefined;
      if (given !== undefined) return `The user answered: ${given}`;
      // The call may have been approved from elsewhere, which gives it no words.
      return askUser ? 'The user gave no answer.' : 'Nobody is there to answer.';
    },
  });
  const finishTool = defineTool({
    name: 'finish',
    description: 'End the work. It is refused while the draft has problems.',
    input: z.object({ summary: z.string() }),
    readOnly: true,
    run: ({ summary }) => requireValid(folder).then(() => summary),
  });
  const result = await runAgent({
    store,
    model,
    task: request,
    system: readFileSync(new URL('./policy.md', import.meta.url), 'utf8').trim(),
    tools: [...tools, askTool],
    finishTool,
    allow: tools.map(({ name }) => ({ tool: name })),
    async ask({ input }) {
      if (!askUser) return false;
      answer = await askUser(String(input.question));
      userWords.push(answer);
      return true;
    },
    budget: { ...WRITER_BUDGET, ...options.budget },
    title: `Lab writer: ${model.mask(request)}`,
    signal,
    onEvent,
    resume,
    meta,
  });
  return {
    schema_version: REPORT_VERSION,
    run: result.runId,
    finished: result.finished,
    stop_reason: result.stopReason,
    detail: result.detail,
    summary: result.finished ? (result.answer ?? null) : null,
    problems: result.finished ? [] : await problemsOf(folder),
    rounds: result.steps,
    tool_calls: result.toolCalls,
    usage: result.usage,
  };
}
