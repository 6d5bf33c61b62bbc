import type { Readable, Writable } from 'node:stream';

interface Message {
  id?: number;
  method?: string;
  params?: unknown;
  sessionId?: string;
  result?: unknown;
  error?: { message: string };
}

/** The DevTools protocol over Chromium's two pipes, so that no debugging port is ever open. */
export class DevTools {
  private readonly awaited = new Map<number, (message: Message) => void>();
  private readonly handlers = new Map<string, (params: never, sessionId?: string) => void>();
  private nextId = 1;
  private closed = false;

  constructor(
    private readonly output: Writable,
    input: Readable,
  ) {
    let partial = '';
    output.on('error', () => {});
    input.setEncoding('utf8').on('error', () => {});
    input.on('data', (text: string) => {
      const pieces = text.split('\0');
      pieces[0] = partial + pieces[0];
      partial = pieces.pop() ?? '';
      for (const piece of pieces) this.receive(JSON.parse(piece) as Message);
    });
    input.on('close', () => {
      this.closed = true;
      for (const id of this.awaited.keys()) this.receive({ id, error: { message: 'Chromium ended' } });
    });
  }

  send<Result = unknown>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    if (this.closed) return Promise.reject(new Error('Chromium ended'));
    const id = this.nextId++;
    this.output.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return new Promise((resolve, reject) => {
      this.awaited.set(id, ({ result, error }) =>
        error ? reject(new Error(error.message)) : resolve(result as Result),
      );
    });
  }

  /** Replaces any earlier handler of the event. */
  on<Params>(method: string, handler: (params: Params, sessionId?: string) => void): void {
    this.handlers.set(method, handler);
  }

  private receive(message: Message): void {
    if (message.method) this.handlers.get(message.method)?.(message.params as never, message.sessionId);
    if (message.id === undefined) return;
    this.awaited.get(message.id)?.(message);
    this.awaited.delete(message.id);
  }
}
