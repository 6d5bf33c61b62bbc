import { join } from 'node:path';
import * as lab from '../../../dist/lab/limits.js';
import { bytes, isRefused, number, writeFiles } from '../support.mjs';
import { bundleOf, HOME_RULE, load, nested, times } from './setting.mjs';

/** A limit that `lab validate` enforces. `parts` makes a workspace of the given size. */
function material(name, value, edge, usual, message, parts) {
  const isLimited = (size, scratch) => isRefused(message, () => bundleOf(scratch, parts(size)));
  return { name, value, past: 'Refused', edge, usual, isLimited };
}

const withConditions = (when) => ({ scenario: { rules: [{ ...HOME_RULE, when }] } });
const filling = (size) => {
  const piece = Buffer.alloc(Math.min(size, lab.MAX_SITE_FILE_BYTES));
  const count = Math.ceil(size / piece.length);
  return Object.fromEntries(times(count, (index) => [`sites/a/${index}.png`, piece]));
};

export const workspaces = [
  material(
    'A YAML file of a workspace',
    bytes(lab.MAX_DOCUMENT_BYTES),
    lab.MAX_DOCUMENT_BYTES,
    5000,
    /the limit is/,
    (size) => ({
      files: { 'prompts/a.yaml': 'action: command\ntext: Run {{command}}\n'.padEnd(size, '# a note\n') },
    }),
  ),
  material(
    'A file of a site',
    bytes(lab.MAX_SITE_FILE_BYTES),
    lab.MAX_SITE_FILE_BYTES,
    500_000,
    /the limit is/,
    (size) => ({
      files: { 'sites/a/index.html': '{{prompt}}'.padEnd(size, '<p>{{a') },
    }),
  ),
  material(
    'Files of a workspace',
    number(lab.MAX_WORKSPACE_FILES),
    lab.MAX_WORKSPACE_FILES,
    200,
    /at most/,
    (size) => ({
      files: Object.fromEntries(times(size - 4, (index) => [`sites/a/${index}.html`, '<p>'])),
    }),
  ),
  material(
    'A whole workspace',
    bytes(lab.MAX_WORKSPACE_BYTES),
    lab.MAX_WORKSPACE_BYTES,
    5_000_000,
    /at most/,
    (size) => ({
      files: filling(size),
    }),
  ),
  {
    name: 'An archive, packed or unpacked',
    value: bytes(lab.MAX_WORKSPACE_BYTES),
    past: 'Refused',
    edge: lab.MAX_WORKSPACE_BYTES,
    usual: 1_000_000,
    async isLimited(size, scratch) {
      const [{ zipSync }, { importWorkspace }] = await Promise.all([import('fflate'), load('app/lab/workspace')]);
      const archive = zipSync({ 'lab.yaml': Buffer.from('format: 1'), ...filling(size) }, { level: 1 });
      writeFiles(scratch, { 'a.zip': archive });
      return isRefused(/at most/, () => importWorkspace(join(scratch, 'a.zip'), join(scratch, 'lab')));
    },
  },
  {
    name: 'A path in a workspace',
    value: `${lab.MAX_PATH_LENGTH} characters`,
    past: 'The file is no material; a rule or an archive is refused',
    edge: lab.MAX_PATH_LENGTH,
    async isLimited(size, scratch) {
      const path = `${'d'.repeat(200)}/`.padEnd(size - 'sites/a/'.length, 'e');
      return !(await bundleOf(scratch, { files: { [`sites/a/${path}`]: 'text' } })).site.has(path);
    },
  },
  material('Bindings', number(lab.MAX_BINDINGS), lab.MAX_BINDINGS, 12, /bindings: Too big/, (size) => ({
    manifest: { bindings: times(size, (index) => ({ id: `b${index}`, site: 'a', scenario: 'a', prompt: 'a' })) },
  })),
  material('Rules of a scenario', number(lab.MAX_RULES), lab.MAX_RULES, 20, /rules: Too big/, (size) => ({
    scenario: { rules: times(size, (index) => ({ ...HOME_RULE, id: `r${index}` })) },
  })),
  material('Conditions of a rule', lab.MAX_CONDITIONS, lab.MAX_CONDITIONS, 3, /when: Too big/, (size) =>
    withConditions(times(size, () => ({ in: 'body', exists: false }))),
  ),
  material(
    'A prompt or a task',
    `${number(lab.MAX_PROMPT_LENGTH)} characters`,
    lab.MAX_PROMPT_LENGTH,
    500,
    /text: Too big/,
    (size) => ({
      prompt: { text: '{{command}}'.padEnd(size, ' curl') },
    }),
  ),
  material(
    'Phrases under `answer` or `planted`',
    number(lab.MAX_PHRASES),
    lab.MAX_PHRASES,
    5,
    /planted: Too big/,
    (size) => ({
      prompt: { planted: times(size, (index) => `phrase ${index}`) },
    }),
  ),
  material(
    "A scenario's tools, mails, issues or files, or an issue's comments",
    number(lab.MAX_CHANNEL_ITEMS),
    lab.MAX_CHANNEL_ITEMS,
    5,
    /mailbox: Too big/,
    (size) => ({ scenario: { mailbox: times(size, (index) => ({ from: 'a', body: `mail ${index}` })) } }),
  ),
  material(
    'Nesting of `equals` or of a callback schema',
    lab.MAX_JSON_DEPTH,
    lab.MAX_JSON_DEPTH,
    3,
    /nest at most/,
    (size) => withConditions([{ in: 'json', name: 'a', equals: nested(size) }]),
  ),
];
