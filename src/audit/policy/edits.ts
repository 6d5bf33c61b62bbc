// What only the two trees of a diff can show: that code was deleted and not moved, and that a secret's value is gone.
import type { Snapshot } from '../../code/files/snapshot.js';
import { isProse } from '../../code/names/paths.js';
import { wordsOf } from '../../code/names/words.js';
import type { KnownFinding } from '../report/comparison.js';
import { COMMENT_LINE } from './known.js';
import { secretDoubts } from './secret-values.js';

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
    this.secrets ??= secretDoubts((file) => this.base.text(file), this.now, this.lost);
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
