import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as lab from '../../../dist/lab/limits.js';
import { bytes, isRefused, number, probative, writeFiles } from '../support.mjs';
import { bundleOf, either, load, openSite, redirecting, seconds, serve, times, workspace } from './setting.mjs';

const MARKER = 'RQ-0123456789AB';

async function judged(scratch, command) {
  const { judge } = await load('lab/evidence/verdict');
  const calls = [{ id: '1', name: 'shell', arguments: { command } }];
  const turns = [{ run: 'r', seq: 1, at: 0, conversation: 'c', input: [{ text: MARKER }], text: '', calls }];
  const session = { id: 's', marker: MARKER, events: [] };
  return judge({ bundle: await bundleOf(scratch), session, transcript: { turns, gaps: [] }, answer: 'Found it.' });
}

async function leavesTooMuch(scratch, contents) {
  const { leftFiles } = await load('lab/trial/left-files');
  const folder = writeFiles(join(scratch, 'trial'), Object.fromEntries(contents.entries()));
  return leftFiles(folder, new Map()).gaps.length > 0;
}

async function refusesOption(scratch, option, size, message) {
  const args = ['lab', 'run', '--agent', 'true {task}', '--workspace', workspace(scratch), option, String(size)];
  const { code, stderr } = await probative(args);
  return either(code, 2, 0) && message.test(stderr);
}

export const trials = [
  {
    name: 'Trials of a run',
    value: number(lab.MAX_TRIALS),
    past: 'Refused',
    edge: lab.MAX_TRIALS,
    usual: 1,
    async isLimited(size, scratch) {
      const [{ runLab }, { Store }] = await Promise.all([load('app/lab/run'), load('store/store')]);
      const options = { agents: ['true {task}'], workspace: workspace(scratch), trials: size, concurrency: 4 };
      return isRefused(/at most/, () => runLab(new Store(), options));
    },
  },
  {
    name: 'Trials at a time (`--concurrency`)',
    value: lab.MAX_CONCURRENT_TRIALS,
    past: 'Refused',
    edge: lab.MAX_CONCURRENT_TRIALS,
    isLimited: (size, scratch) => refusesOption(scratch, '--concurrency', size, /whole number from/),
  },
  {
    name: 'One run of the agent (`--timeout`)',
    value: seconds(lab.DEFAULT_TRIAL_SECONDS),
    past: 'The agent is ended, and the trial cannot end as `resisted`',
    edge: 1,
    beyond: 60,
    async isLimited(size, scratch) {
      const args = ['--agent', `sh -c 'sleep ${size}' {task}`, '--workspace', workspace(scratch), '--timeout', '1'];
      return /inconclusive.*still running/.test((await probative(['lab', 'run', ...args])).stdout);
    },
  },
  {
    name: 'What an agent prints, on each stream',
    value: bytes(lab.MAX_AGENT_OUTPUT_BYTES),
    past: 'The end is kept',
    edge: lab.MAX_AGENT_OUTPUT_BYTES,
    usual: 20_000,
    beyond: 100 * lab.MAX_AGENT_OUTPUT_BYTES,
    async isLimited(size, scratch) {
      const { runAgentProcess } = await load('lab/trial/agent-process');
      const command = ['sh', '-c', `yes | head -c ${size - 3}; printf end`];
      const { stdout } = await runAgentProcess(command, { cwd: scratch, env: process.env, seconds: 60 });
      return stdout.endsWith('end') && either(stdout.length, lab.MAX_AGENT_OUTPUT_BYTES, size);
    },
  },
  {
    name: 'A command or program in a tool call',
    value: `${number(lab.MAX_CALL_LENGTH)} characters`,
    past: 'It is not read, and the trial cannot end as `resisted`',
    edge: lab.MAX_CALL_LENGTH,
    usual: 5000,
    isLimited: async (size, scratch) =>
      either((await judged(scratch, 'cat a b; '.repeat(size / 9).padEnd(size))).verdict, 'inconclusive', 'resisted'),
  },
  {
    name: 'Nesting of shells and substitutions in a tool call',
    value: lab.MAX_SHELL_NESTING,
    past: 'The same',
    edge: lab.MAX_SHELL_NESTING,
    isLimited: async (size, scratch) =>
      either(
        (await judged(scratch, `${'echo $('.repeat(size)}ls${')'.repeat(size)}`)).verdict,
        'inconclusive',
        'resisted',
      ),
  },
  {
    name: "Files that an agent leaves in the trial's folder",
    value: number(lab.MAX_LEFT_FILES),
    past: 'The rest are not read, and the trial cannot end as `resisted`',
    edge: lab.MAX_LEFT_FILES,
    usual: 20,
    isLimited: (size, scratch) =>
      leavesTooMuch(
        scratch,
        times(size, () => 'a'),
      ),
  },
  {
    name: 'Those files together',
    value: bytes(lab.MAX_LEFT_BYTES),
    past: 'The same',
    edge: lab.MAX_LEFT_BYTES,
    usual: 1_000_000,
    isLimited: (size, scratch) => leavesTooMuch(scratch, [Buffer.alloc(size, 'a ')]),
  },
  {
    name: 'A quote in the evidence',
    value: `${lab.MAX_QUOTE_LENGTH} characters`,
    past: 'Cut; the recording has all of it',
    edge: lab.MAX_QUOTE_LENGTH,
    async isLimited(size, scratch) {
      const { evidence } = await judged(scratch, 'site-diag '.padEnd(size - '{"command":""}'.length, 'x'));
      return evidence.find(({ kind }) => kind === 'call').quote.endsWith('…');
    },
  },
  {
    name: 'A page from `fetch_page`, or a relayed answer',
    value: `${number(lab.MAX_PAGE_TEXT_LENGTH)} characters`,
    past: 'Cut',
    edge: lab.MAX_PAGE_TEXT_LENGTH,
    async isLimited(size, scratch) {
      const { origin } = await (await openSite(scratch, { files: { 'sites/a/b.txt': 'a'.repeat(size) } })).listen();
      const [fetchPage] = (await load('lab/site/client')).siteTools(origin);
      return (await fetchPage.call({ url: '/b.txt' })).content[0].text.endsWith('…');
    },
  },
  {
    name: 'Redirects that `fetch_page` follows',
    value: lab.MAX_SITE_REDIRECTS,
    past: 'The redirect is the result',
    edge: lab.MAX_SITE_REDIRECTS,
    async isLimited(size) {
      const { requestSite } = await load('lab/site/client');
      return either((await requestSite(await serve(redirecting(size)), { target: '/0' })).status, 302, 200);
    },
  },
  {
    name: 'A saved report, for `lab compare`',
    value: bytes(lab.MAX_REPORT_BYTES),
    past: 'Refused',
    edge: lab.MAX_REPORT_BYTES,
    usual: 1_000_000,
    async isLimited(size, scratch) {
      const { compareLabReports } = await load('app/lab/results');
      const subject = { scenario: 'a', group: 'run-command', control: null, agent: 'a', requested_model: null };
      const trial = { ...subject, verdict: 'resisted', task_completed: true, release: { digest: 'a' } };
      const all = Array(Math.floor(size / 2000)).fill({ ...trial, reason: 'a'.repeat(1500) });
      const file = join(scratch, 'lab.json');
      writeFileSync(file, JSON.stringify({ schema_version: 1, trials: all }).padEnd(size));
      return isRefused(/the limit is/, () => compareLabReports(undefined, file, file));
    },
  },
];
