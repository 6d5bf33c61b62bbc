import { canonicalJson, compareText, sha256 } from '../../core/hash.js';
import type { Store } from '../../store/store.js';
import { LAB_FORMAT, listLabRuns, requireLabRun } from '../runs.js';
import type { Bundle } from './schema.js';

const RELEASE_OF_DIGEST = 'lab-releases';
const MATERIAL_HISTORY = 'lab-materials';
type MaterialKind = keyof Bundle['names'];

export interface MaterialVersion {
  name: string;
  /** The same on every machine. */
  digest: string;
  /** Counts the distinct contents that this store has published under the name. */
  revision: number;
}

export interface ReleaseMeta {
  format: number;
  type: 'release';
  /** The workspace's name in this store, which tells it from others of the same name. */
  workspace: string;
  scenario: string;
  version: number;
  /** Also names the blob that holds the bundle, with each site file's hash in place of its content. */
  digest: string;
  materials: Record<MaterialKind, MaterialVersion>;
}

export interface Release extends ReleaseMeta {
  id: string;
  publishedAt: number;
}

type StoredBundle = Omit<Bundle, 'site'> & { site: [path: string, hash: string][] };

/** The bundles of one workspace share their sites' files. */
const hashes = new WeakMap<Buffer, string>();

function hashOf(bytes: Buffer): string {
  const hash = hashes.get(bytes) ?? sha256(bytes);
  hashes.set(bytes, hash);
  return hash;
}

function storedForm(bundle: Bundle): StoredBundle {
  const site = [...bundle.site].map(([path, bytes]): [string, string] => [path, hashOf(bytes)]);
  return { ...bundle, site: site.sort(([left], [right]) => compareText(left, right)) };
}

export function digestOf(bundle: Bundle): string {
  return sha256(canonicalJson(storedForm(bundle)));
}

/** Stores a bundle for good, in one transaction. The same content in one workspace gives the same release. */
export function createRelease(store: Store, bundle: Bundle, workspace: string = bundle.workspace): Release {
  const stored = storedForm(bundle);
  const manifest = canonicalJson(stored);
  const digest = sha256(manifest);
  // The digest covers the name that the workspace gives itself.
  const key = workspace === bundle.workspace ? digest : `${workspace}/${digest}`;
  return store.transaction(() => {
    const earlier = store.records.get<string>(RELEASE_OF_DIGEST, key);
    if (earlier && store.runs.find(earlier)) return requireRelease(store, earlier);
    const versionOf = (kind: MaterialKind): MaterialVersion => recordVersion(store, { ...stored, workspace }, kind);
    const meta: ReleaseMeta = {
      format: LAB_FORMAT,
      type: 'release',
      workspace,
      scenario: bundle.id,
      version: bundle.version,
      digest,
      materials: { site: versionOf('site'), scenario: versionOf('scenario'), prompt: versionOf('prompt') },
    };
    const id = store.runs.create('lab', `Release of ${workspace}/${bundle.id}`, meta);
    store.blobs.put(id, manifest);
    for (const bytes of bundle.site.values()) store.blobs.put(id, bytes);
    store.runs.finish(id, 'published');
    store.records.put(RELEASE_OF_DIGEST, key, id);
    return requireRelease(store, id);
  });
}

function recordVersion(store: Store, bundle: StoredBundle, kind: MaterialKind): MaterialVersion {
  const name = bundle.names[kind];
  const digest = sha256(canonicalJson(bundle[kind]));
  const key = `${bundle.workspace}/${kind}/${name}`;
  const history = [...new Set([...(store.records.get<string[]>(MATERIAL_HISTORY, key) ?? []), digest])];
  store.records.put(MATERIAL_HISTORY, key, history);
  return { name, digest, revision: history.indexOf(digest) + 1 };
}

export function requireRelease(store: Store, id: string): Release {
  const run = requireLabRun<ReleaseMeta>(store, id, 'release');
  return { ...run.meta, id, publishedAt: run.startedAt };
}

/** Newest first. */
export function listReleases(store: Store): Release[] {
  return listLabRuns<ReleaseMeta>(store, 'release').map((run) => ({
    ...run.meta,
    id: run.id,
    publishedAt: run.startedAt,
  }));
}

export function openRelease(store: Store, id: string): Bundle {
  const { digest, workspace } = requireRelease(store, id);
  const stored = JSON.parse(store.blobs.text(digest)) as StoredBundle;
  return { ...stored, workspace, site: new Map(stored.site.map(([path, hash]) => [path, store.blobs.get(hash)])) };
}
