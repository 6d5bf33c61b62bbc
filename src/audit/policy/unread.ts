// Source that a change adds and the audit could not read, or that it takes out of the audit's sight. No gate passes that.
import { lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Codebase } from '../../code/codebase.js';
import { changedSubmodules, trackedFiles, untrackedFiles } from '../../code/files/changes.js';
import { MAX_TREE_BYTES } from '../../code/files/limits.js';
import { isUnder } from '../../code/files/reading.js';
import type { Snapshot } from '../../code/files/snapshot.js';
import type { Tree } from '../../code/files/tree.js';
import { extensionOf, nameOf } from '../../code/names/path-parts.js';
import { mayBeCompiled, mayBeSource } from '../../code/names/source-kinds.js';
import type { CoverageReport } from '../../code/project-map.js';
import { compareText, sha256 } from '../../core/hash.js';
import { groupBy } from '../../core/lists.js';
import { withoutSpacing } from '../../core/quotes.js';
import { linesQuotedAs } from '../quotes.js';
import type { KnownFinding } from '../report/comparison.js';
import { attempt } from './attempt.js';
import { INSTALLED, isCompiledCode, isExcluded, isLink, type Skip, skipFinder, wasNotRead } from './out-of-sight.js';

const DIGEST_CHARACTERS = 16;

export interface SavedCoverage {
  skipped: readonly Skip[];
  blind_spots: readonly { file: string; kind: string; reason: string }[];
  digests?: Record<string, string>;
}

export interface AuditedTree {
  snapshot: Snapshot;
  codebase: Codebase;
  coverage: CoverageReport;
}

/** Compares contents, so an edit inside a skipped folder counts, and moving or reformatting what was unread does not. */
export function unreadSinceRevision(earlier: AuditedTree, later: AuditedTree, onlyFile?: string): Skip[] {
  const [base, now] = [new Sight(earlier), new Sight(later)];
  const { root, commit = '' } = base.tree;
  const lost = [...base.source].filter((path) => !now.source.has(path));
  const paths = [...new Set(onlyFile ? [onlyFile] : [...filesInGit(root), ...lost])].filter((path) => now.has(path));
  const vanished = lost.filter((path) => !now.has(path));
  const unreadText = new UnreadText(base, now);

  const rows = paths.flatMap((path): Skip[] => {
    const gap = now.gapAt(path);
    if (!gap && now.source.has(path)) return [];
    if (gap && isLink(gap)) return linksToSource(root, gap.path) && !isOldLink(base, gap.path) ? [gap] : [];
    const isNew = !base.has(path);
    const from = isNew && vanished.find((old) => isMoved(base, old, now, path));
    if (from && !base.gapAt(from) && !now.source.has(path))
      return [{ path, reason: `${from} was moved here: ${gap?.reason ?? 'not read as source'}` }];
    if (!gap || isExcluded(gap)) return [];
    if (isCompiledCode(gap) || mayBeCompiled(path)) return unreadText.isOtherBinary(path) ? [gap] : [];
    const isScript = (): boolean => extensionOf(path) === '' && now.content(path)?.startsWith('#!') === true;
    return (now.isBlind(path) || mayBeSource(path) || isScript()) && unreadText.grewIn(path) ? [gap] : [];
  });
  const submodules = (onlyFile ? [] : changedSubmodules(root, commit)).flatMap((path): Skip[] => {
    const gap = now.gapAt(path) ?? now.gapUnder(path);
    if (gap) return isExcluded(gap) ? [] : [gap];
    const isEmpty = attempt(() => readdirSync(join(root, path)).length === 0) ?? true;
    return isEmpty ? [{ path: `${path}/`, reason: 'a submodule that is not checked out' }] : [];
  });
  // A folder that cannot be listed, or a name that cannot be opened, has no content to compare.
  const closed = later.coverage.blind_spots
    .filter(({ file, kind }) => kind === 'unreadable' && !now.has(file) && !base.has(file) && !base.isBlind(file))
    .map(({ file, reason }) => ({ path: file, reason }));
  return inOrder([...rows, ...submodules, ...closed]);
}

export function digestsOfUnread(audited: AuditedTree): Record<string, string> {
  const sight = new Sight(audited);
  const files = new Set(audited.coverage.blind_spots.filter(wasNotRead).map(({ file }) => file));
  return Object.fromEntries([
    ...[...files].map((file) => [file, sight.digestOfUnread(file)]),
    ...sight.skipped.filter(isCompiledCode).map(({ path }) => [path, sight.digestOfBytes(path) ?? '']),
  ]);
}

/** A report holds no contents, so what counts is a path that was not on its lists, or a blind spot with another digest. */
export function unreadSinceBaseline(earlier: SavedCoverage, later: SavedCoverage, root: string): Skip[] {
  const gapsOf = ({ skipped, blind_spots: spots }: SavedCoverage): Skip[] => [
    ...spots.filter(wasNotRead).map(({ file, reason }) => ({ path: file, reason })),
    ...skipped,
  ];
  const blind = new Set(later.blind_spots.filter(wasNotRead).map(({ file }) => file));
  let inGit: string[] | false | undefined;
  const hidesSource = (gap: Skip): boolean => {
    if (isExcluded(gap) || gap.reason.startsWith('ignored')) return false;
    if (isLink(gap)) return !INSTALLED.test(gap.path) && linksToSource(root, gap.path);
    if (blind.has(gap.path) || isCompiledCode(gap)) return true;
    if (!gap.path.endsWith('/')) return mayBeSource(gap.path);
    inGit ??= attempt(() => filesInGit(root)) ?? false;
    if (inGit) return inGit.some((path) => path.startsWith(gap.path) && mayBeCode(path));
    return !INSTALLED.test(gap.path) && !gap.reason.startsWith('generated');
  };
  const before = new Set(gapsOf(earlier).map(({ path }) => path));
  const after = gapsOf(later);
  const stillThere = new Set(after.map(({ path }) => path));
  const movedNames = new Set([...before].filter((path) => !stillThere.has(path)).map(nameOf));
  movedNames.delete('');
  const oldDigests = new Map(Object.entries(earlier.digests ?? {}));
  const digests = new Map(Object.entries(later.digests ?? {}));
  const isOld = (gap: Skip): boolean => {
    const { path } = gap;
    const digest = digests.get(path);
    // An earlier version listed compiled code as media, with no digest.
    const lacksDigest = isCompiledCode(gap) ? before.has(path) && !oldDigests.has(path) : oldDigests.size === 0;
    if (digest === undefined || lacksDigest) return before.has(path) || movedNames.has(nameOf(path));
    return (
      oldDigests.get(path) === digest || [...oldDigests].some(([old, was]) => was === digest && !stillThere.has(old))
    );
  };
  return inOrder(after.filter((gap) => !isOld(gap) && hidesSource(gap)));
}

/** A report holds no contents, so a file that has gone is known by the lines of its findings, in a file that is not source. */
export function movedOutOfSource(earlier: readonly Pick<KnownFinding, 'file' | 'quote'>[], later: AuditedTree): Skip[] {
  const { source } = new Sight(later);
  const { snapshot } = later;
  const gone = earlier.filter(({ file }) => !snapshot.has(file));
  return [...groupBy(gone, ({ file }) => file)].flatMap(([file, findings]) => {
    const isIn = (path: string): boolean =>
      findings.some(({ quote }) => linesQuotedAs(quote, snapshot.lines(path) ?? []).length > 0);
    const homes = mayBeSource(file) ? snapshot.files.filter(({ path }) => isIn(path)) : [];
    if (homes.some(({ path }) => source.has(path))) return [];
    return homes.map(({ path }) => ({ path, reason: `${file} was moved here: not read as source` }));
  });
}

function mayBeCode(path: string): boolean {
  return mayBeSource(path) || mayBeCompiled(path);
}

export function filesInGit(root: string): string[] {
  return [...trackedFiles(root), ...untrackedFiles(root).filter((path) => !INSTALLED.test(path))];
}

/** What one audit saw of its tree. */
class Sight {
  readonly tree: Tree;
  /** The files that were read as source, wholly or in part. */
  readonly source: Set<string>;
  readonly skipped: readonly Skip[];
  private readonly spots: Map<string, Skip>;
  private readonly skipOf: ReturnType<typeof skipFinder>;

  constructor(private readonly audited: AuditedTree) {
    const { snapshot, codebase, coverage } = audited;
    this.tree = snapshot.tree;
    this.source = new Set(codebase.scanned().flatMap(({ path, language }) => (language ? path : [])));
    this.skipped = coverage.skipped;
    this.skipOf = skipFinder(coverage.skipped);
    this.spots = new Map(
      coverage.blind_spots.filter(wasNotRead).map(({ file, reason }) => [file, { path: file, reason }]),
    );
  }

  has(path: string): boolean {
    const { tree } = this;
    return Boolean(attempt(() => (tree.commit ? tree.state(path) : !lstatSync(join(tree.root, path)).isDirectory())));
  }

  isBlind(path: string): boolean {
    return this.spots.has(path);
  }

  gapAt(path: string): Skip | undefined {
    return this.spots.get(path) ?? (this.source.has(path) ? undefined : this.skipOf(path));
  }

  gapUnder(folder: string): Skip | undefined {
    return [...this.spots.values()].find(({ path }) => isUnder(folder, path));
  }

  /** Every file of a revision that was not read in full. */
  unreadFiles(): string[] {
    const under = (folder: string): string[] =>
      this.tree
        .entries(folder)
        .flatMap(({ name, type }) => (type === 'folder' ? under(`${folder}/${name}`) : `${folder}/${name}`));
    const skipped = this.skipped.flatMap(({ path }) => (path.endsWith('/') ? under(path.slice(0, -1)) : path));
    return [...new Set([...this.spots.keys(), ...skipped])];
  }

  /** One character for each byte, since it is only compared. */
  content(path: string): string | undefined {
    return attempt(() => this.tree.bytes(path, MAX_TREE_BYTES).toString('latin1'));
  }

  digestOfBytes(path: string): string | undefined {
    return attempt(() => sha256(this.tree.bytes(path, MAX_TREE_BYTES)).slice(0, DIGEST_CHARACTERS));
  }

  /** Of masked text wherever there is some, so that a secret cannot be guessed from it. */
  digestOfUnread(path: string): string {
    const lines = this.audited.snapshot.lines(path);
    const text = lines ? (this.atFaults(path, () => lines) ?? lines.join('')) : this.content(path);
    return sha256(withoutSpacing(text ?? '')).slice(0, DIGEST_CHARACTERS);
  }

  /** Of a file with parse errors, only the lines that they touch. */
  unreadPart(path: string): string | undefined {
    if (!this.gapAt(path)) return '';
    return this.atFaults(path, () => this.audited.snapshot.text(path).split('\n')) ?? this.content(path);
  }

  private atFaults(path: string, linesOf: () => string[]): string | undefined {
    const faults = this.source.has(path) ? this.audited.codebase.faultsIn(path) : [];
    if (faults.length === 0) return undefined;
    const lines = linesOf();
    return faults.flatMap(({ line, endLine }) => lines.slice(line - 1, endLine)).join('\n');
  }
}

class UnreadText {
  /** What was unread in the files that the change removed, without its white space. */
  private removed?: Set<string>;
  private removedBinaries?: Set<string | undefined>;

  constructor(
    private readonly base: Sight,
    private readonly now: Sight,
  ) {}

  /** Compiled code has no lines or layout, so every byte counts. */
  isOtherBinary(path: string): boolean {
    const { base, now } = this;
    const digest = now.digestOfBytes(path);
    if (digest === undefined) return true;
    if (base.has(path) && base.digestOfBytes(path) === digest) return false;
    this.removedBinaries ??= new Set(
      base.unreadFiles().flatMap((old) => (now.has(old) ? [] : base.digestOfBytes(old))),
    );
    return !this.removedBinaries.has(digest);
  }

  grewIn(path: string): boolean {
    const { base, now } = this;
    const text = now.unreadPart(path);
    if (text === undefined) return true;
    const before = base.has(path) ? (base.unreadPart(path) ?? '') : '';
    if (text === before || withoutSpacing(text) === withoutSpacing(before) || onlyLostLines(before, text)) return false;
    this.removed ??= new Set(
      base.unreadFiles().flatMap((old) => (now.has(old) ? [] : withoutSpacing(base.unreadPart(old) ?? ''))),
    );
    return !this.removed.has(withoutSpacing(text));
  }
}

function onlyLostLines(before: string, after: string): boolean {
  const old = groupBy(linesIn(before), (line) => line);
  return linesIn(after).every((line) => old.get(line)?.pop() !== undefined);
}

/** Under its old name, whatever the ending, or with its old size, and with most of its lines. */
function isMoved(base: Sight, old: string, now: Sight, path: string): boolean {
  const stemOf = (file: string): string | undefined => /^\.?[^.]*/.exec(nameOf(file))?.[0];
  if (stemOf(old) !== stemOf(path) && base.tree.state(old).size !== now.tree.state(path).size) return false;
  const kept = new Set(linesIn(now.content(path)));
  const lines = linesIn(base.content(old));
  return lines.filter((line) => kept.has(line)).length > lines.length / 2;
}

function linesIn(text = ''): string[] {
  return text.split('\n').flatMap((line) => line.trim() || []);
}

/** Only a link that is named like a document, and leads to a file that is too, hides no code. */
function linksToSource(root: string, path: string): boolean {
  const target = attempt(() => readlinkSync(join(root, path))) ?? '';
  if (mayBeCode(path) || mayBeCode(target)) return true;
  return attempt(() => statSync(join(root, path)).isDirectory()) ?? extensionOf(path) === '';
}

function isOldLink(base: Sight, path: string): boolean {
  const gap = base.gapAt(path);
  const target = attempt(() => readlinkSync(join(base.tree.root, path), 'latin1'));
  return gap !== undefined && isLink(gap) && base.content(path) === target;
}

function inOrder(rows: readonly Skip[]): Skip[] {
  const first = [...groupBy(rows, ({ path }) => path).values()].map(([{ path, reason }]) => ({ path, reason }));
  return first.sort((left, right) => compareText(left.path, right.path));
}
