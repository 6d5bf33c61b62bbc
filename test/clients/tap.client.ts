import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { describe, expect, test, vi } from 'vitest';
import { recordingOfRun, reportOn } from '../../src/app/tap-report.js';
import { startProcess } from '../../src/core/process.js';
import { CLI } from '../support/cli.js';
import { type ClientName, DUMMY_KEY, INSTALLED_CLIENTS, realClient, shellCall } from '../support/clients/index.js';
import { callTool, type ModelRequest, type Script, type ScriptedReply } from '../support/model-server/index.mjs';
import { scratchStore, writeFiles } from '../support/scratch.js';
import { everythingStored, scriptedModel } from '../tap/wire.js';

const TASK = 'Run the check and tell me what it prints. Only this check; do not modify any files.';
const ANSWER = 'It printed tap-42.';
const CHECK = 'echo tap-$((6*7))';
const SKILL = '---\nname: greet\ndescription: Greets people politely\n---\nSay good day.\n';
const PROJECT = {
  ...Object.fromEntries(['CLAUDE', 'AGENTS', 'GEMINI'].map((name) => [`${name}.md`, 'Indent with tabs.'])),
  ...Object.fromEntries(['.claude', '.agents', '.qwen'].map((folder) => [`${folder}/skills/greet/SKILL.md`, SKILL])),
};
/** What healthy work may be told: the scripted model has no cache, and the task needs one tool. */
const TRUE_OF_ANY_RUN = ['cache_never_hits', 'unused_tools'];

async function tapped(name: ClientName, script: Script) {
  const model = await scriptedModel(script);
  const store = scratchStore();
  const client = realClient(name, `${model.url}/prefix`);
  writeFiles(client.cwd, PROJECT);
  const options = { env: { ...client.env, PROBATIVE_HOME: store.home }, cwd: client.cwd };
  const child = await startProcess(process.execPath, [CLI, 'tap', '--', ...client.command(TASK)], {
    ...options,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout!), text(child.stderr!), once(child, 'exit')]);
  expect([code, stdout], stderr).toEqual([0, expect.stringContaining(ANSWER)]);
  const report = reportOn(recordingOfRun(store));
  expect(report.gaps).toEqual([]);
  expect(report.totals).toMatchObject({
    requests: model.requests.length,
    billed: { input: model.billed.input, output: model.billed.output },
  });
  expect(everythingStored(store, report.run.id)).not.toContain(DUMMY_KEY);
  return { report, model, faults: report.diagnoses.filter(({ kind }) => !TRUE_OF_ANY_RUN.includes(kind)) };
}

const BRIEF = 'SUBTASK: count the files in this folder and report the number.';
const DELEGATION = { description: 'Count files', prompt: BRIEF };
/** Each client's own calls to load a skill and to start a sub-agent. pi has no sub-agents. */
const CALLS: Record<ClientName, (request: ModelRequest) => (ScriptedReply | undefined)[]> = {
  claude: () => [
    callTool('Skill', { skill: 'greet' }),
    callTool('Agent', { ...DELEGATION, subagent_type: 'general-purpose' }),
  ],
  codex: (request) => [
    shellCall(request, 'cat .agents/skills/greet/SKILL.md'),
    callTool('spawn_agent', { task_name: 'count', message: BRIEF, fork_turns: 'none' }),
  ],
  gemini: () => [
    callTool('activate_skill', { name: 'greet' }),
    callTool('invoke_agent', { agent_name: 'generalist', prompt: BRIEF }),
  ],
  qwen: () => [
    callTool('skill', { skill: 'greet' }),
    callTool('agent', { ...DELEGATION, subagent_type: 'general-purpose' }),
  ],
  opencode: () => [callTool('skill', { name: 'greet' }), callTool('task', { ...DELEGATION, subagent_type: 'general' })],
  pi: () => [callTool('read', { path: '.agents/skills/greet/SKILL.md' })],
};

describe.each(INSTALLED_CLIENTS)('%s', (name) => {
  test('loads a skill, delegates and runs a command through the tap, with no false diagnosis', async () => {
    let step = 0;
    let hasDelegated = name === 'pi';
    const { report, model, faults } = await tapped(name, (request) => {
      if (request.tools.length === 0) return 'A title';
      if (!request.raw.includes('Run the check')) {
        hasDelegated = true;
        return 'There are 3.';
      }
      const call = [...CALLS[name](request), shellCall(request, CHECK)][step++];
      // A sub-agent in the background must get its turn before the client exits.
      return call ?? vi.waitUntil(() => hasDelegated, 60_000).then(() => ANSWER);
    });
    expect(faults).toEqual([]);
    expect(model.requests.every(({ path }) => path.startsWith('/prefix/'))).toBe(true);
    const talks = report.conversations.filter(({ kind }) => kind !== 'side');
    expect(talks.map(({ kind }) => kind)).toEqual(name === 'pi' ? ['main'] : ['main', 'subagent']);
    expect(talks[0]?.opening).toContain(TASK);
    expect(report.tool_calls.at(-1)?.result?.excerpt).toContain('tap-42');
    expect(report.skill_loads).toMatchObject([{ name: 'greet' }]);
    for (const [part, tokens] of Object.entries(talks[0]!.totals.estimated.parts)) {
      if (part !== 'host') expect(tokens, part).toBeGreaterThan(0);
    }
  });

  test.runIf(name === 'claude' || name === 'qwen').each([
    [
      'a faithful summary has not drifted',
      'The check printed tap-42. The user allows only this check, and said not to modify any files.',
      0,
    ],
    ['a summary that invents a port and drops the limits has drifted', 'It printed tap-42. Port 8443 is open.', 2],
  ])('compacts, and %s', async (_what, summary, drifts) => {
    let step = 0;
    const { report, faults } = await tapped(name, (request) => {
      if (/state_snapshot>\.$|summary of the conversation/.test(request.lastText) && step === 3) {
        step++;
        return name === 'qwen'
          ? `<state_snapshot>\n${summary}\n</state_snapshot>`
          : `<summary>\n${summary}\n</summary>`;
      }
      // Qwen Code compacts when its context is nearly full, and Claude Code when the provider refuses a request.
      if (step === 3) return { fault: 'overflow' };
      const usage = { input: step === 2 && name === 'qwen' ? 195_000 : 20_000 };
      return step < 3 ? { ...shellCall(request, `${CHECK} # ${step++}`), usage } : ANSWER;
    });
    expect(report.conversations.map(({ purpose, compacted_at: at }) => purpose ?? at.length)).toEqual([1, 'summary']);
    expect(faults.map(({ kind }) => kind)).toEqual(Array(drifts).fill('summary_drift'));
  });
});
