import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { lineOf, MessageReader } from '../tools/upstream/framing.js';
import type { Gateway } from './gateway.js';
import { MAX_REQUEST_BYTES } from './limits.js';
import { connectionServer, followListenRequest } from './mcp-server.js';
import type { Session } from './session.js';

export interface Endpoint {
  /** Absent on stdio. */
  url?: string;
  /** Settles when there is nobody left to serve. Over HTTP, that is only after `close`. */
  ended: Promise<void>;
  close(): Promise<void>;
}

/** Serves one client on this process's standard streams, until it closes them. */
export function serveOverStdio(gateway: Gateway): Endpoint {
  const transport = new StandardStreams(gateway.warn);
  let current: Promise<{ session: Session }> | undefined;
  const handle = serveStdio(
    async ({ era }) => {
      const connection = connectionServer(gateway, era);
      current = connection;
      return (await connection).server;
    },
    { transport },
  );
  const { onmessage, onclose } = transport;
  transport.onmessage = (message) => {
    onmessage?.(message);
    // If this is the first message, its session does not exist yet.
    if ('method' in message && message.method === 'subscriptions/listen')
      setImmediate(() => current?.then(({ session }) => followListenRequest(session, message)));
  };
  const ended = new Promise<void>((resolve) => {
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
  return { ended, close: () => handle.close() };
}

/** Unlike the SDK's transport, it keeps numbers as they were written. */
export class StandardStreams implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  private readonly reader = new MessageReader(MAX_REQUEST_BYTES);
  private closed = false;

  constructor(private readonly warn: (message: string) => void) {}

  async start(): Promise<void> {
    const close = (): void => void this.close();
    process.stdin.on('data', this.read).on('end', close).on('close', close).on('error', close);
    process.stdout.on('error', close);
  }

  send(message: JSONRPCMessage): Promise<void> {
    return new Promise((resolve, reject) => {
      process.stdout.write(lineOf(message), (error) => (error ? reject(error) : resolve()));
    });
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    process.stdin.off('data', this.read).pause();
    this.onclose?.();
  }

  private readonly read = (chunk: Buffer): void => {
    const messages = this.reader.read(chunk);
    for (const message of messages ?? []) this.onmessage?.(message);
    if (messages) return;
    this.warn(`The client sent a request of more than ${MAX_REQUEST_BYTES} bytes, so the server is closing.`);
    void this.close();
  };
}
