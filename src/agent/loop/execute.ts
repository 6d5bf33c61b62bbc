import { messageOf } from '../../core/errors.js';
import { errorResult, type ToolResult, textOf } from '../../core/tool.js';
import { MAX_RESULT_CHARACTERS } from '../limits.js';
import { isAllowed } from '../tools/rules.js';
import type { Resolved, Toolbox } from '../tools/toolbox.js';
import { askUser } from './approval.js';
import { brakeAfterAbort, brakeBeforeCall } from './brakes.js';
import type { Outcome, Plan, Result } from './events.js';
import type { Run } from './run.js';
import { isSuperseded, type OpenPlan } from './state.js';

type Call = Plan['calls'][number];
type Ending = { status: Result['status']; text: string; citable?: boolean };

const SUPERSEDED = 'This call was planned under a requirement that is now superseded.';
const IN_DOUBT =
  'This call began, and the run was cut off before it ended. Its effects are unknown. It was not repeated.';

/** Runs the plan's calls in order. Each start and each result is committed at once, so a resume skips what is done. */
export async function execute(run: Run, toolbox: Toolbox): Promise<'done' | 'brake'> {
  const plan = run.state.plan as OpenPlan;
  for (const call of plan.calls) {
    if (plan.finished.has(call.id)) continue;
    run.journal.refresh();
    const resolved = toolbox.resolve(call.name, run.liveInputs.get(call.id) ?? call.input);
    const ending = await carryOut(run, plan, call, resolved);
    if ('reason' in ending) {
      run.journal.stage('outcome', ending);
      return 'brake';
    }
    const { status, text, citable = false } = ending;
    const cut = text.length > MAX_RESULT_CHARACTERS ? `\n[cut at ${MAX_RESULT_CHARACTERS} characters]` : '';
    const blob = run.options.store.blobs.put(run.id, run.mask(text.slice(0, MAX_RESULT_CHARACTERS)) + cut);
    const tool = run.mask(resolved.name);
    run.journal.record('result', { call: call.id, tool, input: run.maskInput(resolved.input), status, blob, citable });
  }
  return 'done';
}

async function carryOut(run: Run, plan: OpenPlan, call: Call, resolved: Resolved): Promise<Ending | Outcome> {
  const inDoubt = plan.started.has(call.id) && resolved.tool?.readOnly !== true;
  const notRun = (text: string): Ending =>
    inDoubt ? { status: 'unknown', text: IN_DOUBT } : { status: 'refused', text };
  if (isSuperseded(run.state)) return notRun(SUPERSEDED);
  if (call.parseError) return { status: 'malformed', text: `The arguments could not be parsed: ${call.parseError}.` };
  if (!resolved.tool) return notRun(resolved.refusal);
  if (call.masked && !run.liveInputs.has(call.id)) {
    return notRun('The arguments held a secret, which was not stored when the run stopped.');
  }

  const { tool, input, role } = resolved;
  const brake = role === 'finish' || plan.started.has(call.id) ? undefined : brakeBeforeCall(run);
  if (brake) return brake;
  const needsApproval = role === 'task' && !tool.readOnly && !isAllowed(tool, input, run.options.allow ?? []);
  if (inDoubt || needsApproval) {
    const allow = await askUser(run, plan, {
      kind: inDoubt ? 'doubt' : 'approval',
      call: call.id,
      tool: tool.name,
      input,
    });
    if (isSuperseded(run.state)) return notRun(SUPERSEDED);
    if (run.options.signal?.aborted) return brakeAfterAbort(run);
    if (allow === undefined) {
      const detail = inDoubt ? 'began and never finished, and may have had its effect' : 'needs approval';
      return { reason: 'awaiting_user', detail: `A call to ${tool.name} ${detail}.` };
    }
    if (!allow) return notRun('The user did not approve this call.');
  }

  run.journal.record('call', {
    call: call.id,
    tool: tool.name,
    input: run.maskInput(input),
    sideEffects: !tool.readOnly,
  });
  const result = await run.orGiveUp(async (signal) => {
    try {
      return await tool.call(input, { signal });
    } catch (error) {
      return errorResult(messageOf(error));
    }
  });
  if (!result) return brakeAfterAbort(run);
  if (role === 'finish' && !result.isError) run.liveOutput = input;
  return { status: result.isError ? 'error' : 'ok', text: wholeTextOf(result), citable: role === 'task' };
}

/** Some servers put a file in an embedded resource, and some give structured content alone. */
function wholeTextOf({ content, structuredContent }: ToolResult): string {
  if (content.length === 0 && structuredContent) return JSON.stringify(structuredContent);
  const blocks = content.map((block) => {
    const text = block.type === 'resource' && (block.resource as { text?: unknown } | undefined)?.text;
    return typeof text === 'string' ? { type: 'text' as const, text } : block;
  });
  return textOf({ content: blocks });
}
