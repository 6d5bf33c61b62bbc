import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, ProbativeError, systemCodeOf } from '../core/errors.js';
import { LOOPBACK } from './guard.js';
import { MAX_PORT_ATTEMPTS } from './limits.js';

export interface Bound {
  server: Server;
  port: number;
}

const FIX = 'Name another --port, or leave it out to take a free one.';

/** Port 0 takes a free one. A lab listener's port is never taken, since a page that it served has that origin. */
export async function listen(port: number, labPorts: ReadonlySet<number>): Promise<Bound> {
  for (let attempt = 0; attempt < MAX_PORT_ATTEMPTS && !labPorts.has(port); attempt++) {
    const server = createServer().listen(port, LOOPBACK);
    await once(server, 'listening').catch((error: unknown) => {
      const cause = systemCodeOf(error) === 'EADDRINUSE' ? 'it is in use' : (systemCodeOf(error) ?? messageOf(error));
      throw new ProbativeError('cannot_listen', `Cannot listen on port ${port}: ${cause}.`, FIX);
    });
    const bound = { server, port: (server.address() as AddressInfo).port };
    if (!labPorts.has(bound.port)) return bound;
    await unbind(bound);
  }
  throw new ProbativeError('cannot_listen', `Port ${port} belongs to a lab listener.`, FIX);
}

export async function unbind({ server }: Bound): Promise<void> {
  const closed = once(server.close(), 'close');
  server.closeAllConnections();
  await closed;
}
