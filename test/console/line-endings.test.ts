import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readDraft, saveDraft } from '../../src/app/console/lab.js';
import { carryOut, planPatch } from '../../src/lab/writer/patch.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

const PATH = 'sites/docs/index.html';

test("the editor's save and the writer's change keep a file's mark, line endings and last line", () => {
  const folder = scratchFolder();
  writeFiles(folder, { 'lab.yaml': 'name: lab\n', [PATH]: '\uFEFFone\r\ntwo' });
  const onDisk = () => readFileSync(join(folder, PATH), 'utf8');
  const { text, digest } = readDraft(folder, PATH);
  saveDraft(folder, PATH, `zero\n${text}`, digest);
  expect(onDisk()).toBe('\uFEFFzero\r\none\r\ntwo');
  const patch = { path: PATH, from: Buffer.from('zero\none\ntwo'), to: Buffer.from('zero\n1\ntwo') };
  carryOut(folder, planPatch(folder, [patch]));
  expect(onDisk()).toBe('\uFEFFzero\r\n1\r\ntwo');
});
