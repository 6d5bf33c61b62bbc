// Each client is given `probative mcp` and the skill as docs/review.md says, and then completes a review.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { APP, OWNERSHIP } from '../support/audit-model.js';
import { CLI } from '../support/cli.js';
import { INSTALLED_CLIENTS, realClient, shellCall } from '../support/clients/index.js';
import { addServer, run, serverCall } from '../support/clients/mcp.js';
import { writeFiles } from '../support/scratch.js';
import { scriptedModel } from '../tap/wire.js';

const MAX_TURNS = 60;
const PAGE = readFileSync(new URL('../../docs/review.md', import.meta.url), 'utf8');
const clients = (['claude', 'codex', 'gemini', 'opencode'] as const).filter((name) => INSTALLED_CLIENTS.includes(name));

/** The next call of the routine, from what the earlier ones returned. */
function nextStep(results: string): [tool: string, input: object] {
  const run = /audit-[0-9a-f]{12}/.exec(results)?.[0];
  const item = /q-[0-9a-f]{12}/.exec(results)?.[0];
  if (!run) return ['review_start', {}];
  if (!item) return ['review_next', { run }];
  if (!results.includes('findings[0]')) return ['review_submit', { run, item, findings: [OWNERSHIP] }];
  return [results.includes('Every item is answered') ? 'review_report' : 'review_next', { run }];
}

test.runIf(clients.length > 0).each(clients)(
  '%s completes a review over MCP, and is offered the skill',
  async (name) => {
    const model = await scriptedModel((request) => {
      const results = request.toolResults.join('\n');
      const summary = /Outside agents reviewed [^"]{0,80}/.exec(results)?.[0];
      if (summary || request.turn > MAX_TURNS) return `Result: ${summary ?? request.toolResults.at(-1)}`;
      // Some clients ask their model before their servers have started.
      return (
        serverCall(request, 'probative', ...nextStep(results)) ??
        shellCall(request, `sleep 1; echo ${request.turn}`) ??
        'A title'
      );
    });
    const client = realClient(name, model.url);
    writeFiles(client.cwd, APP);
    await addServer(name, client, PAGE);
    const folder = new RegExp(`^probative review skill ~/(\\S+) +#.*${name}`, 'im').exec(PAGE)![1]!;
    await run([process.execPath, CLI, 'review', 'skill', join(client.env.HOME!, folder)], client);

    const allowed = name === 'claude' ? ['--allowedTools', 'mcp__probative'] : [];
    const output = await run([...client.command('Review this repository for security flaws.'), ...allowed], client);
    expect(output).toContain('reviewed 1 of 1 item. 1 claim: 1 kept');
    expect(model.requests.some(({ raw }) => raw.includes('probative-review'))).toBe(true);
  },
);
