// What each provider demands beyond its wire protocol. `refuse` gives the reply to a request that it would not take,
// and `shape` makes a scripted reply its own.
import { createHash } from 'node:crypto';
import { estimateTokens } from './reply.mjs';

const OLLAMA_WINDOW = 4096;

const digestOf = (value) =>
  createHash('sha256')
    .update(JSON.stringify(value, (key, item) => (key === 'cache_control' ? undefined : item)))
    .digest('base64');
const json = (status, body) => ({ fault: 'raw', status, body: JSON.stringify(body) });
const invalid = (message) => json(400, { type: 'error', error: { type: 'invalid_request_error', message } });
const withCalls = ({ body }) => body.messages.filter(({ tool_calls: calls }) => calls?.length > 0);
const thinkingSignature = ({ system, tools }, before, thinking) => digestOf([system, tools, before, thinking]);

export const PROVIDERS = {
  anthropic: {
    refuse({ body }) {
      const isBound = ({ content }, at) =>
        [content]
          .flat()
          .filter(({ type }) => type === 'thinking')
          .every(
            ({ thinking, signature }) => signature === thinkingSignature(body, body.messages.slice(0, at), thinking),
          );
      if (!body.messages.every(isBound)) return invalid('The block is bound to a different conversation');
    },
    shape: (reply, { body }) => ({ ...reply, signature: thinkingSignature(body, body.messages, reply.reasoning) }),
  },

  deepseek: {
    refuse(request) {
      if (withCalls(request).every((message) => typeof message.reasoning_content === 'string')) return undefined;
      return invalid('The `reasoning_content` in the thinking mode must be passed back to the API.');
    },
    shape: (reply) =>
      reply.fault === 'cut' ? { ...reply, fault: undefined, finish: 'insufficient_system_resource' } : reply,
  },

  dashscope: {
    shape(reply) {
      if (reply.fault !== 'rate_limit') return reply;
      const message = 'You exceeded your current quota, please check your plan and billing details.';
      return json(429, { error: { message, type: 'insufficient_quota', code: 'insufficient_quota' } });
    },
  },

  gemini: {
    refuse(request) {
      const isSigned = ({ tool_calls: [first] }) => first.extra_content?.google?.thought_signature === 'c2lnbmVk';
      if (withCalls(request).every(isSigned)) return undefined;
      const message = 'Function call is missing a thought_signature in functionCall parts.';
      return json(400, [{ error: { code: 400, message, status: 'INVALID_ARGUMENT' } }]);
    },
    shape(reply) {
      const signed = { extra_content: { google: { thought_signature: 'c2lnbmVk' } } };
      const toolCalls = reply.toolCalls?.map((call, index) => (index === 0 ? { ...call, extra: signed } : call));
      const code = { rate_limit: 429, server_error: reply.status ?? 500, auth: 401 }[reply.fault];
      const details = reply.retryAfter === undefined ? [] : [{ retryDelay: `${reply.retryAfter}s` }];
      return code
        ? json(code, [{ error: { code, message: reply.message ?? 'Failed.', details } }])
        : { ...reply, toolCalls };
    },
  },

  ollama: {
    shape: (reply, { raw }) => ({
      ...reply,
      usage: { ...reply.usage, input: Math.min(OLLAMA_WINDOW, estimateTokens(raw)) },
    }),
  },
};
