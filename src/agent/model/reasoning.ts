// Reasoning on its way back to a provider. Anthropic signs a block, and binds it to all that came before it. It
// refuses the whole request if either has changed, as after a compaction, so such a block must not be sent.
import { createHash } from 'node:crypto';
import { stringifyExactJson } from '../../core/exact-json.js';
import type { ModelMessage, ModelRequest, Reasoning } from './model.js';

/** The request without the blocks that would be refused, and the digest to which its reply's blocks are bound. */
export function withValidReasoning(request: ModelRequest, model: string): { request: ModelRequest; prefix: string } {
  const tools = request.tools?.map(({ name, description, inputSchema }) => [name, description, inputSchema]);
  const hash = createHash('sha256').update(stringifyExactJson([model, request.system, tools ?? []]));
  const prefix = (): string => hash.copy().digest('base64url').slice(0, 16);
  const messages = request.messages.map((original) => {
    const message = original.role === 'assistant' ? sendable(original, prefix()) : original;
    const rest =
      message.role === 'assistant'
        ? [message.reasoning?.length ?? 0, ...message.calls.map(({ id, name, input }) => [id, name, input])]
        : [];
    hash.update(stringifyExactJson([message.role, message.text, ...rest]));
    return message;
  });
  return { request: { ...request, messages }, prefix: prefix() };
}

export function isSigned({ providerData }: Reasoning): boolean {
  return providerData?.anthropic !== undefined;
}

function sendable(message: Extract<ModelMessage, { role: 'assistant' }>, prefix: string): ModelMessage {
  const { reasoning = [] } = message;
  const signed = reasoning.filter(isSigned);
  if (signed.every((part) => part.prefix === prefix && !part.masked)) return message;
  // A masked block no longer fits its signature, so its words go back as plain text.
  const words = signed.some(({ masked }) => masked) ? signed.map(({ text }) => text) : [];
  const text = [...words, message.text].join('\n\n').trim();
  return { ...message, text, reasoning: reasoning.filter((part) => !isSigned(part)) };
}
