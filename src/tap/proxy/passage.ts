import type { IncomingMessage } from 'node:http';
import { MAX_BODY_BYTES } from '../limits.js';
import type { Outcome } from '../model.js';
import type { Capture, CapturedMessage } from '../wire/traffic.js';

/** Holds on to the chunks of a message as they pass. Nothing is copied until the exchange is over. */
class Witness {
  private headers: CapturedMessage['headers'] = {};
  private chunks: Buffer[] = [];
  private bytes = 0;

  watch(message: IncomingMessage): void {
    this.headers = message.headers;
    message.on('data', (chunk: Buffer) => {
      this.bytes += chunk.length;
      if (this.bytes <= MAX_BODY_BYTES) this.chunks.push(chunk);
      else this.chunks = [];
    });
  }

  captured(): CapturedMessage {
    if (this.bytes > MAX_BODY_BYTES) return { headers: this.headers, bytes: this.bytes };
    // Memory of its own, outside Node's shared pool, can be handed to another thread without a second copy.
    const body = Buffer.allocUnsafeSlow(this.bytes);
    this.chunks.reduce((offset, chunk) => offset + chunk.copy(body, offset), 0);
    return { headers: this.headers, body, bytes: this.bytes };
  }
}

/** One request on its way through the proxy. It is reported once, however it ends. */
export class Passage {
  private readonly startedAt = performance.timeOrigin + performance.now();
  private readonly request = new Witness();
  private readonly response = new Witness();
  private readonly method: string;
  private firstByteMs?: number;
  private status?: number;
  private ended = false;

  constructor(
    request: IncomingMessage,
    private readonly url: string,
    private readonly report: (capture: Capture) => void,
  ) {
    this.method = request.method ?? '';
    this.request.watch(request);
  }

  answered(response: IncomingMessage): void {
    this.firstByteMs = this.elapsed();
    this.status = response.statusCode;
    this.response.watch(response);
  }

  end(outcome: Outcome, error?: string): void {
    if (this.ended) return;
    this.ended = true;
    const { startedAt, firstByteMs, method, url, status } = this;
    const facts = { startedAt, firstByteMs, durationMs: this.elapsed(), method, url, status, outcome, error };
    this.report({ ...facts, request: this.request.captured(), response: this.response.captured() });
  }

  private elapsed(): number {
    return Math.round(performance.timeOrigin + performance.now() - this.startedAt);
  }
}
