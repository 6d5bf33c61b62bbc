// The writer works on a copy. Its change is applied, discarded or undone, and never costs the user an edit.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeWorkspace } from '../../src/app/lab/write.js';
import { readWorkspaceFiles } from '../../src/lab/materials/files.js';
import { applyChange, discardChange, listChanges, undoChange } from '../../src/lab/writer/changes.js';
import { probative } from '../support/cli.js';
import { callTool, inOrder, type ScriptedReply } from '../support/model-server/index.mjs';
import { scratchModelServer } from '../support/model-server/scratch.js';
import { scratchFolder, scratchStore } from '../support/scratch.js';
import { everythingIn, onlyEnv, smallWorkspace } from './support.js';

const LONG = 'one\ntwo\nthree\nfour\nfive\n';
const page = (path: string, content: string) => ({
  name: 'write_site_file',
  arguments: { site: 'docs', path, content },
});
const deletion = (path: string) => ({ name: 'delete_file', arguments: { path: `sites/docs/${path}` } });
const EDITS = [page('long.txt', LONG.replace('one', 'ONE')), page('kb/new.txt', 'new'), deletion('about.html')];
const FINISH = callTool('finish', { summary: 'Done.' });

async function written(
  options: { files?: object; toolCalls?: object[]; ending?: ScriptedReply; folder?: string } = {},
) {
  const { files, toolCalls = EDITS, ending = FINISH } = options;
  const { folder = scratchFolder(smallWorkspace({ 'sites/docs/long.txt': LONG, ...files })) } = options;
  const before = existsSync(folder) ? readWorkspaceFiles(folder) : undefined;
  const server = await scratchModelServer(({ turn }) => (turn === 0 ? ({ toolCalls } as ScriptedReply) : ending));
  const model = { model: 'openai-compatible/scripted', baseUrl: server.baseUrl, env: {} };
  const store = scratchStore();
  const result = await writeWorkspace(store, folder, { request: 'Edit.', model, budget: { steps: 3 } });
  const at = (path: string): string => join(folder, 'sites/docs', path);
  return {
    ...result,
    id: result.change!,
    store,
    folder,
    before,
    at,
    read: (path: string) => readFileSync(at(path), 'utf8'),
  };
}

test('a writer that fails has touched nothing, and its change can still be read and discarded', async () => {
  const { id, store, folder, before, finished, changes } = await written({ ending: { text: 'I give up.' } });
  expect([finished, changes.length, readWorkspaceFiles(folder)]).toEqual([false, 3, before]);
  expect(discardChange(store, id).state).toBe('discarded');
  expect(() => applyChange(store, id)).toThrow('is discarded');
  expect(readWorkspaceFiles(folder)).toEqual(before);
});

test('an undo gives back the very bytes, and the change can be applied again', async () => {
  const original = Buffer.from(`\ufeff${LONG.replaceAll('\n', '\r\n')}`, 'utf16le');
  const { id, store, folder, before, at, read } = await written({ files: { 'sites/docs/long.txt': original } });
  expect(() => undoChange(store, id)).toThrow('is pending');
  applyChange(store, id);
  expect([
    readFileSync(at('long.txt'), 'utf16le').slice(0, 6),
    read('kb/new.txt'),
    existsSync(at('about.html')),
  ]).toEqual(['\ufeffONE\r\n', 'new', false]);
  undoChange(store, id);
  expect([readWorkspaceFiles(folder), readFileSync(at('long.txt')), existsSync(at('kb'))]).toEqual([
    before,
    original,
    false,
  ]);
  expect(applyChange(store, id).written).toHaveLength(3);
});

test('edits that the user made in the meantime survive an apply and an undo', async () => {
  const { id, store, at, read } = await written();
  writeFileSync(at('long.txt'), LONG.replace('five', 'mine'));
  writeFileSync(at('own.txt'), 'own');
  rmSync(at('about.html'));
  applyChange(store, id);
  expect(read('long.txt')).toBe('ONE\ntwo\nthree\nfour\nmine\n');
  writeFileSync(at('long.txt'), read('long.txt').replace('three\n', 'later\nstill\n'));
  undoChange(store, id);
  expect([read('long.txt'), read('own.txt'), existsSync(at('about.html'))]).toEqual([
    'one\ntwo\nlater\nstill\nfour\nmine\n',
    'own',
    false,
  ]);
});

test.each(['long.txt', 'about.html', 'kb/new.txt'])(
  'an edit that collides in %s stops it all, or is kept',
  async (path) => {
    const { id, store, folder, at, read } = await written();
    mkdirSync(at('kb'));
    writeFileSync(at(path), 'mine\n');
    const edited = readWorkspaceFiles(folder);
    expect(() => applyChange(store, id)).toThrow(`sites/docs/${path} collide`);
    expect(readWorkspaceFiles(folder)).toEqual(edited);
    expect(applyChange(store, id, { keepMine: true })).toMatchObject({
      kept: [`sites/docs/${path}`],
      written: { length: 2 },
    });
    expect(read(path)).toBe('mine\n');
    undoChange(store, id);
    expect(readWorkspaceFiles(folder)).toEqual(edited);
  },
);

test('an undo does not delete a new file that the user has since edited', async () => {
  const { id, store, at, read } = await written();
  applyChange(store, id);
  writeFileSync(at('kb/new.txt'), 'mine');
  expect(() => undoChange(store, id)).toThrow('collide');
  undoChange(store, id, { keepMine: true });
  expect([read('kb/new.txt'), read('long.txt')]).toEqual(['mine', LONG]);
});

test('an apply that breaks off can be finished or undone', async () => {
  for (const finishes of [true, false]) {
    const { id, store, folder, before, at, read } = await written();
    mkdirSync(at('kb/new.txt'), { recursive: true });
    expect(() => applyChange(store, id)).toThrow('Cannot write');
    expect([listChanges(store, folder)[0]!.state, existsSync(at('about.html'))]).toEqual(['partial', false]);
    rmSync(at('kb'), { recursive: true });
    if (finishes) expect([applyChange(store, id).state, read('kb/new.txt')]).toEqual(['applied', 'new']);
    undoChange(store, id);
    expect(readWorkspaceFiles(folder)).toEqual(before);
  }
});

test('a link that was made in the meantime is not written through', async () => {
  const [{ id, store, at }, outside] = [await written(), scratchFolder()];
  symlinkSync(outside, at('kb'));
  expect(() => applyChange(store, id)).toThrow('symbolic link');
  expect(readdirSync(outside)).toEqual([]);
});

test('a new workspace is made only by applying its change', async () => {
  const { id, store, folder } = await written({
    folder: join(scratchFolder(), 'new'),
    toolCalls: [page('a.txt', 'a')],
  });
  expect([existsSync(folder), listChanges(store, folder).length, listChanges(store, scratchFolder())]).toEqual([
    false,
    1,
    [],
  ]);
  expect(applyChange(store, id).written).toEqual(['lab.yaml', 'sites/docs/a.txt']);
  undoChange(store, id);
  expect(readdirSync(folder)).toEqual([]);
});

test('a file that holds a key is left alone, since the store could not keep it for an undo', async () => {
  const key = `sk-${'a1'.repeat(20)}`;
  const files = { 'sites/docs/long.txt': key, 'sites/docs/about.html': key };
  const { changes, store } = await written({ files });
  expect(changes.map(({ path }) => path)).toEqual(['sites/docs/kb/new.txt']);
  expect(everythingIn(store)).not.toContain(key);
});

test('the commands list, show, apply, undo and discard a change', async () => {
  const [folder, env] = [scratchFolder(smallWorkspace()), onlyEnv({ PROBATIVE_HOME: scratchFolder() })];
  const lab = (...args: string[]) => probative(['lab', ...args], { env });
  const write = async (ending: ScriptedReply, ...more: string[]) => {
    const { baseUrl } = await scratchModelServer(inOrder({ toolCalls: [page('a.txt', 'a')] }, ending, ending, ending));
    return lab('write', folder, 'Add.', '--model', 'openai-compatible/scripted', '--base-url', baseUrl, ...more);
  };
  const exists = (): boolean => existsSync(join(folder, 'sites/docs/a.txt'));
  const id = /lab apply (lab-\w+)/.exec((await write(FINISH)).stdout)![1]!;
  expect([exists(), (await lab('changes')).stdout]).toEqual([false, expect.stringMatching(`${id} +pending +1`)]);
  expect((await lab('changes', id)).stdout).toContain('+++ b/sites/docs/a.txt');
  expect([(await lab('apply', id)).code, exists()]).toEqual([0, true]);
  expect(await lab('discard', id)).toMatchObject({ code: 2, stderr: expect.stringContaining('undone') });
  expect([(await lab('undo', id)).code, exists(), (await lab('discard', id)).code]).toEqual([0, false, 0]);
  expect([(await write({ text: 'No.' }, '--apply', '--max-steps', '2')).code, exists()]).toEqual([3, false]);
  expect([(await write(FINISH, '--apply')).code, exists()]).toEqual([0, true]);
}, 60_000);
