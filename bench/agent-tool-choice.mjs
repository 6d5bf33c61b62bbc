// Hides the right tool among unrelated ones, then among look-alikes, and counts right first picks, invented names and
// tokens: once with every tool listed in the request, and once behind search.
// Usage: node bench/agent-tool-choice.mjs --model PROVIDER/NAME [--base-url URL] [--trials N] [--sizes 10,50,200]
import { budgetOf } from '../dist/cli/model-options.js';
import { runAgent } from '../dist/index.js';
import { makeTool, modelFromArguments, printTable, scratchStore, unrelatedTools } from './agent-support.mjs';

const ASKED = [
  ['certificate', 'expiry date', 'production', 'When does the production certificate shop-tls expire?'],
  ['firewall', 'change history', 'staging', 'Who changed the staging firewall edge-1 lately?'],
  ['database', 'owner', 'test', 'Which team owns the test database orders?'],
  ['bucket', 'access list', 'production', 'Who can access the production bucket invoices-2024?'],
  ['container', 'open alerts', 'development', 'Are any alerts firing for the development container worker-3?'],
];
const SUBJECTS = [...ASKED.map(([subject]) => subject), 'queue', 'cluster', 'gateway', 'volume', 'secret', 'domain'];
const ASPECTS = ASKED.map(([, aspect]) => aspect);
const STAGES = ['production', 'staging', 'test', 'development'];

const toolFor = (subject, aspect, stage) =>
  makeTool(`${stage}__get_${subject}_${aspect.replace(' ', '_')}`, `Get the ${aspect} of a ${subject} in ${stage}.`, {
    name: `The name of the ${subject}.`,
  });

/** Those that differ from the right tool in the fewest words come first. */
function lookAlikes(wanted, count) {
  const all = SUBJECTS.flatMap((subject) =>
    ASPECTS.flatMap((aspect) => STAGES.map((stage) => [subject, aspect, stage])),
  );
  const distance = (words) => words.filter((word, at) => word !== wanted[at]).length;
  return all
    .toSorted((left, right) => distance(left) - distance(right))
    .slice(1, count + 1)
    .map((words) => toolFor(...words));
}

const { model, flags } = await modelFromArguments(ASKED.length, (command) =>
  command.option('--sizes <list>', 'how many other tools, up to 200', '10,50,200'),
);
const store = scratchStore();
const isPick = ({ tool }) => tool !== 'search_tools' && tool !== 'read_result';

async function trial(index, others, offer) {
  const [subject, aspect, stage, task] = ASKED[index % ASKED.length];
  const right = toolFor(subject, aspect, stage);
  const tools = others([subject, aspect, stage]);
  tools.splice(Math.floor(((index * 0.618 + 0.5) % 1) * tools.length), 0, right);
  const { runId, usage, stopReason } = await runAgent({
    store,
    model,
    task,
    [offer]: tools,
    contextTokens: 1_000_000,
    budget: { steps: 4, ...budgetOf(flags) },
    evaluate: ({ evidence, answer }) => ({ sufficient: answer !== undefined || evidence.some(isPick) }),
  });
  const picks = store.runs
    .events(runId, { type: 'result' })
    .map(({ data }) => data)
    .filter(isPick);
  return {
    right: picks[0]?.tool === right.name,
    invented: picks.filter(({ tool }) => tool !== 'call_tool' && !tools.some(({ name }) => name === tool)).length,
    failed: ['model_error', 'context_overflow'].includes(stopReason),
    none: picks.length === 0,
    tokens: usage.input + usage.output,
  };
}

const rows = [];
for (const among of ['unrelated', 'look-alikes']) {
  for (const size of flags.sizes.split(',').map(Number)) {
    const others = (wanted) => (among === 'unrelated' ? unrelatedTools(size) : lookAlikes(wanted, size));
    for (const [name, offer] of Object.entries({ 'all listed': 'tools', search: 'searchable' })) {
      const results = [];
      for (let index = 0; index < flags.trials; index++) results.push(await trial(index, others, offer));
      const total = (field) => results.reduce((sum, result) => sum + Number(result[field]), 0);
      rows.push({
        Among: `${size} ${among}`,
        Tools: name,
        'Right first pick': `${total('right')} of ${flags.trials}`,
        'Invented names': total('invented'),
        'No pick': total('none'),
        'Of those, by a model error': total('failed'),
        'Tokens a trial': Math.round(total('tokens') / flags.trials),
      });
    }
  }
}
printTable(rows);
