import { onTestFinished } from 'vitest';
import { type ModelServer, type Script, startModelServer } from './index.mjs';

/** A scripted model server that is closed when the test ends. A script that threw fails the test. */
export async function scratchModelServer(script: Script): Promise<ModelServer> {
  const server = await startModelServer(script);
  onTestFinished(async () => {
    await server.close();
    if (server.errors.length > 0) throw server.errors[0];
  });
  return server;
}
