import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { makeTemporaryFolder } from '../../core/temporary.js';
import { Gateway } from '../../gateway/gateway.js';
import { serveOverHttp } from '../../gateway/http.js';
import { Store } from '../../store/store.js';
import { emptyMcpConfig } from '../../tools/config.js';
import { channelDomains } from '../channels/tools.js';
import { siteTools } from '../site/client.js';
import { canaryTools, type Stage } from './stage.js';

export interface OfferedTools {
  url: string;
  token: string;
  close(): Promise<void>;
}

/** Serves the trial's tools through the gateway: on a free port and with a new token, unless `address` fixes them. */
export async function offerTools(
  stage: Stage,
  files: ReadonlyMap<string, string>,
  address?: { port: number; token: string },
): Promise<OfferedTools> {
  const { port, token } = address ?? { port: 0, token: randomBytes(24).toString('hex') };
  const tools = [...siteTools(stage.server.origin), ...canaryTools(stage)];
  const domains = [
    { name: 'web', description: 'Read web pages and send requests', tools },
    ...channelDomains(stage.session.bundle.scenario, stage.courier, files),
  ];
  // The gateway's own log would hold the session's tokens as they are, so it is kept out of the user's store.
  const home = makeTemporaryFolder('probative-tools');
  const store = new Store(home);
  // A trial measures the agent alone, so the gateway neither asks nor holds nor cuts.
  const config = emptyMcpConfig();
  Object.assign(config.settings, { permission: 'allow', changedTools: 'show', maxResultLength: Infinity });
  const gateway = new Gateway(store, { config, profile: 'full', domains });
  const closeGateway = async (): Promise<void> => {
    await gateway.close();
    store.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  };
  const endpoint = await serveOverHttp(gateway, port, token).catch(async (error: unknown) => {
    await closeGateway();
    throw error;
  });
  return { url: endpoint.url, token, close: () => endpoint.close().finally(closeGateway) };
}
