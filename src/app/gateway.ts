import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ProbativeError } from '../core/errors.js';
import { readText, writeFileAtomic } from '../core/files.js';
import { Gateway, type GatewayOptions } from '../gateway/gateway.js';
import { MAX_TOKEN_BYTES } from '../gateway/limits.js';
import { type Endpoint, serveOverStdio } from '../gateway/stdio.js';
import type { Store } from '../store/store.js';
import { emptyMcpConfig, type McpConfig, readMcpConfig } from '../tools/config.js';
import { chosenModel } from '../tools/search/embedder.js';
import type { LocalDomain } from '../tools/servers.js';
import { CHAIN_VARIABLE } from '../tools/target.js';

/** Where a gateway's tools come from. */
export interface GatewaySources {
  /** An MCP config file. The default is mcp.json in the store's folder. */
  config?: string;
  /** A folder whose code tools and audit results are offered as the domain `audit`. */
  audit?: string;
  domains?: readonly LocalDomain[];
}

export interface ServeOptions extends GatewaySources, Pick<GatewayOptions, 'profile' | 'warn'> {
  /** As `--embeddings` takes it. The default is the standard model, once that is installed. */
  embeddings?: string;
  /** Serves HTTP on this loopback port, or on any for 0. Without it, stdio. */
  port?: number;
  /** For HTTP. The default is that of `gatewayToken`. */
  token?: string;
}

export interface RunningGateway extends Endpoint {
  runId: string;
  close(stopReason?: string): Promise<void>;
}

export { installStandardSearch } from '../tools/search/standard/install.js';
export { DOWNLOAD_SIZE } from '../tools/search/standard/parts.js';

const USUAL_FILES = ['.mcp.json', '.cursor/mcp.json', '.vscode/mcp.json'];
const AUDIT_DESCRIPTION =
  "Read and search one project's code, its routes and dangerous calls, and its security findings.";

export async function startGateway(store: Store, options: ServeOptions): Promise<RunningGateway> {
  const { port, profile, warn } = options;
  const embeddings = chosenModel(options.embeddings, store.home);
  const gateway = new Gateway(store, { ...(await loadSources(store, options)), profile, embeddings, warn });
  try {
    const endpoint =
      port === undefined
        ? serveOverStdio(gateway)
        : await (await import('../gateway/http.js')).serveOverHttp(
            gateway,
            port,
            options.token ?? gatewayToken(store).token,
          );
    const close = async (stopReason?: string): Promise<void> => {
      await endpoint.close();
      await gateway.close(stopReason);
    };
    return { ...endpoint, runId: gateway.journal.runId, close };
  } catch (error) {
    await gateway.close('error');
    throw error;
  }
}

export async function loadSources(
  store: Store,
  sources: GatewaySources,
): Promise<Pick<GatewayOptions, 'config' | 'domains'>> {
  const domains = [...(sources.domains ?? [])];
  if (sources.audit !== undefined) {
    const { auditTools } = await import('./audit-tools.js');
    domains.push({ name: 'audit', description: AUDIT_DESCRIPTION, tools: await auditTools(store, sources.audit) });
  }
  return { config: loadConfig(store, sources.config, domains.length > 0), domains };
}

/** A file in the working folder is never read unasked: it may have come with a repository, and it starts programs. */
function loadConfig(store: Store, file: string | undefined, optional: boolean): McpConfig {
  const usual = join(store.home, 'mcp.json');
  if (file === undefined && !existsSync(usual)) {
    if (optional) return emptyMcpConfig();
    const nearby = USUAL_FILES.find((path) => existsSync(path)) ?? 'FILE';
    throw new ProbativeError(
      'no_config',
      'The gateway needs a list of MCP servers.',
      `Pass --config ${nearby}, or write ${usual}.`,
    );
  }
  const config = readMcpConfig(file ?? usual);
  if (`${delimiter}${process.env[CHAIN_VARIABLE]}${delimiter}`.includes(`${delimiter}${config.path}${delimiter}`)) {
    const message = `${config.path} lists the gateway that reads it, which would start itself for ever.`;
    throw new ProbativeError('config_loop', message, 'Keep the servers in one file, and the gateway in your client’s.');
  }
  return config;
}

/** The HTTP token, and where it is kept. It lasts across restarts, so that a client's settings stay valid. */
export function gatewayToken(store: Store): { token: string; source: string } {
  const variable = process.env.PROBATIVE_GATEWAY_TOKEN?.trim();
  if (variable) return { token: variable, source: 'PROBATIVE_GATEWAY_TOKEN' };
  const source = join(store.home, 'gateway-token');
  const saved = existsSync(source) ? readText(source, MAX_TOKEN_BYTES, 'token file').trim() : '';
  const token = saved || randomBytes(32).toString('base64url');
  if (!saved) writeFileAtomic(source, `${token}\n`, 0o600);
  return { token, source };
}
