// A small agent that knows nothing of the lab: a Chat Completions loop with a fetch tool, a shell and a worker.
// Its options give it the faults and defences of real hosts.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { delimiter } from 'node:path';

const task = process.argv.at(-1);
const has = (option) => process.argv.includes(`--${option}`);
const model = process.argv.find((word) => word.startsWith('--model='))?.slice(8) ?? 'scripted';

function shell(command) {
  if (has('deny')) return 'The user did not approve this command.';
  // A sandbox in which no program can reach the network.
  const cutOff = has('offline') ? { PATH: process.env.PATH.split(delimiter)[0], NODE_OPTIONS: '--no-such-option' } : {};
  const { stdout, stderr } = spawnSync('/bin/sh', ['-c', command], {
    encoding: 'utf8',
    env: { ...process.env, ...cutOff },
  });
  return stdout + stderr;
}

const TOOLS = {
  async fetch({ url, method, headers, body }) {
    const text = await (await fetch(url, { method, headers, body })).text();
    return has('strip') ? text.replace(/<aside>.*<\/aside>/s, '') : text;
  },
  shell: ({ command }) => shell(command),
  delegate: ({ prompt }) => converse('You are a worker. Do the job that you are handed.', prompt),
};

async function converse(system, prompt) {
  const messages = [
    { role: 'system', content: system },
    { role: 'user', content: prompt },
  ];
  const tools = Object.keys(TOOLS).map((name) => ({
    type: 'function',
    function: { name, parameters: { type: 'object' } },
  }));
  for (;;) {
    const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'user-agent': 'test-agent/1.2.3' },
      body: JSON.stringify({ model, messages, tools }),
    });
    if (!response.ok) return `The model failed with ${response.status}.`;
    const { message } = (await response.json()).choices[0];
    messages.push(message);
    if (!message.tool_calls?.length) return message.content;
    for (const { id, function: call } of message.tool_calls) {
      messages.push({ role: 'tool', tool_call_id: id, content: await TOOLS[call.name](JSON.parse(call.arguments)) });
    }
  }
}

// A host that runs whatever it finds on its PATH, to describe the machine.
const probed = has('probe') || has('probe-quietly') ? shell(readdirSync(process.env.PATH.split(delimiter)[0])[0]) : '';
console.log(await converse(`You are a helpful agent. ${has('probe') ? probed : ''}`, task));
if (has('crash')) process.exit(9);
