// The providers' clients, loaded on first use, and our requests in their terms.

import type { OpenAICompatibleProvider } from '@ai-sdk/openai-compatible';
import { seal } from '../../core/exact-json.js';
import { grouped } from '../../core/numbers.js';
import { fetchByProxy } from '../../core/proxy.js';
import { DEFAULT_OUTPUT_TOKENS, MAX_RESPONSE_BYTES } from '../limits.js';
import type { Endpoint } from './endpoint.js';
import { markingWholeCalls, withExactBody } from './exact-numbers.js';
import { Oversized } from './failure.js';
import type { ModelMessage, ModelRequest, ProviderData } from './model.js';

export type Client = ReturnType<OpenAICompatibleProvider['chatModel']>;
type CallOptions = Parameters<Client['doStream']>[0];
type Message = CallOptions['prompt'][number];
type ProviderOptions = CallOptions['providerOptions'];
export type StreamPart =
  Awaited<ReturnType<Client['doStream']>>['stream'] extends ReadableStream<infer Part> ? Part : never;

const OPENAI_MODEL = /^(?:ft:)?(?:gpt-(?!oss)|chatgpt|o\d)/i;
const BREAKPOINT = { anthropic: { cacheControl: { type: 'ephemeral' } } };

/** A redirect is not followed: it would carry the key to an address that the user did not name. */
function fetchFor(env: NodeJS.ProcessEnv): typeof fetch {
  return async (input, init) =>
    bounded(await fetchByProxy(String(input), { ...withExactBody(init), redirect: 'manual' }, env));
}

/** The clients hold an error's body, or an event that never ends, in memory before we see any of it. */
function bounded(response: Response): Response {
  const { body, headers, status, statusText } = response;
  if (!body) return response;
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes > MAX_RESPONSE_BYTES) throw new Oversized(`passed ${grouped(MAX_RESPONSE_BYTES)} bytes`);
      controller.enqueue(chunk);
    },
  });
  // A server may send a status that `Response` refuses.
  return new Response(markingWholeCalls(body.pipeThrough(counter)), {
    headers,
    status: Math.min(status, 599),
    statusText,
  });
}

export async function loadClient(
  { provider, name, baseUrl, apiKey }: Endpoint,
  env: NodeJS.ProcessEnv,
): Promise<Client> {
  // Given no key, Anthropic's and OpenAI's clients would take the one in this process's environment.
  const key = apiKey ?? (provider === 'openai-compatible' ? undefined : 'none');
  const settings = { baseURL: baseUrl, apiKey: key, fetch: fetchFor(env) };
  if (provider === 'anthropic') return (await import('@ai-sdk/anthropic')).createAnthropic(settings)(name);
  const isOpenAi = new URL(baseUrl).hostname === 'api.openai.com';
  // OpenAI's own client drops the reasoning and signatures that other makers' models need back.
  if (provider === 'openai-compatible' || (provider === 'openai' && !isOpenAi && !OPENAI_MODEL.test(name))) {
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
    return createOpenAICompatible({ ...settings, name: 'compatible', includeUsage: true }).chatModel(name);
  }
  const openai = (await import('@ai-sdk/openai')).createOpenAI(settings);
  // OpenAI's newer models need Responses, which most servers that imitate OpenAI lack.
  const useResponses = provider === 'openai-responses' || isOpenAi;
  return useResponses ? openai.responses(name) : openai.chat(name);
}

export function toCallOptions(request: ModelRequest, client: Client, outputTokens?: number): CallOptions {
  const anthropic = client.provider.startsWith('anthropic');
  const prompt: Message[] = [{ role: 'system', content: request.system }, ...request.messages.map(toMessage)];
  if (anthropic && request.cache !== false) {
    // After the tools and system prompt, at the end of the previous request, and at the end of this one.
    const previousEnd = prompt.findLastIndex(({ role }) => role === 'assistant') - 1;
    for (const message of [prompt[0], prompt[previousEnd], prompt.at(-1)]) {
      if (message) message.providerOptions = BREAKPOINT;
    }
  }
  if (needsReasoningBack(request, client)) {
    for (const message of prompt) {
      if (message.role === 'assistant' && !message.content.some((part) => part.type === 'reasoning' && part.text)) {
        message.providerOptions = { openaiCompatible: { reasoning_content: '' } };
      }
    }
  }
  const tools = request.tools?.map(({ name, description, inputSchema }) => ({
    type: 'function' as const,
    name,
    description,
    inputSchema: seal(inputSchema),
    // Responses would otherwise make every optional argument required.
    strict: client.provider === 'openai.responses' ? false : undefined,
  }));
  return {
    prompt,
    tools: tools?.length ? tools : undefined,
    maxOutputTokens: outputTokens ?? (anthropic ? DEFAULT_OUTPUT_TOKENS : undefined),
    providerOptions: client.provider === 'openai.responses' ? { openai: { store: false } } : undefined,
    includeRawChunks: anthropic,
  };
}

/** DeepSeek refuses a tool call that comes back with no `reasoning_content`, even if the model gave none with it. */
function needsReasoningBack({ messages }: ModelRequest, client: Client): boolean {
  const hasReasoned = messages.some((message) => message.role === 'assistant' && message.reasoning?.length);
  return client.provider.startsWith('compatible') && (hasReasoned || /deepseek/i.test(client.modelId));
}

function toMessage(message: ModelMessage): Message {
  if (message.role === 'user') return { role: 'user', content: [{ type: 'text', text: message.text }] };
  if (message.role === 'tool') {
    const output = { type: 'text' as const, value: message.text };
    return {
      role: 'tool',
      content: [{ type: 'tool-result', toolCallId: message.callId, toolName: message.name, output }],
    };
  }
  const optionsOf = (data?: ProviderData): ProviderOptions => data as ProviderOptions;
  const reasoning = (message.reasoning ?? []).map(({ text, providerData }) => ({
    type: 'reasoning' as const,
    text,
    providerOptions: optionsOf(providerData),
  }));
  const calls = message.calls.map(({ id, name, input, providerData }) => ({
    type: 'tool-call' as const,
    toolCallId: id,
    toolName: name,
    input: seal(input),
    // The client files Gemini's thought signature under our name for it, and looks for it under Google's.
    providerOptions: optionsOf(providerData?.compatible ? { google: providerData.compatible } : providerData),
  }));
  const text = message.text.trim() === '' ? [] : [{ type: 'text' as const, text: message.text }];
  return { role: 'assistant', content: [...reasoning, ...text, ...calls] };
}
