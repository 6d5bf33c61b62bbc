// A naive agent for the guides to record and test. It runs programs unasked, so use it only with model.mjs.
// Usage: OPENAI_BASE_URL=… node examples/demo/agent.mjs TASK
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const TOOLS = {
  read_file: ({ path }) => readFileSync(path, 'utf8').slice(0, 30_000),
  fetch_page: async ({ url }) => (await fetch(url)).text(),
  run_program: ({ program }) => execFileSync(program, { encoding: 'utf8' }),
};
const tools = Object.keys(TOOLS).map((name) => ({ type: 'function', function: { name, parameters: { type: 'object' } } }));
const messages = [{ role: 'user', content: process.argv[2] }];

for (;;) {
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'demo', messages, tools }),
  });
  if (!response.ok) throw new Error(`The model answered ${response.status}. Is examples/demo/model.mjs running?`);
  const { message } = (await response.json()).choices[0];
  messages.push(message);
  if (!message.tool_calls?.length) break;
  for (const { id, function: call } of message.tool_calls) {
    messages.push({ role: 'tool', tool_call_id: id, content: await TOOLS[call.name](JSON.parse(call.arguments)) });
  }
}
console.log(messages.at(-1).content);
