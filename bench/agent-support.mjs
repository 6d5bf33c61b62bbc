// What the agent benchmarks share: a scratch store, made-up tools, the model flags and a table.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { addModelOptions } from '../dist/cli/model-options.js';
import { wholeNumber } from '../dist/cli/options.js';
import { connectModel, Store } from '../dist/index.js';

export function scratchStore() {
  const store = new Store(mkdtempSync(join(tmpdir(), 'probative-bench-')));
  process.once('exit', () => {
    store.close();
    rmSync(store.home, { recursive: true, force: true });
  });
  return store;
}

export function makeTool(name, description, parameters = {}, answer = () => 'ok') {
  const properties = Object.entries(parameters).map(([key, about]) => [key, { type: 'string', description: about }]);
  const inputSchema = { type: 'object', properties: Object.fromEntries(properties) };
  const call = async (input) => ({ content: [{ type: 'text', text: answer(input) }] });
  return { name, description, inputSchema, readOnly: true, call };
}

const SERVICES = 'bakery library hotel garage clinic school farm theatre gym florist'.split(' ');
const THINGS = 'booking invoice customer supplier shift review coupon delivery room menu'.split(' ');
const ACTIONS = 'list create update archive export merge print share count rate'.split(' ');

/** Up to 1,000 distinct tools about small businesses, mixed so that any first few cover every word. */
export function unrelatedTools(count) {
  return Array.from({ length: count }, (_, index) => {
    const [units, tens, hundreds] = [index % 10, Math.floor(index / 10) % 10, Math.floor(index / 100)];
    const [service, thing, action] = [
      SERVICES[units],
      THINGS[(units + tens) % 10],
      ACTIONS[(units + 3 * tens + hundreds) % 10],
    ];
    return makeTool(`${service}__${action}_${thing}`, `Use this to ${action} a ${thing} in the ${service}'s records.`, {
      id: `The id of the ${thing}.`,
      branch: `Which branch of the ${service}.`,
    });
  });
}

/** Reads the usual model flags and `--trials`, and connects. */
export async function modelFromArguments(defaultTrials, addOptions = (command) => command) {
  const command = addModelOptions(new Command()).option(
    '--trials <n>',
    'cases for each row',
    wholeNumber(1),
    defaultTrials,
  );
  const flags = addOptions(command).parse().opts();
  if (!flags.model) command.error('Pass --model PROVIDER/NAME.', { exitCode: 2 });
  const model = await connectModel(flags).catch((error) =>
    command.error(`${error.message} ${error.fix}`, { exitCode: 2 }),
  );
  return { model, flags };
}

export const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;

export function printTable(rows) {
  const head = Object.keys(rows[0]);
  const lines = [head, head.map(() => '---'), ...rows.map(Object.values)];
  console.log(`${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n`);
}
