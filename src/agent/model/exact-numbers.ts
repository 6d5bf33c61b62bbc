// The providers' clients read and write JSON themselves, so a number that they would change passes them as a marked string.
import { sealJson, unsealJson } from '../../core/exact-json.js';

export function withExactBody(init?: RequestInit): RequestInit | undefined {
  return typeof init?.body === 'string' ? { ...init, body: unsealJson(init.body) } : init;
}

/** Arguments are streamed as text, except by servers that imitate Messages and send them whole, in a block's opening. */
export function markingWholeCalls(body: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  const mark = (line: string): string =>
    line.startsWith('data:') && line.includes('"tool_use"') ? sealJson(line) : line;
  const decoder = new TextDecoder();
  const encoder = new TextEncoder();
  let open = '';
  const lines = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      const text = decoder.decode(chunk, { stream: true });
      const end = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
      if (end > 0) controller.enqueue(encoder.encode((open + text.slice(0, end)).replace(/[^\r\n]+/g, mark)));
      open = end > 0 ? text.slice(end) : open + text;
    },
    flush: (controller) => controller.enqueue(encoder.encode(mark(open + decoder.decode()))),
  });
  return body.pipeThrough(lines);
}
