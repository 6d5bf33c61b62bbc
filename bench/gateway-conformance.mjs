// Runs the MCP conformance suite against a server, directly and through the gateway, and lists what is lost.
// Usage: node bench/gateway-conformance.mjs SERVER_URL -- COMMAND...
// SERVER_URL is the suite's own example server. COMMAND runs @modelcontextprotocol/conformance 0.2, which needs Node 22.
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startGateway } from '../dist/app/gateway.js';
import { startProcess } from '../dist/core/process.js';
import { Store } from '../dist/store/store.js';

const [serverUrl, command, ...commandArgs] = process.argv.slice(2).filter((argument) => argument !== '--');
if (!command) throw new Error('Usage: gateway-conformance.mjs SERVER_URL -- COMMAND...');
const folder = mkdtempSync(join(tmpdir(), 'probative-conformance-'));

/** Each check's name and whether it passed everywhere it was made. */
async function runSuite(url, revision) {
  const output = mkdtempSync(join(folder, 'results-'));
  const args = [...commandArgs, 'server', '--url', url, '--suite', 'all', '--spec-version', revision, '-o', output];
  await once(await startProcess(command, args, { stdio: 'ignore' }), 'exit');
  const checks = new Map();
  for (const scenario of readdirSync(output)) {
    for (const check of JSON.parse(readFileSync(join(output, scenario, 'checks.json'), 'utf8'))) {
      const name = `${scenario.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, '')} / ${check.id}`;
      if (check.status !== 'INFO' && (checks.get(name)?.status ?? 'SUCCESS') === 'SUCCESS') checks.set(name, check);
    }
  }
  return checks;
}

/** The suite cannot send a token, so this adds it and changes nothing else. */
async function tokenRelay(target, token) {
  const relay = createServer((incoming, outgoing) => {
    const headers = [...incoming.rawHeaders, 'authorization', `Bearer ${token}`];
    const onward = request(target, { method: incoming.method, headers }, (response) => {
      outgoing.writeHead(response.statusCode, response.headers).flushHeaders();
      response.on('error', () => outgoing.destroy()).pipe(outgoing);
    });
    incoming.pipe(onward).on('error', () => outgoing.destroy());
    outgoing.on('close', () => outgoing.writableEnded || onward.destroy());
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  return relay;
}

for (const revision of ['2025-11-25', '2026-07-28']) {
  const store = new Store(join(folder, revision));
  // The suite expects the server's own names, and that server offers different tools on each revision.
  const suite = { url: serverUrl, prefix: '', legacy: revision < '2026', permission: 'allow' };
  writeFileSync(join(store.home, 'mcp.json'), JSON.stringify({ mcpServers: { suite } }));
  const direct = await runSuite(serverUrl, revision);
  const gateway = await startGateway(store, { port: 0, token: 'bench', profile: 'full', warn: console.error });
  const relay = await tokenRelay(gateway.url, 'bench');
  const through = await runSuite(`http://127.0.0.1:${relay.address().port}/mcp`, revision);
  relay.close().closeAllConnections();
  await gateway.close();
  store.close();

  const passed = [...direct].filter(([, check]) => check.status === 'SUCCESS').map(([name]) => name);
  if (passed.length === 0) throw new Error(`Nothing passed directly. Is the server at ${serverUrl} running?`);
  const lost = passed.filter((name) => through.get(name)?.status !== 'SUCCESS');
  console.log(
    `${revision}: ${passed.length} checks pass directly, ${passed.length - lost.length} of them through the gateway`,
  );
  for (const name of lost)
    console.log(`  ${name}: ${through.get(name)?.status ?? 'not reached'} ${through.get(name)?.errorMessage ?? ''}`);
}
rmSync(folder, { recursive: true });
