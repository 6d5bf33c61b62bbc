// Ollama, and some routers, cut a prompt that is too long for their window and say nothing. Only the usage shows it.
import { stringifyExactJson } from '../../core/exact-json.js';
import { grouped } from '../../core/numbers.js';
import { countTokens } from '../../core/tokens.js';
import type { ModelFailure, ModelRequest } from './model.js';

/** No server has a smaller window. */
const SMALLEST_WINDOW = 2048;
/** A smaller count is a placeholder from a server that does not count. */
const LEAST_TRUE_COUNT = 200;
/** Another tokenizer may need this much less than ours, and no less. */
const LEAST_SHARE = 0.75;
const WINDOW_SLACK = 8;

/** `read` is the count of input tokens that the server reported. */
export function cutPromptOf(request: ModelRequest, read: number, host: string): ModelFailure | undefined {
  const words = request.messages.flatMap((message) => [
    message.text,
    ...(message.role === 'assistant' ? message.calls.map(({ input }) => stringifyExactJson(input)) : []),
  ]);
  const tools = (request.tools ?? []).map(({ description, inputSchema }) => description + JSON.stringify(inputSchema));
  const [text, schemas] = [[request.system, ...words].join('\n'), tools.join('')];
  // Each measure is a low one: providers drop old reasoning, and write schemas more briefly than JSON does.
  const sizeBy = (count: (text: string) => number): number => Math.round(count(text) + count(schemas) / 2);
  const window = 2 ** Math.round(Math.log2(read));
  const share = window >= SMALLEST_WINDOW && Math.abs(window - read) <= WINDOW_SLACK ? 1 : LEAST_SHARE;
  const isCut = (sent: number): boolean => sent > SMALLEST_WINDOW && read >= LEAST_TRUE_COUNT && read < sent * share;
  if (!isCut(sizeBy((part) => Buffer.byteLength(part) / 4))) return undefined;
  const sent = sizeBy(countTokens);
  if (!isCut(sent)) return undefined;
  const fix =
    "Give the server a larger window: for Ollama, start it with OLLAMA_CONTEXT_LENGTH=65536, or set the model's num_ctx.";
  return {
    kind: 'rejected',
    message: `${host} cut the prompt: it read ${grouped(read)} of about ${grouped(sent)} tokens. ${fix}`,
  };
}
