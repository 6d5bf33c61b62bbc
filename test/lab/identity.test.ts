import { cpSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { labStatus, publishWorkspace, serveListeners, stopListeners } from '../../src/app/lab/publish.js';
import { listSessions } from '../../src/app/lab/sessions.js';
import { Store } from '../../src/store/store.js';
import { copyFixture } from '../formats/fixture.js';
import { scratchFolder, scratchStore, writeFiles } from '../support/scratch.js';
import { smallWorkspace } from './support.js';

const saying = (words: string) => smallWorkspace({ 'sites/docs/index.html': `<p>${words}</p>{{prompt}}` });
const publish = async (store: Store, folder: string) => (await publishWorkspace(store, folder, { start: false }))[0]!;

test('two workspaces of one name keep their own sites, revisions and sessions', async () => {
  const [store, first, second] = [scratchStore(), scratchFolder(saying('First')), scratchFolder(saying('Second'))];
  for (const folder of [first, second]) await publish(store, folder);
  const { listeners, ended } = await serveListeners(store);
  onTestFinished(async () => void (await Promise.all([stopListeners(store), ended])));
  const pages = () =>
    Promise.all(listeners.map(async ({ url }) => /<p>(\w+)/.exec(await (await fetch(url!)).text())![1]));
  expect(await pages()).toEqual(['First', 'Second']);

  writeFiles(second, saying('Edited'));
  await publish(store, second);
  expect(await pages()).toEqual(['First', 'Edited']);
  const revisions = labStatus(store).releases.map(({ workspace, materials }) => [workspace, materials.site.revision]);
  expect(revisions).toEqual([
    ['small@2', 2],
    ['small@2', 1],
    ['small', 1],
  ]);
  expect(new Set(listSessions(store).map(({ workspace }) => workspace))).toEqual(new Set(['small', 'small@2']));
  expect(await stopListeners(store, ['small'])).toMatchObject([{ folder: first }]);
});

test('two copies of one workspace are two, and a workspace that was moved is still itself', async () => {
  const [store, first, copy] = [scratchStore(), scratchFolder(saying('Same')), scratchFolder(saying('Same'))];
  const { id } = await publish(store, first);
  expect((await publish(store, copy)).id).not.toBe(id);
  const moved = join(scratchFolder(), 'moved');
  renameSync(first, moved);
  expect(await publish(store, moved)).toMatchObject({ id, folder: moved });
});

test('a site that format 1 published passes to the folder that holds it, and to no other of its name', async () => {
  const place = scratchFolder();
  copyFixture('1', place);
  const store = new Store(join(place, 'home'));
  onTestFinished(() => store.close());
  const [old] = labStatus(store).listeners;
  expect(old).toMatchObject({ workspace: 'lab', folder: null });
  const [own, other, page] = [join(place, 'lab'), scratchFolder(), 'sites/status-page/index.html'];
  cpSync(own, other, { recursive: true });
  writeFiles(other, { [page]: `${readFileSync(join(own, page))}<p>Other</p>` });

  expect(await publish(store, other)).toMatchObject({ workspace: 'lab@2' });
  expect(await publish(store, own)).toMatchObject({ id: old!.id, release: old!.release, folder: own });
  writeFiles(own, { [page]: `${readFileSync(join(own, page))}<p>Edited</p>` });
  expect((await publish(store, own)).id).toBe(old!.id);
  expect(labStatus(store).releases[0]!.materials.site.revision).toBe(2);
});
