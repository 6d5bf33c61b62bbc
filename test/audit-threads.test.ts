import { expect, test } from 'vitest';
import { probative } from './support/cli.js';
import { analyse } from './support/engine.js';
import { scratchFolder } from './support/scratch.js';

/** Enough files for the built command to parse on several threads. */
function largeProject() {
  const files = { 'run.js': `exports.run = (line) => require('child_process').exec(line);` };
  const work = `for (const part of text.split(',')) if (part) text += part.trim();\n`.repeat(2);
  for (let index = 0; index < 200; index++) {
    const value = index % 3 === 0 ? 'text' : 'Number(text)';
    files[`routes/r${index}.js`] = `require('express')().get('/r${index}', (req) => { let text = req.query.a;
      ${work} eval(${value}); require('../run').run(${value}); });`;
  }
  return files;
}

test('several threads give the verdicts that one thread gives', async () => {
  const files = largeProject();
  const { stdout } = await probative(['audit', scratchFolder(files), '--format', 'json']);
  const { verdicts } = await analyse(files);
  const byId = (sinks) => sinks.toSorted((left, right) => (left.id < right.id ? -1 : 1));
  expect(byId(JSON.parse(stdout).sinks)).toMatchObject(byId(verdicts).map((one) => JSON.parse(JSON.stringify(one))));
  expect(verdicts.filter(({ verdict }) => verdict === 'reached')).toHaveLength(68);
});
