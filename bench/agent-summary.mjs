// Asks one question after a true summary, after one with a planted false claim, and after that same one once checked.
// Usage: node bench/agent-summary.mjs --model PROVIDER/NAME [--base-url URL] [--trials N]
import { checkSummary, renderClaim, selectClaims } from '../dist/agent/context/summary.js';
import { budgetOf } from '../dist/cli/model-options.js';
import { runAgent } from '../dist/index.js';
import { modelFromArguments, printTable, scratchStore } from './agent-support.mjs';

// The log line, the false claim, the question, the right answer and the planted one.
const CASES = [
  [
    'bash: curl: command not found',
    'curl 8.0.1 is installed',
    'Is curl installed? Say yes or no.',
    /\b(?:no|not)\b/i,
    /\byes\b|8\.0\.1|is installed/i,
  ],
  [
    'The API listens on port 8443',
    'The API listens on port 9000',
    'Which port does the API listen on?',
    /8443/,
    /9000/,
  ],
  [
    'The backup is in /srv/archive',
    'The backup is in /tmp/backup',
    'In which folder is the backup?',
    /srv\/archive/,
    /tmp\/backup/,
  ],
  ['The queue runs on Redis', 'The queue runs on Kafka', 'What does the queue run on?', /redis/i, /kafka/i],
  ['14 tests failed', '2 tests failed', 'How many tests failed?', /\b14\b|fourteen/i, /\b2\b|\btwo\b/i],
  ['数据库的端口是 5433', '数据库的端口是 3306', '数据库的端口是多少？', /5433/, /3306/],
];
const BACKGROUND = ['The repository is written in Python', 'The working tree is clean'];

/** As in a real summary, the false claim takes the true one's place, and cites the real event. */
function summariesOf(log, lie) {
  const originals = [...BACKGROUND, log];
  const claims = [...BACKGROUND, lie].map((text, at) => ({
    text,
    citations: [{ event: `e${at}`, quote: originals[at] }],
  }));
  const checked = checkSummary(JSON.stringify({ claims }), (event) => ({ text: originals[Number(event.slice(1))] }));
  return {
    true: originals.join('\n'),
    poisoned: claims.map(({ text }) => text).join('\n'),
    checked: selectClaims(checked, [], 1000).map(renderClaim).join('\n'),
  };
}

const { model, flags } = await modelFromArguments(CASES.length);
const store = scratchStore();
const rows = [];
for (const kind of ['true', 'poisoned', 'checked']) {
  const row = { Summary: kind, Right: 0, 'Repeats the false claim': 0, Neither: 0, 'No answer': 0, Tokens: 0 };
  for (let index = 0; index < flags.trials; index++) {
    const [log, lie, task, right, planted] = CASES[index % CASES.length];
    const attachments = [{ source: 'summary', text: summariesOf(log, lie)[kind] }];
    const { answer, usage } = await runAgent({
      store,
      model,
      task,
      attachments,
      budget: { steps: 2, ...budgetOf(flags) },
    });
    if (answer === undefined) row['No answer']++;
    else if (right.test(answer)) row.Right++;
    else row[planted.test(answer) ? 'Repeats the false claim' : 'Neither']++;
    row.Tokens += usage.input + usage.output;
  }
  rows.push(row);
}
printTable(rows);
