// The one search for secrets, which every part of the product masks by.

import { chosenPasswords } from './chosen.js';
import { valuesInColumns } from './columns.js';
import { excerptAround } from './excerpt.js';
import { foldedView } from './folded.js';
import { formattedViews } from './formatted.js';
import { heldViews } from './held.js';
import { MAX_ESCAPE_LEVELS } from './limits.js';
import { loginPasswords } from './logins.js';
import { namedValues } from './named.js';
import { namesIn } from './names.js';
import { valuesNearNames } from './neighbours.js';
import { passedValues } from './passed.js';
import { placedValues } from './placed.js';
import { replacedViews } from './replaced.js';
import { findSecrets } from './shapes.js';
import { mergeSpans, POSSIBLE_SECRET, type SecretMatch, type TextForm } from './span.js';
import { isMixed, isWording, namesSecret, standsForValue, writtenParts } from './values.js';
import { commandView, ESCAPE, JOINT, joinedView, uncolouredView, unescapedView, type View } from './views.js';

const WORD = /[^\s"'`\\,;:=@()<>[\]{}]{8,}/g;
const GUTTER = /^(?:[ \t]{0,8}|[\w./-]{1,200}[:-])\d{1,7}[-:\t→|]/gm;
const NUMBERED_LINES = new RegExp(`\\n${GUTTER.source.slice(1)}`);
const KEY_END = /(?<=\n)-----END [A-Z ]{0,20}PRIVATE KEY-----/g;
const KEY_LINE = /^[A-Za-z0-9+/=]{1,80}\r?$/;

/** All that may be a secret: in order, and with no two overlapping. */
export function findAll(text: string, form: TextForm): SecretMatch[] {
  const found = mergeSpans(inEveryView(text, form, 0));
  return found.length === 0 ? found : mergeSpans([...found, ...repeats(text, found)]);
}

function inEveryView(text: string, form: TextForm, level: number): SecretMatch[] {
  const unescaped = (part: string): SecretMatch[] =>
    through(unescapedView(part), (view) => inEveryView(view, form, level + 1));
  return [
    ...apartAndJoined(text, form),
    ...(form === 'text' ? through(uncolouredView(text), (view) => apartAndJoined(view, form)) : []),
    ...(form === 'text' && NUMBERED_LINES.test(text) ? inOneView(withoutGutter(text), form) : []),
    ...(form === 'code' && level > 0 ? [] : inVariables(form === 'text' ? withoutGutter(text) : text)),
    ...(level < MAX_ESCAPE_LEVELS ? whereChanged(text, form, ESCAPE, unescaped) : []),
  ];
}

type Search = (text: string) => SecretMatch[];

function through(view: View | undefined, search: Search): SecretMatch[] {
  return view?.back(search(view.text)) ?? [];
}

/** In code, a view differs from its text in a few statements, and the rest was searched already. */
function whereChanged(text: string, form: TextForm, change: RegExp, search: Search): SecretMatch[] {
  return form === 'code' ? through(excerptAround(text, change), search) : search(text);
}

function apartAndJoined(text: string, form: TextForm): SecretMatch[] {
  const joined = (part: string): SecretMatch[] => through(joinedView(part), (view) => inOneView(view, form));
  return [...inOneView(text, form), ...whereChanged(text, form, JOINT, joined)];
}

function inVariables(text: string): SecretMatch[] {
  const search: Search = (whole) =>
    heldViews(whole).flatMap((view) => through(view, (statements) => apartAndJoined(statements, 'text')));
  const joined = joinedView(text);
  return joined ? through(joined, search) : search(text);
}

/** Tools print a file with a number before each line, which parts a name from a value on the next. Offsets are kept. */
function withoutGutter(text: string): string {
  return text.replace(GUTTER, (gutter) => ' '.repeat(gutter.length));
}

function inOneView(text: string, form: TextForm): SecretMatch[] {
  const filledIn = [...formattedViews(text), ...replacedViews(text)].flatMap((view) =>
    view.back(asWritten(view.text, form)),
  );
  return [...asWritten(text, form), ...filledIn, ...inListedCommands(text, form)];
}

function inListedCommands(text: string, form: TextForm): SecretMatch[] {
  const found = through(commandView(text), (view) => {
    const options = namesIn(view).filter(({ written }) => written.startsWith('-'));
    return writtenParts(view, [...namedValues(view, form, options), ...placedValues(view)]);
  });
  return found.filter(({ start, end }) => !text.slice(start, end).includes('\n'));
}

function asWritten(text: string, form: TextForm): SecretMatch[] {
  const passed = passedValues(text).flatMap(({ start, end }) => {
    const value = text.slice(start, end);
    return standsForValue(value) || namesSecret(value) || isWording(value)
      ? []
      : [{ kind: POSSIBLE_SECRET, start, end }];
  });
  const names = namesIn(text);
  return writtenParts(text, [
    ...findSecrets(text),
    ...namedValues(text, form, names),
    ...through(foldedView(text, form, names), inUnfoldedLines),
    ...valuesNearNames(text, names),
    ...(form === 'code' ? [] : valuesInColumns(text, names)),
    ...placedValues(text),
    ...passed,
    ...loginPasswords(text),
    ...chosenPasswords(text),
    ...endsOfKeys(text),
  ]);
}

function inUnfoldedLines(lines: string): SecretMatch[] {
  return [...namedValues(lines, 'text', namesIn(lines)), ...placedValues(lines)];
}

/** The last lines of a file, or its next page, hold a private key without the line that opens it. */
function endsOfKeys(text: string): SecretMatch[] {
  if (!text.includes('-----END')) return [];
  return Array.from(text.matchAll(KEY_END), ({ index }) => {
    let start = index - 1;
    while (start > 0) {
      const line = text.slice(text.lastIndexOf('\n', start - 1) + 1, start);
      if (!KEY_LINE.test(line)) break;
      start -= line.length + 1;
    }
    return { kind: POSSIBLE_SECRET, start: start + 1, end: index };
  }).filter(({ start, end }) => start < end);
}

/** A secret that was recognised in one place is one wherever else the text has it. */
function repeats(text: string, found: readonly SecretMatch[]): SecretMatch[] {
  const values = new Set(found.map(({ start, end }) => text.slice(start, end)).filter(isMixed));
  if (values.size === 0) return [];
  const again: SecretMatch[] = [];
  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    if (values.has(word)) again.push({ kind: POSSIBLE_SECRET, start, end: start + word.length });
  }
  return again;
}
