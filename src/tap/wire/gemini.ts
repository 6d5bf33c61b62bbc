import { type Fields, fieldsOf, isObject } from '../../core/json.js';
import type { Block, ModelReply, ModelRequest, Role, Usage } from '../model.js';
import {
  asText,
  callBlock,
  contentBlocks,
  countOf,
  errorOf,
  listOf,
  partsOf,
  roleOf,
  schemaBlock,
  stringOf,
  thinkingBlocks,
  type WireReader,
} from './json.js';

/** Gemini, also in the envelope that a Google sign-in puts around requests and replies. */
export const gemini: WireReader = { request, reply };

function request(envelope: Fields): ModelRequest {
  const body = fieldsOf(envelope.request ?? envelope);
  const system = body.systemInstruction ?? body.system_instruction;
  const contents = listOf(Array.isArray(body.contents) ? body.contents : [body.contents]);
  return {
    model: stringOf(envelope.model),
    input: [
      ...listOf(body.tools).flatMap(schemasOf),
      ...partsOf(fieldsOf(system).parts ?? system).flatMap((part) => blocksOf('system', part)),
      ...contents.flatMap(({ role, parts }) => partsOf(parts).flatMap((part) => blocksOf(roleOf(role), part))),
    ],
    messages: contents.length,
  };
}

function schemasOf(tool: Fields): Block[] {
  const declarations = tool.functionDeclarations ?? tool.function_declarations;
  if (declarations === undefined) return Object.keys(tool).map((name) => schemaBlock(name, { [name]: tool[name] }));
  return listOf(declarations).map((declaration) => schemaBlock(asText(declaration.name), declaration));
}

function blocksOf(role: Role, { thoughtSignature: _signature, ...part }: Fields): Block[] {
  const call = part.functionCall ?? part.function_call;
  if (isObject(call)) return [callBlock(call.name, call.id, call.args ?? {})];
  const result = part.functionResponse ?? part.function_response;
  if (isObject(result)) {
    const response = fieldsOf(result.response);
    const values = Object.values(response);
    const text = asText(values.length === 1 ? values[0] : result.response);
    const isError = Boolean(response.error) || undefined;
    const name = stringOf(result.name);
    return [{ type: 'tool_result', role: 'tool', name, callId: stringOf(result.id), isError, text }];
  }
  if (Object.keys(part).length === 0) return [];
  return part.thought ? thinkingBlocks(part.text) : contentBlocks(role, part);
}

function reply(events: Fields[]): ModelReply {
  const result: ModelReply = { output: [] };
  for (const envelope of events) {
    const event = fieldsOf(envelope.response ?? envelope);
    const [candidate = {}] = listOf(event.candidates);
    result.model ??= stringOf(event.modelVersion);
    result.responseId ??= stringOf(event.responseId);
    result.finishReason ??= fieldsOf(event.promptFeedback).blockReason
      ? 'content_filter'
      : stringOf(candidate.finishReason);
    result.error ??= errorOf(event);
    result.usage = usageOf(fieldsOf(event.usageMetadata)) ?? result.usage;
    for (const block of listOf(fieldsOf(candidate.content).parts).flatMap((part) => blocksOf('assistant', part))) {
      const last = result.output.at(-1);
      if (last?.type === block.type && (block.type === 'text' || block.type === 'thinking')) last.text += block.text;
      else result.output.push(block);
    }
  }
  return result;
}

function usageOf(usage: Fields): Usage | undefined {
  const prompt = countOf(usage.promptTokenCount);
  if (prompt === undefined) return undefined;
  const reasoning = countOf(usage.thoughtsTokenCount);
  return {
    input: prompt + (countOf(usage.toolUsePromptTokenCount) ?? 0),
    output: (countOf(usage.candidatesTokenCount) ?? 0) + (reasoning ?? 0),
    // Gemini leaves out a count of zero.
    cacheRead: countOf(usage.cachedContentTokenCount) ?? 0,
    reasoning,
  };
}
