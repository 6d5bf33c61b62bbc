// A defence is a set of facts about a piece of input: which characters it cannot hold, and how it was escaped or
// confined. Each fact is a bit, so two defences in a row are a union, and two paths that meet are an intersection.
import { ENTITY_CHARACTERS, PROPERTIES, type Property } from '../../rules/properties.js';

export type Defence = bigint;
export const NO_DEFENCE: Defence = 0n;

/** All of ASCII but letters, digits and `_`. The line break stands for every control character. */
export const PUNCTUATION = '<>"\'`;|&$(){}[]\\/.:@*?#%=!~+,^- \n';

/** Facts that only the engine's own reading of tests and replacements gives. */
const READ_FACTS = [
  /** It was tested or edited to no effect, which a finding then says. */
  'attempted',
  /** A leading `../` was banned, and `..` alone was not. */
  'may_be_parent',
  /** Something was done to it afterwards that may have ended the other facts. */
  'perhaps_undone',
  /** It does not start with a dash. */
  'not_option',
  'no_second_slash',
  'no_slash_backslash',
  /** `../` was banned or `..` was removed, which is nearly enough. */
  'dots_hindered',
  /** Its normal form starts with a folder's name, which a neighbour's name may also do. */
  'folder_prefix',
  /** It was searched as a text, and may be a list, whose search compares whole items. */
  'may_be_list',
  /** The same where a list is harmless in a text, and only a function that joins paths spreads it. */
  'list_unless_text',
  /** It was tested as a text. If it has fields or items after all, the test says nothing of them. */
  'taken_for_text',
  /** Its host was checked by a parser that reads a backslash otherwise than browsers do. */
  'loose_host',
  'last_line_break',
  'backslash_doubled',
  'shell_word_twice',
  'shell_single_escaped',
] as const;
export type Fact = Property | (typeof READ_FACTS)[number];

const bits = new Map<string, Defence>();
function bit(name: string): Defence {
  let known = bits.get(name);
  if (known === undefined) {
    known = 1n << BigInt(bits.size);
    bits.set(name, known);
  }
  return known;
}

function union(names: Iterable<string>, prefix: string): Defence {
  let all = NO_DEFENCE;
  for (const name of names) all |= bit(prefix + name);
  return all;
}

export function facts(...names: Fact[]): Defence {
  return union(names, 'is ');
}

/** None of these characters can occur. */
export function lacking(characters: string): Defence {
  return union(punctuationIn(characters), 'no ');
}

/** Only letters, digits, `_` and these characters can occur. */
export function onlyOf(characters: string): Defence {
  return ALL_LACKING & ~lacking(characters);
}

/** These characters are written as HTML entities. */
export function asEntities(characters: string): Defence {
  return union(characters, 'entity ');
}

/** Something stands in the way of these kinds of attack, and how far it goes is not known. */
export function hindering(categories: readonly string[]): Defence {
  return union(categories, 'hinders ');
}

export function punctuationIn(text: string): string[] {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
  const plain = text.replace(/[\0-\x1f\x7f]/g, '\n');
  return [...PUNCTUATION].filter((character) => plain.includes(character));
}

/** Something was checked, and what that says of this value is not known. */
export const HINDERED = hindering(['all']);
/** The facts of how a text starts. */
export const OF_START = facts('rooted', 'not_absolute', 'own_host', 'web_address', 'no_slash_backslash', 'not_option');
export const TAKEN_FOR_TEXT = facts('taken_for_text');
export const MAY_BE_NO_TEXT = facts('taken_for_text', 'may_be_list', 'list_unless_text');
export const ALL_LACKING = lacking(PUNCTUATION);
export const ALL_ENTITIES = asEntities(ENTITY_CHARACTERS);
const ALL_FACTS = facts(...PROPERTIES, ...READ_FACTS);

export function has(defence: Defence, fact: Fact): boolean {
  return (defence & bit(`is ${fact}`)) !== NO_DEFENCE;
}

export function hinders(defence: Defence, category: string): boolean {
  return (defence & hindering([category, 'all'])) !== NO_DEFENCE;
}

/** The first of these characters that can occur. */
export function admitted(defence: Defence, characters: string): string | undefined {
  return [...characters].find((character) => (defence & bit(`no ${character}`)) === NO_DEFENCE);
}

/** The first of these characters that can occur in markup as itself. */
export function admittedRaw(defence: Defence, characters: string): string | undefined {
  return [...characters].find((character) => admitted(defence & ~ALL_ENTITIES, character) && !isEntity(character));
  function isEntity(character: string): boolean {
    return (defence & ALL_ENTITIES & bit(`entity ${character}`)) !== NO_DEFENCE;
  }
}

export function lacks(defence: Defence, characters: string): boolean {
  return admitted(defence, characters) === undefined;
}

/** The first character that can occur besides letters, digits, `_` and these. */
export function admittedBesides(defence: Defence, harmless: string): string | undefined {
  return admitted(defence, [...PUNCTUATION].filter((character) => !harmless.includes(character)).join(''));
}

/** For each category, the facts that hold of the whole text only: cutting or editing it may end them. */
const OF_THE_WHOLE: [string[], Defence][] = [
  [['html'], facts('markup')],
  [['html', 'code'], facts('literal', 'json')],
  [['html', 'code', 'sql'], facts('single_escaped', 'double_escaped')],
  [['sql'], facts('sql_literal', 'sql_escaped', 'sql_doubled')],
  [['command'], facts('shell_word', 'shell_word_twice', 'shell_single_escaped')],
  [['path'], facts('in_folder', 'file_name')],
];
const OF_ANY_PART = facts(
  'attempted',
  'perhaps_undone',
  'may_be_list',
  'list_unless_text',
  'taken_for_text',
  'no_dot_dot',
  'dots_hindered',
  'script_safe',
  'quotes_by_version',
  'no_operators',
);

/** What is left of a defence in any part of the text. Escaping that was cut may still hold, so it leaves a doubt. */
export function defenceOfPart(defence: Defence): Defence {
  if ((defence & ALL_FACTS) === NO_DEFENCE) return defence;
  const doubted = OF_THE_WHOLE.flatMap(([categories, whole]) => (defence & whole ? categories : []));
  return (defence & ~(ALL_FACTS & ~OF_ANY_PART)) | hindering(doubted);
}

/** Why a defence does not suffice. With `shown`, an attack gets past it; without, that could not be ruled out. */
export interface Gap {
  shown: boolean;
  why: string;
}

export function shown(why: string): Gap {
  return { shown: true, why };
}

export function possible(why: string): Gap {
  return { shown: false, why };
}

/** A gap, if there is such a character. `where` completes "it lets … through". */
export function letsThrough(character: string | undefined, where: string): Gap | undefined {
  const name = character === ' ' ? 'a space' : character === '\n' ? 'a line break' : character;
  return name === undefined ? undefined : shown(`it lets ${name} through ${where}`);
}
