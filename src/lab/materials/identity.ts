// Two workspaces may have one name. A store knows each by a name of its own: `lab`, then `lab@2`.
import { realpathSync } from 'node:fs';
import type { Store } from '../../store/store.js';
import { listListeners } from '../site/listener-record.js';
import { isWorkspace } from './files.js';
import { digestOf, requireRelease } from './release.js';
import type { Bundle } from './schema.js';
import { isSuite } from './suite.js';

/** The folder of each stored name. A name that was stored before folders were recorded has none. */
const FOLDERS = 'lab-workspaces';
/** Stands for the folder of a suite, which moves with each installation. */
const BUILT_IN = 'built-in';

export function folderOfWorkspace(store: Store, name: string): string | undefined {
  return store.records.get<string>(FOLDERS, name);
}

/** The name under which this folder's releases and listeners are stored. `bundles` are all that the folder has. */
export function claimWorkspace(store: Store, folder: string, bundles: readonly Bundle[]): string {
  const place = isSuite(folder) ? BUILT_IN : realpathSync.native(folder);
  const given = bundles[0]?.workspace ?? '';
  return store.transaction(() => {
    const own = store.records
      .list<string>(FOLDERS)
      .find(({ key, value }) => value === place && key.split('@')[0] === given);
    if (own) return own.key;
    let name = given;
    for (let number = 2; !isFree(store, name, bundles); number++) name = `${given}@${number}`;
    store.records.put(FOLDERS, name, place);
    return name;
  });
}

/**
 * A name whose folder is unknown or gone passes on, with its releases and listeners. While one of its sites is
 * published, it passes only to a folder that holds that very site: any other might be another workspace.
 */
function isFree(store: Store, name: string, bundles: readonly Bundle[]): boolean {
  const holder = folderOfWorkspace(store, name);
  if (holder !== undefined && (holder === BUILT_IN || isWorkspace(holder))) return false;
  const live = listListeners(store)
    .filter(({ workspace, published, release }) => workspace === name && published && store.runs.find(release))
    .map(({ release }) => requireRelease(store, release));
  const isHeld = ({ scenario, digest }: (typeof live)[number]): boolean =>
    bundles.some((bundle) => bundle.id === scenario && digestOf(bundle) === digest);
  return live.every(isHeld);
}
