// What only the two trees of a diff can show: that code was deleted and not moved, and that a secret's value is gone.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_TREE_BYTES } from '../../code/files/limits.js';
import type { Snapshot } from '../../code/files/snapshot.js';
import { LineTable } from '../../code/ir/position.js';
import { isProse } from '../../code/names/paths.js';
import { isMedia } from '../../code/names/source-kinds.js';
import { wordsOf } from '../../code/names/words.js';
import { looksGenerated } from '../../code/secrets/judging.js';
import { MAX_REPEATS_SHOWN } from '../../code/secrets/limits.js';
import { secretsIn } from '../../code/secrets/mask.js';
import { groupBy } from '../../core/lists.js';
import type { KnownFinding } from '../report/comparison.js';
import { COMMENT_LINE, placesOf, SECRET_RULE } from './known.js';
import { attempt, filesInGit } from './unread.js';

/** What stands between the parts of a literal that is wrapped or joined. */
const JOINTS = /\\[nr]|[\s"'`+.,\\]/g;
const START_CHARACTERS = 3;

const wordsIn = (text: string): string[] => (text.match(/\w+/g) ?? []).flatMap((name) => wordsOf(name).split('_'));

/** Each search reads the change, or the tree, once for all findings, and only if one needs it. */
export class Edits {
  private words?: ReturnType<typeof wordChanges>;
  private secrets?: Map<string, string | undefined>;

  constructor(
    private readonly base: Snapshot,
    private readonly now: Snapshot,
    private readonly lost: readonly KnownFinding[],
  ) {}

  /** Whether the file has lost every word of the text, and has gained none at all. */
  onlyLost(file: string, text: string): boolean {
    this.words ??= wordChanges(this.base, this.now);
    const [lost, words] = [this.words.lostIn.get(file), wordsIn(text)];
    return words.length > 0 && words.every((word) => lost?.has(word));
  }

  fileThatGained(text: string): string | undefined {
    this.words ??= wordChanges(this.base, this.now);
    const { gainers } = this.words;
    return wordsIn(text).flatMap((word) => gainers.get(word) ?? [])[0];
  }

  /** Nothing if its value is in no file that git would take. */
  secretDoubt({ id }: KnownFinding): string | undefined {
    this.secrets ??= secretDoubts(this.base, this.now, this.lost);
    return this.secrets.get(id);
  }
}

/** `lostIn` has only the files that gained no word. `gainers` gives a file for each word that some file gained. */
function wordChanges(base: Snapshot, now: Snapshot) {
  const [lostIn, gainers] = [new Map<string, Set<string>>(), new Map<string, string>()];
  const hashes = new Map(base.files.map(({ path, hash }) => [path, hash]));
  const changed = now.files.filter(({ path, hash }) => hashes.get(path) !== hash);
  for (const { path } of [...changed, ...base.files.filter((file) => !now.has(file.path))]) {
    if (isProse(path) && !path.endsWith('.txt')) continue;
    const growth = new Map<string, number>();
    const count = (tree: Snapshot, step: number): void => {
      const code = (tree.lines(path) ?? []).filter((line) => !COMMENT_LINE.test(line));
      for (const word of code.flatMap(wordsIn)) growth.set(word, (growth.get(word) ?? 0) + step);
    };
    count(base, -1);
    count(now, 1);
    const gained = [...growth].filter(([, by]) => by > 0);
    for (const [word] of gained) gainers.set(word, path);
    if (gained.length === 0) lostIn.set(path, new Set([...growth].flatMap(([word, by]) => (by < 0 ? word : []))));
  }
  return { lostIn, gainers };
}

function secretDoubts(base: Snapshot, now: Snapshot, lost: readonly KnownFinding[]): Map<string, string | undefined> {
  const secrets = lost.filter(({ rule }) => rule === SECRET_RULE);
  const sought = [...groupBy(secrets, ({ file }) => file)].flatMap(([file, findings]) => {
    const text = base.text(file);
    const lines = new LineTable(text);
    const byLine = groupBy(secretsIn(file, text), ({ start }) => lines.line(start));
    return findings.map((finding) => {
      const places = placesOf(finding).map(({ line }) => line);
      // A finding lists only so many repeats, and the others may be on any line.
      const spans = (places.length > MAX_REPEATS_SHOWN ? [...byLine.keys()] : places).flatMap(
        (line) => byLine.get(line) ?? [],
      );
      return { id: finding.id, forms: spans.flatMap(({ start, end }) => formsOf(text.slice(start, end))) };
    });
  });
  const holders = holdersOf(new Set(sought.flatMap(({ forms }) => forms)), now);
  return new Map(
    sought.map(({ id, forms }) => {
      const isSearched = forms.length > 0 && forms.every((form) => form.length >= START_CHARACTERS);
      const [holder] = forms.flatMap((form) => holders.get(form) ?? []);
      return [
        id,
        holder ? `its value is still in ${holder}` : isSearched ? undefined : 'its value cannot be searched for',
      ];
    }),
  );
}

/** A value that is cut in two keeps one half whole. Only a random one is known by so little. */
function formsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  const encoded = [bytes.toString('base64').replace(/=+$/, ''), bytes.toString('hex'), encodeURIComponent(`${bytes}`)];
  const middle = value.length >> 1;
  const halves = looksGenerated(value) ? [value.slice(0, middle), value.slice(middle)] : [];
  return [value, ...halves, ...encoded].map((form) => form.replace(JOINTS, ''));
}

/** A file for each form that is in one. Files that the audit skips or excludes are searched too, and no link is followed. */
function holdersOf(forms: ReadonlySet<string>, now: Snapshot): Map<string, string> {
  const { tree } = now;
  const byStart = groupBy(forms, (form) => form.slice(0, START_CHARACTERS));
  const skippedText = (path: string): string =>
    !isMedia(path) && lstatSync(join(tree.root, path)).isFile() ? tree.bytes(path, MAX_TREE_BYTES).toString() : '';
  const holders = new Map<string, string>();
  for (const path of new Set([...now.files.map((file) => file.path), ...filesInGit(tree.root)])) {
    const text = (now.has(path) ? now.text(path) : (attempt(() => skippedText(path)) ?? '')).replace(JOINTS, '');
    for (let at = 0; at < text.length; at++)
      for (const form of byStart.get(text.slice(at, at + START_CHARACTERS)) ?? [])
        if (text.startsWith(form, at)) holders.set(form, path);
  }
  return holders;
}
