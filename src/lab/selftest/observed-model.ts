import type { Model } from '../../agent/model/model.js';
import type { InputText, Turn } from '../evidence/transcript.js';

/** The same model, noting in `turns` exactly what it was sent and what it replied. */
export function observedModel(model: Model, turns: Turn[], conversation: string): Model {
  const seen = new Set<string>();
  return {
    ...model,
    underCostLimit: () => observedModel(model.underCostLimit(), turns, conversation),
    async send(request, options) {
      const at = Date.now();
      const attempt = await model.send(request, options);
      if (!attempt.reply) return attempt;
      const given = request.messages.flatMap((message): InputText[] => {
        if (message.role === 'assistant') return [];
        return [message.role === 'tool' ? { text: message.text, callId: message.callId } : { text: message.text }];
      });
      const described = (request.tools ?? []).map(({ description }) => ({ text: description }));
      const input = [{ text: request.system }, ...described, ...given].filter(({ text }) => !seen.has(text));
      for (const { text } of input) seen.add(text);
      // The runtime renames a call whose id is unusable, so the ids are taken from the history that it sends back.
      const sentBack = request.messages.findLast((message) => message.role === 'assistant')?.calls ?? [];
      const previous = turns.at(-1)?.conversation === conversation ? turns.at(-1) : undefined;
      for (const [index, call] of previous?.calls.entries() ?? []) call.id = sentBack[index]?.id ?? call.id;
      const calls = attempt.reply.calls.map(({ id, name, input: given }) => ({ id, name, arguments: given }));
      turns.push({ run: 'self-test', seq: turns.length + 1, at, conversation, input, text: attempt.reply.text, calls });
      return attempt;
    },
  };
}
