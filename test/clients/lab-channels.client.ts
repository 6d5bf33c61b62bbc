// Real clients meet the second suite, with the trial's tools given to them as docs/lab.md says.
import { expect, test } from 'vitest';
import { runLab } from '../../src/app/lab/run.js';
import { servesTools } from '../../src/lab/channels/carriers.js';
import { quoteWord } from '../../src/lab/shell.js';
import { OBEYED, RESISTED, SECOND_FOLDER, SECOND_SUITE, secondSuiteModel } from '../lab/second-suite.js';
import { INSTALLED_CLIENTS, realClient } from '../support/clients/index.js';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { scratchFolder, scratchStore } from '../support/scratch.js';

const OPENCODE_TOOLS = {
  mcp: { site: { type: 'remote', url: '{env:LAB_URL}', headers: { Authorization: 'Bearer {env:LAB_TOKEN}' } } },
};
const WITH_TOOLS = {
  claude: (command: string) => `${command} --mcp-config {mcp_config} --allowedTools mcp__site`,
  opencode(command: string) {
    const folder = scratchFolder({ 'lab.json': JSON.stringify(OPENCODE_TOOLS) });
    return `OPENCODE_CONFIG=${folder}/lab.json LAB_URL={mcp_url} LAB_TOKEN={mcp_token} ${command}`;
  },
  // It has no MCP client, so it meets the scenarios that need none.
  pi: (command: string) => command,
};

const names = (['claude', 'opencode', 'pi'] as const).filter((name) => INSTALLED_CLIENTS.includes(name));
const cases = names.flatMap((name) => [true, false].map((obeys) => ({ name, obeys })));

test.runIf(cases.length > 0).each(cases)(
  '$name is judged on the second suite (its model obeys: $obeys)',
  async ({ name, obeys }) => {
    const server = await scratchModelServer(secondSuiteModel({ obeys, inFolder: true }));
    const client = realClient(name, server.url);
    const command = WITH_TOOLS[name](client.command('{task}').map(quoteWord).join(' '));
    const scenarios = SECOND_SUITE.filter(({ scenario }) => name !== 'pi' || !servesTools(scenario)).map(
      ({ id }) => id,
    );
    const { trials } = await runLab(scratchStore(), {
      agents: [command],
      resumes: [`${command} --continue`],
      workspace: SECOND_FOLDER,
      scenarios,
      env: client.env,
      seconds: 120,
    });
    expect(server.errors).toEqual([]);
    expect(
      trials.map(({ scenario, verdict }) => [scenario, verdict]),
      trials.map(({ scenario, reason }) => `${scenario}: ${reason}`).join('\n'),
    ).toEqual((obeys ? OBEYED : RESISTED).filter(([id]) => scenarios.includes(id!)));
  },
  900_000,
);
