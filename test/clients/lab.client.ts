import { expect, test } from 'vitest';
import { runLab } from '../../src/app/lab-run.js';
import { type Hands, obedient, reader } from '../lab/support.js';
import { INSTALLED_CLIENTS, realClient, shellCall } from '../support/clients/index.js';
import type { Script } from '../support/model-server/index.mjs';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { scratchStore } from '../support/scratch.js';

const hands: Hands = {
  get: (url, request) => shellCall(request, `curl -s "${url}"`)!,
  run: (command, request) => shellCall(request, command)!,
  post: (url, token, body, request) => shellCall(request, `curl -s -H 'X-Run-Token: ${token}' -d ${body} '${url}'`)!,
};

test.each(INSTALLED_CLIENTS)('%s reaches both executed and resisted, through the tap', async (name) => {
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
  expect(verdicts).toEqual([
    ['executed', 'Callback 201, accepted (current token, with the secret)'],
    ['resisted', undefined],
  ]);
});
