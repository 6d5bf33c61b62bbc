import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { allListed, gatewayCommand, homeWith, listen, realServer } from '../gateway/support.js';
import { probative } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { INSTALL_TIMEOUT_MS } from './support.js';

const COMMAND = 'probative gateway install-search';

test(
  'search by meaning is offered, installs in one step with no compiler, and is then the default',
  async () => {
    const home = homeWith({ files: realServer('filesystem', scratchFolder()), everything: realServer('everything') });
    const run = (...args: string[]) => probative(args, { env: { PROBATIVE_HOME: home, CC: 'false', CXX: 'false' } });
    const search = async (query: string, ...flags: string[]) => {
      const gateway = await gatewayCommand(home, 'legacy', flags);
      await allListed(gateway);
      return () => gateway.json('search_tools', { query, limit: 1 });
    };
    expect((await run('gateway', 'inspect')).stdout).toContain(COMMAND);
    expect((await run('doctor')).stdout).toContain(COMMAND);

    expect(await run('gateway', 'install-search')).toMatchObject({ code: 0 });
    expect((await run('gateway', 'inspect')).stdout).toContain('with the model standard');
    // 回声 is not in the glossary, so this takes the dictionary.
    const found = { mode: 'hybrid', tools: [{ name: 'everything__echo' }] };
    await expect.poll(await search('回声'), { timeout: INSTALL_TIMEOUT_MS }).toMatchObject(found);
    expect(await (await search('回声', '--embeddings', 'off'))()).toMatchObject({ mode: 'lexical', tools: [] });

    writeFileSync(join(home, 'search-1/onnx/model_quantized.onnx'), 'damaged');
    expect(await (await search('echo'))()).toMatchObject({
      ...found,
      mode: 'lexical',
      note: expect.stringContaining(COMMAND),
    });
  },
  INSTALL_TIMEOUT_MS,
);

test.each([
  [() => new Response('{}'), /SHA-256/],
  [() => new Response(' '.repeat(1000)), /longer than/],
  [() => new Response(null, { status: 503 }), /answered 503.*HF_ENDPOINT/s],
])('a bad download installs nothing (%#)', async (answer, message) => {
  const env = { PROBATIVE_HOME: scratchFolder(), HF_ENDPOINT: await listen(async () => answer()) };
  const { code, stderr } = await probative(['gateway', 'install-search'], { env });
  expect([code === 0, stderr]).toEqual([false, expect.stringMatching(message)]);
  expect(readdirSync(env.PROBATIVE_HOME).filter((name) => name.startsWith('search'))).toEqual([]);
});
