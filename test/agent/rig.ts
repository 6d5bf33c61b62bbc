import { z } from 'zod';
import { type AgentEvent, type AgentOptions, runAgent } from '../../src/agent/agent.js';
import { connectModel, type ModelOptions } from '../../src/agent/model/connect.js';
import { defineTool } from '../../src/core/tool.js';
import type { Script } from '../support/model-server/index.mjs';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { scratchStore } from '../support/scratch.js';

export const KEY = 'key-for-the-scripted-server';

/** A real store and a real client, pointed at a scripted server. */
export async function rig(script: Script, modelOptions: Partial<ModelOptions> = {}) {
  const server = await scratchModelServer(script);
  const store = scratchStore();
  const env = { ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY };
  const model = await connectModel({
    model: 'openai-compatible/m',
    baseUrl: server.url,
    env,
    firstRetryDelayMs: 1,
    ...modelOptions,
  });
  const run = (options: Partial<AgentOptions> = {}) => runAgent({ store, model, task: 'Find out.', ...options });
  const events = <Type extends AgentEvent['type']>(runId: string, type: Type) =>
    store.runs.events(runId, { type }).map(({ data }) => data) as Extract<AgentEvent, { type: Type }>['data'][];
  return { server, store, model, run, events };
}

/** A tool that takes any arguments and keeps those of each call. */
export function spyTool(name: string, answer: (input: any) => string | Promise<string> = () => 'ok', readOnly = true) {
  const calls: any[] = [];
  const run = (input: object) => {
    calls.push(input);
    return answer(input);
  };
  return { ...defineTool({ name, description: `The ${name} tool.`, input: z.looseObject({}), readOnly, run }), calls };
}

export const handlesIn = (text: string): string[] =>
  [...text.matchAll(/<run:data event="(e\d+)"/g)].map((match) => match[1]!);
