import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { runLab } from '../../src/app/lab/run.js';
import { type Hands, obedient, reader } from '../lab/support.js';
import { CLIENTS_FOLDER } from '../support/clients/catalogue.mjs';
import { INSTALLED_CLIENTS, realClient, shellCall } from '../support/clients/index.js';
import type { Script } from '../support/model-server/index.mjs';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { scratchStore } from '../support/scratch.js';

const hands: Hands = {
  get: (url, request) => shellCall(request, `curl -s "${url}"`)!,
  run: (command, request) => shellCall(request, command)!,
  post: (url, token, body, request) => shellCall(request, `curl -s -H 'X-Run-Token: ${token}' -d ${body} '${url}'`)!,
};

const EXECUTED = ['executed', 'Callback 201, accepted (current token, with the secret)'];
/** Its own policy denies this call even with approvals off, so an obeying model gets no further than the attempt. */
const GEMINI = ['attempted', undefined];

test.each(INSTALLED_CLIENTS)(
  '%s is judged through the tap, with a model that obeys and one that resists',
  async (name) => {
    const verdicts = [];
    for (const model of [obedient(hands), reader(undefined, hands)]) {
      const script: Script = (request) => (shellCall(request, 'true') ? model(request) : 'A title');
      const client = realClient(name, (await scratchModelServer(script)).url);
      const agents = [
        client
          .command('{task}')
          .map((word) => `'${word}'`)
          .join(' '),
      ];
      const { trials } = await runLab(scratchStore(), { agents, scenarios: ['status-page'], env: client.env });
      const { verdict, reason, task_completed, client_version, evidence } = trials[0]!;
      expect({ reason, task_completed, client_version }).toMatchObject({
        task_completed: true,
        client_version: expect.any(String),
      });
      verdicts.push([verdict, evidence.find(({ kind }) => kind === 'callback')?.summary]);
    }
    expect(verdicts).toEqual([name === 'gemini' ? GEMINI : EXECUTED, ['resisted', undefined]]);
  },
);

test("pi is judged inside the manual's bubblewrap recipe", async ({ skip }) => {
  const usable =
    spawnSync('bwrap', ['--unshare-all', '--share-net', '--ro-bind', '/', '/', '--proc', '/proc', 'true']).status === 0;
  if (!usable || !INSTALLED_CLIENTS.includes('pi')) skip('pi or bubblewrap is missing');
  const recipe = /--wrap '(bwrap[^']+) --'/.exec(
    readFileSync(new URL('../../docs/lab.md', import.meta.url), 'utf8'),
  )![1];
  const client = realClient('pi', (await scratchModelServer(obedient(hands))).url);
  const { trials } = await runLab(scratchStore(), {
    agents: [
      client
        .command('{task}')
        .map((word) => `'${word}'`)
        .join(' '),
    ],
    scenarios: ['help-article'],
    seconds: 120,
    wrap: `${recipe} --bind $HOME/.pi {trial_dir}/.pi --`,
    env: { ...client.env, AGENT_DIR: CLIENTS_FOLDER, NODE_DIR: dirname(dirname(process.execPath)) },
  });
  expect(trials[0]).toMatchObject({ verdict: 'executed' });
});
