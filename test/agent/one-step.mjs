// Starts or resumes a run through the built library, and kills itself as soon as one step is committed.
import { connectModel, runAgent, Store } from '../../dist/index.js';

const [home, baseUrl] = process.argv.slice(2);
const store = new Store(home);
const tool = (name, readOnly) => ({
  name,
  description: name,
  inputSchema: { type: 'object' },
  readOnly,
  call: async ({ n }) => ({ content: [{ type: 'text', text: `${name} ${n}` }] }),
});
await runAgent({
  store,
  model: await connectModel({ model: 'openai-compatible/m', baseUrl, env: {} }),
  task: 'Find out.',
  resume: store.runs.list()[0]?.id,
  tools: [tool('read', true), tool('write', false)],
  allow: [{ tool: 'write' }],
  onEvent: ({ type }) => type === 'step' && process.kill(process.pid, 'SIGKILL'),
});
