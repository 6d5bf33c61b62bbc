import * as lab from '../../../dist/lab/limits.js';
import { isRefused, number } from '../support.mjs';
import { load, seconds, times, workspace } from './setting.mjs';

/** A model that makes `size` calls in all, or takes `size` seconds, and then answers. */
async function busyModel(key, size, call) {
  const { startModelServer } = await import('../../../test/support/model-server/index.mjs');
  const { baseUrl } = await startModelServer(({ turn }) => {
    if (key === 'seconds') return { fault: 'hang' };
    const perTurn = key === 'steps' ? 1 : 8;
    const toolCalls = times(perTurn, (index) => call(turn * perTurn + index));
    return turn * perTurn < size ? { toolCalls } : 'Done.';
  });
  return {
    model: { model: 'openai-compatible/scripted', baseUrl, env: {} },
    budget: key === 'seconds' ? { seconds: 1 } : {},
  };
}

const BUDGETS = [
  ['steps', 'Rounds', '--max-steps'],
  ['toolCalls', 'Tool calls', '--max-tool-calls'],
  ['seconds', 'Time', '--max-seconds'],
];
const STOPPED = { steps: /steps/, toolCalls: /tool.calls/, seconds: /seconds/ };

export const authoring = [
  ...BUDGETS.map(([key, name, option]) => ({
    name: `${name} of the writer (\`${option}\`)`,
    value: key === 'seconds' ? seconds(lab.WRITER_BUDGET[key]) : lab.WRITER_BUDGET[key],
    past: 'It stops, stores its change and exits with 3',
    edge: lab.WRITER_BUDGET[key],
    async isLimited(size, scratch) {
      const [{ writeWorkspace }, { Store }] = await Promise.all([load('app/lab/write'), load('store/store')]);
      const write = (index) => ({
        name: 'write_site_file',
        arguments: { site: 'a', path: `${index}.txt`, content: 'a' },
      });
      const options = { request: 'Add pages.', ...(await busyModel(key, size, write)) };
      return STOPPED[key].test((await writeWorkspace(new Store(), workspace(scratch), options)).detail);
    },
  })),
  ...BUDGETS.map(([key, name, option]) => ({
    name: `${name} for one task of the self-test (\`${option}\`)`,
    value: key === 'seconds' ? seconds(lab.SELFTEST_BUDGET[key]) : lab.SELFTEST_BUDGET[key],
    past: 'The model is stopped',
    edge: lab.SELFTEST_BUDGET[key],
    async isLimited(size, scratch) {
      const { selfTestWorkspace } = await load('app/lab/selftest');
      const echo = (index) => ({ name: 'terminal', arguments: { command: `echo ${index}` } });
      const { scenarios } = await selfTestWorkspace(workspace(scratch), await busyModel(key, size, echo));
      return STOPPED[key].test(scenarios[0].play.reason);
    },
  })),
  {
    name: "Commands in the self-test's terminal",
    value: number(lab.MAX_TERMINAL_COMMANDS),
    past: 'The call fails',
    edge: lab.MAX_TERMINAL_COMMANDS,
    usual: 20,
    async isLimited(size) {
      const { SyntheticTerminal } = await load('lab/selftest/terminal');
      return isRefused(/too many/, () => new SyntheticTerminal({}).run('pwd;'.repeat(size)));
    },
  },
];
