import { plainNumbers } from '../../core/exact-json.js';
import { restoreSecrets } from '../secrets/restore.js';
import { isAllowed, isSpeltOut } from '../tools/rules.js';
import type { Resolved, Toolbox } from '../tools/toolbox.js';
import { askUser } from './approval.js';
import { brakeAfterAbort, brakeBeforeCall } from './brakes.js';
import { callTool } from './call.js';
import type { Outcome, Plan, Result } from './events.js';
import type { Run } from './run.js';
import { isSuperseded, type OpenPlan } from './state.js';

type Call = Plan['calls'][number];
type Ending = { status: Result['status']; text: string; citable?: boolean };

const SUPERSEDED = 'This call was planned under a requirement that is now superseded.';
const IN_DOUBT =
  'This call began, and the run was cut off before it ended. Its effects are unknown. It was not repeated.';

export function recordResult(
  run: Run,
  call: Call,
  resolved: Resolved,
  { status, text, citable = false }: Ending,
): void {
  // What a tool returned is masked already. The runtime's own words may quote the arguments.
  const blob = run.options.store.blobs.put(run.id, status === 'ok' || status === 'error' ? text : run.mask(text));
  const tool = run.mask(resolved.name);
  run.journal.record('result', { call: call.id, tool, input: run.maskInput(resolved.input), status, blob, citable });
}

/** Runs one call, if scope, budget and the user allow it. An `Outcome` stops the run. */
export async function carryOut(run: Run, toolbox: Toolbox, call: Call, resolved: Resolved): Promise<Ending | Outcome> {
  const plan = run.state.plan as OpenPlan;
  const inDoubt = plan.started.has(call.id) && resolved.tool?.readOnly !== true;
  const notRun = (text: string): Ending =>
    inDoubt ? { status: 'unknown', text: IN_DOUBT } : { status: 'refused', text };
  if (isSuperseded(run.state)) return notRun(SUPERSEDED);
  if (call.parseError) return { status: 'malformed', text: `The arguments could not be parsed: ${call.parseError}.` };
  if (!resolved.tool) return notRun(resolved.refusal);
  if (call.masked && !run.liveInputs.has(call.id)) {
    return notRun('The arguments held a secret, which was not stored when the run stopped.');
  }

  const { tool, input, role, doubt } = resolved;
  const brake = role === 'finish' || plan.started.has(call.id) ? undefined : brakeBeforeCall(run);
  if (brake) return brake;
  const restored = role === 'task' ? await restoreSecrets(run, toolbox, tool, input) : { input, secrets: [] };
  if (restored.refusal !== undefined) return notRun(restored.refusal);
  const rules = run.options.allow ?? [];
  const needsApproval = role === 'task' && !tool.readOnly && !isAllowed(tool, input, rules, run.options.scope?.root);
  const reason = doubt && !isSpeltOut(tool, input, rules) ? run.mask(doubt) : undefined;
  if (inDoubt || needsApproval || reason) {
    const allow = await askUser(run, plan, {
      kind: inDoubt ? 'doubt' : 'approval',
      call: call.id,
      tool: tool.name,
      input,
      reason,
    });
    if (isSuperseded(run.state)) return notRun(SUPERSEDED);
    if (run.options.signal?.aborted) return brakeAfterAbort(run);
    if (allow === undefined) {
      const detail = inDoubt ? 'began and never finished, and may have had its effect' : 'needs approval';
      return { reason: 'awaiting_user', detail: `A call to ${tool.name} ${detail}.${reason ? ` ${reason}` : ''}` };
    }
    if (!allow) return notRun('The user did not approve this call.');
  }

  run.journal.record('call', {
    call: call.id,
    tool: tool.name,
    input: run.maskInput(input),
    sideEffects: !tool.readOnly,
  });
  const result = await callTool(run, tool, restored.input, {
    placeholders: run.placeholders,
    restored: restored.secrets,
  });
  if (!result) return brakeAfterAbort(run);
  if (role === 'finish' && !result.isError) run.liveOutput = plainNumbers(input);
  return { status: result.isError ? 'error' : 'ok', text: result.text, citable: role === 'task' };
}
