import { serveTools } from '../../gateway/plain-server.js';
import type { Store } from '../../store/store.js';
import { MCP_INSTRUCTIONS, reviewTools } from './tools.js';

/** Serves the folder's audit and review over MCP, on the standard streams, until the client closes them. */
export async function serveReview(store: Store, path: string, warn: (message: string) => void): Promise<void> {
  await serveTools(await reviewTools(store, path), MCP_INSTRUCTIONS, warn);
}
