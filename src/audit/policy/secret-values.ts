// The proof that a secret is gone: its value, taken from the earlier tree, is in no file that git would take.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_FILE_BYTES, MAX_TREE_BYTES } from '../../code/files/limits.js';
import { splitLines } from '../../code/files/reading.js';
import { revisionTree } from '../../code/files/revision.js';
import type { Snapshot } from '../../code/files/snapshot.js';
import { sourceText } from '../../code/files/source-text.js';
import { LineTable } from '../../code/ir/position.js';
import { isMedia } from '../../code/names/source-kinds.js';
import { looksGenerated } from '../../code/secrets/judging.js';
import { MAX_REPEATS_SHOWN } from '../../code/secrets/limits.js';
import { maskSource, secretsIn } from '../../code/secrets/mask.js';
import { groupBy } from '../../core/lists.js';
import { linesQuotedAs } from '../quotes.js';
import type { KnownFinding } from '../report/comparison.js';
import { attempt } from './attempt.js';
import { placesOf, SECRET_RULE } from './known.js';
import { filesInGit } from './unread.js';

/** What stands between the parts of a literal that is wrapped or joined. */
const JOINTS = /\\[nr]|[\s"'`+.,\\]/g;
const START_CHARACTERS = 3;
const PIECE_CHARACTERS = 64;
/** A short literal, or an unquoted value at the end of a line. */
const PIECE = /(?<=["'`])[^"'`\n]{1,64}(?=["'`])|(?<=[=:] ?)[^\s"'`]{1,64}$/gm;

/** By finding: nothing if its value is gone. */
type Doubts = Map<string, string | undefined>;

/** A baseline holds no values. Its commit does, where that has each finding's line as it was quoted. */
export function secretDoubtsSince(commit: string, now: Snapshot, lost: readonly KnownFinding[]): Doubts {
  const tree = attempt(() => revisionTree(now.tree.root, commit));
  const textOf = (file: string): string =>
    attempt(() => tree && sourceText(file, tree.bytes(file, MAX_FILE_BYTES))) ?? '';
  const secrets = lost.filter(({ rule }) => rule === SECRET_RULE);
  const committed = [...groupBy(secrets, ({ file }) => file)].flatMap(([file, findings]) => {
    const lines = splitLines(maskSource(file, textOf(file)));
    return findings.filter((finding) =>
      placesOf(finding).every(({ line, quote }) => linesQuotedAs(quote, lines).includes(line)),
    );
  });
  return committed.length > 0 ? secretDoubts(textOf, now, committed) : new Map();
}

export function secretDoubts(
  earlierText: (file: string) => string,
  now: Snapshot,
  lost: readonly KnownFinding[],
): Doubts {
  const secrets = lost.filter(({ rule }) => rule === SECRET_RULE);
  const sought = [...groupBy(secrets, ({ file }) => file)].flatMap(([file, findings]) => {
    const text = earlierText(file);
    const lines = new LineTable(text);
    const byLine = groupBy(secretsIn(file, text), ({ start }) => lines.line(start));
    return findings.map((finding) => {
      const places = placesOf(finding).map(({ line }) => line);
      // A finding lists only so many repeats, and the others may be on any line.
      const spans = (places.length > MAX_REPEATS_SHOWN ? [...byLine.keys()] : places).flatMap(
        (line) => byLine.get(line) ?? [],
      );
      const values = spans.map(({ start, end }) => text.slice(start, end));
      return { id: finding.id, values, forms: values.flatMap(formsOf) };
    });
  });
  const holders = holdersOf(
    new Set(sought.flatMap(({ forms }) => forms)),
    sought.flatMap(({ values }) => values),
    now,
  );
  return new Map(
    sought.map(({ id, values, forms }) => {
      const isSearched = forms.length > 0 && forms.every((form) => form.length >= START_CHARACTERS);
      const [holder] = [...forms, ...values].flatMap((form) => holders.get(form) ?? []);
      return [
        id,
        holder ? `its value is still in ${holder}` : isSearched ? undefined : 'its value cannot be searched for',
      ];
    }),
  );
}

function isMadeOf(value: string, pieces: ReadonlySet<string>): boolean {
  const ends = new Set([0]);
  for (const start of ends)
    for (let end = start + 1; end <= Math.min(value.length, start + PIECE_CHARACTERS); end++)
      if (pieces.has(value.slice(start, end))) ends.add(end);
  return ends.has(value.length);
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
function holdersOf(forms: ReadonlySet<string>, values: readonly string[], now: Snapshot): Map<string, string> {
  const { tree } = now;
  const byStart = groupBy(forms, (form) => form.slice(0, START_CHARACTERS));
  const skippedText = (path: string): string =>
    !isMedia(path) && lstatSync(join(tree.root, path)).isFile() ? tree.bytes(path, MAX_TREE_BYTES).toString() : '';
  const holders = new Map<string, string>();
  for (const path of new Set([...now.files.map((file) => file.path), ...filesInGit(tree.root)])) {
    const written = now.has(path) ? now.text(path) : (attempt(() => skippedText(path)) ?? '');
    const pieces = new Set(written.match(PIECE));
    for (const value of values) if (isMadeOf(value, pieces)) holders.set(value, path);
    const text = written.replace(JOINTS, '');
    for (let at = 0; at < text.length; at++)
      for (const form of byStart.get(text.slice(at, at + START_CHARACTERS)) ?? [])
        if (text.startsWith(form, at)) holders.set(form, path);
  }
  return holders;
}
