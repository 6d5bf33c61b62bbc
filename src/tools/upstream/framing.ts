import { type JSONRPCMessage, parseJSONRPCMessage, serializeMessage } from '@modelcontextprotocol/client';
import { MAX_MESSAGE_BYTES } from '../limits.js';
import { readMessage, unsealMessage } from '../wire.js';

const LINE_FEED = 0x0a;

export function lineOf(message: JSONRPCMessage): string {
  return unsealMessage(serializeMessage(message));
}

/** Cuts a stream into sealed messages, one a line. A line that is none, such as a log line, is skipped. */
export class MessageReader {
  private parts: Buffer[] = [];
  private length = 0;

  constructor(private readonly maxBytes: number = MAX_MESSAGE_BYTES) {}

  /** The messages that `chunk` completes, or nothing if a line has passed the limit. */
  read(chunk: Buffer): JSONRPCMessage[] | undefined {
    const messages: JSONRPCMessage[] = [];
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(LINE_FEED, start);
      const part = chunk.subarray(start, end < 0 ? undefined : end);
      this.parts.push(part);
      this.length += part.length;
      if (this.length > this.maxBytes) return undefined;
      if (end < 0) break;
      messages.push(...this.takeLine());
      start = end + 1;
    }
    return messages;
  }

  private takeLine(): JSONRPCMessage[] {
    // Programs on Windows often begin their output with a byte-order mark, which would spoil their first message.
    const line = Buffer.concat(this.parts).toString().trim();
    this.parts = [];
    this.length = 0;
    try {
      return [parseJSONRPCMessage(readMessage(line))];
    } catch {
      return [];
    }
  }
}
