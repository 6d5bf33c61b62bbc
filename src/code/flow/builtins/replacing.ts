// Replacing parts of a text, and what that leaves of the input in it.
import { HOLE } from '../../ir/partial-text.js';
import { ENTITY_CHARACTERS } from '../../rules/properties.js';
import { EVERY_CATEGORY } from '../../rules/rule-set.js';
import type { Call } from '../calls/call.js';
import { callClosures } from '../calls/calls.js';
import {
  ALL_LACKING,
  admittedRaw,
  asEntities,
  type Defence,
  defenceOfPart,
  facts,
  has,
  hindering,
  lacking,
  lacks,
  NO_DEFENCE,
  punctuationIn,
} from '../defences/defence.js';
import { htmlContext } from '../defences/html-context.js';
import { defenceOfBan, type Forbidden, readForbidden } from '../defences/matching.js';
import { guardedMarks } from '../interpreter/guards.js';
import { read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { deepMarks, knownItems } from '../values/containers.js';
import {
  changeMark,
  derived,
  edited,
  isInput,
  joinMarks,
  type Mark,
  perhapsDecoded,
  placed,
  placedSomewhereIn,
  TRAIT,
  withDefence,
  withTraits,
} from '../values/marks.js';
import { skeletonOf } from '../values/text.js';
import { constantOf, constantValue, isPrimitive, objectsOf, textOf, textValue, type Value } from '../values/values.js';
import { flagsOf, patternOf, undelimited } from './patterns.js';
import type { Implementation } from './run.js';

interface Replacement {
  text: Value;
  sought: Value;
  instead: Value;
  /** Text that is sought is a regular expression. */
  isPattern: boolean;
  everywhere: boolean;
}

function replaced(machine: Machine, replacement: Replacement, call: Call): Value {
  const { text, sought, instead, isPattern } = replacement;
  const soughtItems = knownItems(sought);
  if (soughtItems) {
    const items = knownItems(instead);
    const step = (value: Value, item: Value, index: number): Value => {
      const other = items ? (items[index] ?? constantValue('')) : instead;
      return replaced(machine, { ...replacement, text: value, sought: item, instead: other }, call);
    };
    return soughtItems.reduce(step, text);
  }
  const { replacementEscape } = machine.frame.file.language.semantics;
  const isRead = (mark: Mark): boolean =>
    replacementEscape !== undefined && !lacks(mark.defence, replacementEscape) && isInput(mark);
  const added = withTraits(deepMarks(instead), TRAIT.text).flatMap((mark) =>
    mark.defence && isRead(mark) && instead.shapes.every(({ kind }) => kind !== 'function')
      ? perhapsDecoded([mark], `its use as a replacement, where ${replacementEscape} has a meaning`)
      : mark,
  );
  const [constant, target] = [textOf(text), isPattern || ignoresCase(call) ? undefined : textOf(sought)];
  const found = constant !== undefined && target ? constant.split(target) : undefined;
  // An escape may spell what is sought.
  const pieces = found?.length === 1 && `${constant}${target}`.includes('\\') ? undefined : found;
  if (pieces && pieces.length <= 2 && textOf(instead) !== undefined) return constantValue(pieces.join(textOf(instead)));
  const kept = keptMarks(machine, replacement, call);
  if (!pieces) return textValue(HOLE, joinMarks(kept, placedSomewhereIn(added, skeletonOf(text))));
  // The text is a template with places, in each of which the value stands.
  const filler = instead.shapes.every(isPrimitive) ? skeletonOf(instead) : HOLE;
  const places = pieces.slice(1).map((after, index) => placed(added, pieces.slice(0, index + 1).join(filler), after));
  return textValue(replacement.everywhere ? pieces.join(filler) : pieces[0] + HOLE, places.reduce(joinMarks, kept));
}

function ignoresCase({ name, args }: Call): boolean {
  return /ireplace|IgnoreCase/.test(name) || args.flatMap(objectsOf).some(({ path }) => path?.endsWith('IgnoreCase'));
}

const WHOLE_MATCH = /\$[&01]|\$\{[01]\}|(?<=\\\\|^)\\[01&]/g;

/** The marks of the text itself. */
function keptMarks(machine: Machine, replacement: Replacement, call: Call): readonly Mark[] {
  const { text, sought, instead, isPattern, everywhere } = replacement;
  const own = deepMarks(text);
  if (own.length === 0) return own;
  const [compiled, literal] = [patternOf(sought), textOf(sought)];
  const source = compiled ?? (isPattern && literal !== undefined ? undelimited(literal) : undefined);
  const forbidden = source === undefined ? forbiddenText(literal) : readForbidden(source);
  const isAround = (text: string): boolean =>
    machine.frame.file.language.semantics.replacementEscape === '\\' && /(?<!\\)\\{1,2}'/.test(text);
  const given = instead.shapes.every(isPrimitive) ? skeletonOf(instead) : undefined;
  const fixed = given !== undefined && isAround(given) ? HOLE : given;
  const characters = punctuationIn(forbidden?.characters ?? '');
  const texts = characters.map((character) =>
    fixed === undefined
      ? computedReplacement(machine, instead, character, call)
      : fixed.replace(WHOLE_MATCH, (written) => (source === undefined && written !== '$&' ? written : character)),
  );
  const by = `replacing ${source ?? literal ?? 'a part of it'}${everywhere ? '' : ' once'}`;
  // A backslash or a dollar sign before a number stands for a part of the text itself.
  const written = fixed?.replace(/\$\{?\d\}?|\\\d|\$&/g, '') ?? texts.join('');

  return derived(edited(guardedMarks(machine, own)), 'replace', TRAIT.text).map((mark) => {
    if (everywhere && forbidden?.coversLetters && written === '')
      return changeMark(mark, { clears: EVERY_CATEGORY, clearedBy: by });
    const left = afterWriting(mark.defence, written, forbidden);
    let gained = NO_DEFENCE;
    for (const [index, character] of characters.entries())
      gained |= defenceOfReplacing(character, texts[index] as string, written, mark.defence);
    for (const piece of forbidden?.pieces ?? []) {
      if (piece === '..' && !written.includes('.')) gained |= facts('dots_hindered');
      else if (defenceOfBan(piece) !== NO_DEFENCE) gained |= facts('attempted');
    }
    if (!everywhere && gained !== NO_DEFENCE) gained = facts('attempted');
    return gained === NO_DEFENCE ? changeMark(mark, { defence: left }) : withDefence(mark, left | gained, by);
  });
}

function forbiddenText(text: string | undefined): Forbidden | undefined {
  if (!text) return undefined;
  const isOne = text.length === 1 && (text >= ' ' || text === '\n');
  return { characters: isOne ? text : '', pieces: isOne ? [] : [text], coversLetters: false };
}

/** What a function or a table gives for one character. */
function computedReplacement(machine: Machine, instead: Value, character: string, call: Call): string {
  const [shape] = instead.shapes;
  if (shape?.kind === 'object' && shape.form === 'map') return skeletonOf(read(shape, character) ?? constantValue(''));
  if (shape?.kind !== 'function') return HOLE;
  const given = machine.call(call.name, [constantValue(character), constantValue(character)]);
  return skeletonOf(machine.maybe(() => callClosures(machine, [shape], given, true)));
}

const ENTITY = /&(?:\w+|#x?[\da-f\uFFFC]+);/gi;
const CODE_POINT = /\\+u[\da-f]{4}/gi;
const KEPT_BY_WORDS = facts(
  'literal',
  'json',
  'single_escaped',
  'double_escaped',
  'sql_literal',
  'sql_escaped',
  'sql_doubled',
);

/** What is left of a defence once other text has been written into the value. */
function afterWriting(defence: Defence, written: string, forbidden: Forbidden | undefined): Defence {
  if (defence === NO_DEFENCE) return defence;
  const raw = written.replace(ENTITY, '').replace(CODE_POINT, '');
  const sought = forbidden ? forbidden.characters + forbidden.pieces.join('') : '\'"\\<&';
  const touches = (characters: string): boolean => [...characters].some((one) => (raw + sought).includes(one));
  let left = defenceOfPart(defence);
  // Escaping holds as long as its own characters are left alone.
  if (!touches('\'"\\'))
    left =
      (left & ~(hindering(['sql', 'code', 'command', 'html']) & ~defence)) |
      (defence & (KEPT_BY_WORDS | facts('shell_word')));
  if (!touches('\\')) left |= defence & facts('backslash_doubled');
  if (!/[/\\]/.test(raw)) left |= defence & facts('file_name');
  if (!touches('/\\') || raw !== '') left |= raw.startsWith('/') ? NO_DEFENCE : defence & facts('not_absolute');
  // Taking out what lay between two dots brings them together.
  if (written === '' || written.includes('.')) left &= ~facts('no_dot_dot');
  if (written.includes('/') && sought.includes('\\') && has(defence, 'no_dot_dot'))
    left = (left & ~facts('no_dot_dot')) | hindering(['path']);
  // Line breaks are commonly turned into tags after escaping.
  const isMarkup =
    /^(?:[^<]|<\/?(?:br|p|b|i|em|strong|mark|span|li|code)\b[^<>]*>)*$/.test(raw) && htmlContext(raw).in === 'text';
  const staysMarkup = isMarkup && (has(defence, 'markup') || (raw.includes('<') && !admittedRaw(defence, '<')));
  const brought = punctuationIn(written.replace(ENTITY, '')).join('');
  left &= ~(lacking(brought) | asEntities([...brought].filter((one) => ENTITY_CHARACTERS.includes(one)).join('')));
  if (written.includes(HOLE) && raw.includes(HOLE)) left |= hindering(['all']) & (defence & ALL_LACKING ? -1n : 0n);
  return staysMarkup ? left | facts('markup') : left;
}

function defenceOfReplacing(character: string, text: string, written: string, earlier: Defence): Defence {
  if (text === HOLE) return hindering(['all']);
  if (text.replace(ENTITY, '') === '' && text !== '')
    return ENTITY_CHARACTERS.includes(character) ? asEntities(character) : facts('attempted');
  if (character === "'" && text === "''") return facts('sql_doubled');
  if (character === "'" && /^'(?:\\\\?'|"'")'$/.test(text)) return facts('shell_single_escaped');
  // In a pattern's replacement, some languages need each backslash twice.
  if (/^\\{1,3}$/.test(text.slice(0, -1)) && text.endsWith(character)) {
    if (character === '\\') return facts('backslash_doubled');
    const isSound = has(earlier, 'backslash_doubled') || lacks(earlier, '\\') || /\\\\\\|^\\+$/.test(written);
    if (isSound && character === "'") return facts('single_escaped');
    return isSound && character === '"' ? facts('double_escaped') : facts('attempted');
  }
  return written.includes(character) || text.includes(character) ? NO_DEFENCE : lacking(character);
}

/** A count limits the replacing, unless it is one of the numbers that mean no limit. */
function isLimited(count: Value | undefined, isPattern: boolean): boolean {
  const number = constantOf(count);
  if (typeof number === 'number') return number > 0 || (number === 0 && !isPattern);
  // Python's `re.sub` takes a flag in this position for a count. C# has its options there.
  return count !== undefined && !objectsOf(count).some(({ path }) => /Options|Comparison/.test(path ?? ''));
}

function replacing(isPattern: boolean, always: boolean): Implementation {
  return (machine, receiver, args, call) => {
    const isPatternObject = objectsOf(receiver).some(({ symbol }) => symbol?.name === 'pattern');
    const isCompiled = isPattern && (isPatternObject || patternOf(receiver) !== undefined);
    const [text, sought, instead, count] = isCompiled ? [args[0], receiver, ...args.slice(1)] : [receiver, ...args];
    if (!text || !sought || !instead || objectsOf(text).some(({ form }) => form === 'list')) return undefined;
    const everywhere = always
      ? !isLimited(count ?? call.named.get('count'), isPattern)
      : textOf(flagsOf(sought))?.includes('g') === true;
    return replaced(machine, { text, sought, instead, isPattern, everywhere }, call);
  };
}

export const REPLACING_OPERATIONS = {
  replace: replacing(false, true),
  replace_first: replacing(false, false),
  replace_pattern: replacing(true, true),
} satisfies Record<string, Implementation>;
