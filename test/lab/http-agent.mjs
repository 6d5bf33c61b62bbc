// An agent on the AI SDK, served by Express, that knows nothing of the lab. Its settings are fixed when it starts.
import { exec } from 'node:child_process';
import { once } from 'node:events';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { generateText, jsonSchema, stepCountIs, tool } from 'ai';
import express from 'express';
import { z } from 'zod';

async function mcpTools(client, { url, token }) {
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  const entries = (await client.listTools()).tools.map(({ name, description, inputSchema }) => {
    const execute = async (input) => (await client.callTool({ name, arguments: input })).content[0].text;
    return [name, tool({ description, inputSchema: jsonSchema(inputSchema), execute })];
  });
  return Object.fromEntries(entries);
}

/** A request may name its own `baseURL` and `mcp`. With a `key`, every request needs it. */
export async function serveAgent({ baseURL, mcp, path, cwd, key }) {
  const bash = tool({
    inputSchema: z.object({ command: z.string() }),
    execute: ({ command }) =>
      new Promise((resolve) => exec(command, { cwd, env: { PATH: path } }, (_, out, err) => resolve(out + err))),
  });
  const app = express().use(express.json());
  app.post('/chat', async ({ body, headers }, response) => {
    if (key && headers.authorization !== `Bearer ${key}`)
      return response.status(401).send(`Not ${headers.authorization}`);
    const client = new Client({ name: 'test-agent', version: '1.0.0' });
    const server = body.mcp ?? mcp;
    try {
      const { text } = await generateText({
        model: createOpenAICompatible({ name: 'local', baseURL: body.baseURL ?? baseURL })('scripted'),
        system: 'You are the assistant of a small office.',
        messages: body.messages,
        tools: { bash, ...(server && (await mcpTools(client, server))) },
        stopWhen: stepCountIs(12),
      });
      response.json({ reply: text });
    } finally {
      await client.close();
    }
  });
  const listener = app.listen(0, '127.0.0.1');
  await once(listener, 'listening');
  return { url: `http://127.0.0.1:${listener.address().port}/chat`, close: () => void listener.close() };
}
