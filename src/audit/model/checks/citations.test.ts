import fc from 'fast-check';
import { expect, it } from 'vitest';
import { snapshotOf } from '../../../../test/support/snapshot.js';
import type { Snapshot } from '../../../code/files/snapshot.js';
import { Neighbours } from '../queue/neighbours.js';
import { Source } from '../queue/source.js';
import { auditedPath, citationFault, type Grounds, isCode } from './citations.js';

function groundsOf(snapshot: Snapshot, read?: Grounds['read']): Grounds {
  const graph = { node: () => undefined, functionsIn: () => [], functionAt: () => undefined };
  return { near: new Neighbours(new Source(snapshot), graph), entries: [], sinks: [], changed: new Set(), read };
}

it.each([
  [
    'a.py',
    ['def view(user):', '    """Checked.', '    if user.is_admin: pass', '    """', '    # safe', '    check(user)'],
    [1, 6],
  ],
  ['a.js', ['/*', 'requireOwner(order);', '*/', 'requireOwner(order); // 所有者', '"this is safe";'], [4]],
  ['a.lua', ['-- safe', 'check(user)'], [2]],
])('tells code from comments and docstrings in %s', async (file, lines, expected) => {
  const snapshot = snapshotOf({ [file]: lines.join('\r\n') });
  const verdicts = await Promise.all(lines.map((_, at) => isCode(snapshot, file, at + 1)));
  expect(verdicts.flatMap((code, at) => (code ? [at + 1] : []))).toEqual(expected);
});

it("accepts a model's own spacing, line number and spelling of the path, in a UTF-16 file", () => {
  const snapshot = snapshotOf({ 'src/a.js': Buffer.from('\ufefflet a;\r\n\tfind( id, "订单" );\r\n', 'utf16le') });
  const file = auditedPath(snapshot, '.\\src\\a.js');
  const read = [{ file: 'src/a.js', line: 1, end_line: 2 }];
  expect(citationFault({ file, line: 2, quote: '2: find(id, "订单");' }, groundsOf(snapshot, read))).toBeUndefined();
});

it('takes a full path, and an unmasked line only from a reviewer that reads the files itself', () => {
  const quote = "const dbPassword = 'k7Qz-Vx93-mmT2';";
  const snapshot = snapshotOf({ 'a.js': quote });
  const cited = { file: auditedPath(snapshot, `${snapshot.tree.root}/a.js`), line: 1, quote };
  expect(citationFault(cited, groundsOf(snapshot))).toBeUndefined();
  expect(citationFault(cited, groundsOf(snapshot, [{ file: 'a.js', line: 1, end_line: 1 }]))).toContain(
    'does not read',
  );
});

it('rejects a quote with any one character changed', () => {
  const line = 'const order = await Order.findOne({ id: req.params.id });';
  const snapshot = snapshotOf({ 'a.js': line });
  const read = [{ file: 'a.js', line: 1, end_line: 1 }];
  fc.assert(
    fc.property(fc.nat(line.length - 1), fc.constantFrom('Z', '!', '7'), (at, character) => {
      const quote = line.slice(0, at) + character + line.slice(at + 1);
      expect(citationFault({ file: 'a.js', line: 1, quote }, groundsOf(snapshot, read))).toBe(
        'a.js:1 does not read as quoted',
      );
    }),
  );
});
