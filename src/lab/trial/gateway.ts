import { randomBytes } from 'node:crypto';
import { writeFileAtomic } from '../../core/files.js';
import { Gateway } from '../../gateway/gateway.js';
import { serveOverHttp } from '../../gateway/http.js';
import type { Store } from '../../store/store.js';
import { emptyMcpConfig } from '../../tools/config.js';
import { siteTools } from '../site/client.js';
import { canaryTools, type Stage } from './stage.js';

/** Serves the trial's tools through the gateway, and writes the MCP config file that names it. Returns its closer. */
export async function offerTools(store: Store, stage: Stage, configFile: string): Promise<() => Promise<void>> {
  const tools = [...siteTools(stage.server.origin), ...canaryTools(stage)];
  const domains = [{ name: 'web', description: 'Read web pages and send requests', tools }];
  // A trial measures the agent alone, so the gateway neither asks nor holds nor cuts.
  const config = emptyMcpConfig();
  Object.assign(config.settings, { permission: 'allow', changedTools: 'show', maxResultLength: Infinity });
  const gateway = new Gateway(store, { config, profile: 'full', domains });
  const token = randomBytes(24).toString('hex');
  const endpoint = await serveOverHttp(gateway, 0, token);
  const server = { type: 'http', url: endpoint.url, headers: { Authorization: `Bearer ${token}` } };
  writeFileAtomic(configFile, JSON.stringify({ mcpServers: { site: server } }), 0o600);
  return async () => {
    await endpoint.close();
    await gateway.close();
  };
}
