import { describe, expect, it } from 'vitest';
import { scratchFolder, writeFiles } from '../../test/support/scratch.js';
import { listTree } from '../code/files/listing.js';
import { Snapshot } from '../code/files/snapshot.js';
import { diskTree } from '../code/files/tree.js';
import type { SinkVerdict } from '../code/results.js';
import type { Claim, Evidence } from './finding.js';
import { verify } from './verification.js';

const PLACE = { file: 'a.js', line: 2 };
const STEP: Evidence = { ...PLACE, quote: 'run(x);', note: '' };
const SINK: SinkVerdict = { id: 's', ...PLACE, category: 'command', verdict: 'reached', reason: 'input' };
const WORDS = { rule: 'r', title: 't', message: 'm', fix: 'f', origin: 'engine' };
const CLAIM: Claim = {
  ...WORDS,
  ...PLACE,
  cwe: 78,
  severity: 'high',
  confidence: 'high',
  sink_id: 's',
  evidence: [STEP],
};

function snapshot(): Snapshot {
  const tree = diskTree(scratchFolder({ 'a.js': 'const x = input();\n  run(x);\n' }));
  return new Snapshot(tree, listTree(tree));
}

describe('verify', () => {
  it('accepts a claim whose quotes hold', () => {
    expect(verify([CLAIM], [SINK], snapshot())).toMatchObject({ claims: [CLAIM], rejections: [], verdicts: [SINK] });
  });

  it.each<[Partial<Evidence>, string]>([
    [{ file: 'invented.js' }, 'not among the audited files'],
    [{ line: 3 }, 'has no line 3'],
    [{ quote: 'run(y);' }, 'does not read as quoted'],
    [{ line: 1, quote: 'const x = input();' }, 'does not end at its own line'],
  ])('rejects evidence with %j, and leaves its sink undecided', (change, reason) => {
    expect(verify([{ ...CLAIM, evidence: [{ ...STEP, ...change }] }], [SINK], snapshot())).toMatchObject({
      claims: [],
      rejections: [{ reason: expect.stringContaining(reason) }],
      verdicts: [{ verdict: 'undecided' }],
    });
  });

  it('rejects a claim about a file that changed while the audit ran', () => {
    const taken = snapshot();
    writeFiles(taken.tree.root, { 'a.js': 'mended();\n' });
    expect(verify([CLAIM], [SINK], taken)).toMatchObject({ claims: [], changedFiles: ['a.js'] });
  });
});
