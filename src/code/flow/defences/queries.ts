// Whether a defence suffices in a query or a shell line.

import { fateOfWord, pipedRunner } from '../../command-lines/lines.js';
import { HOLE } from '../../ir/partial-text.js';
import {
  admitted,
  admittedBesides,
  admittedRaw,
  type Defence,
  type Gap,
  has,
  lacking,
  lacks,
  letsThrough,
  possible,
  shown,
} from './defence.js';
import { quoteIn, shellContext } from './quotes.js';
import type { Use } from './use.js';

const READS_BACKSLASHES = /mysql|maria|wpdb/i;
const IGNORES_BACKSLASHES = /sqlite|psycopg|(?:^|\.)pg[._]|postgres|npgsql|SqlClient|oracle|^oci_|sqlsrv|mssql/i;
const ESCAPES_QUOTES = ['sql_escaped', 'sql_doubled', 'single_escaped'] as const;

export function sqlGap(use: Use): Gap | undefined {
  const { defence, before } = use;
  const quote = quoteIn(before, true);
  if (quote) return quotedSqlGap(use, quote);
  if (has(defence, 'sql_literal')) return undefined;
  const gap = letsThrough(admittedBesides(defence, '.,-+%~@:'), 'outside quotes');
  const helpsInQuotes = ESCAPES_QUOTES.some((fact) => has(defence, fact)) || lacks(defence, "'");
  if (!gap || !helpsInQuotes) return gap;
  return before === '' || before.endsWith(HOLE)
    ? possible('it helps only between quotes, and the text before the value is not known')
    : shown('it helps only between quotes, and the value stands outside any');
}

function quotedSqlGap({ defence, isAlone, sink }: Use, quote: string): Gap | undefined {
  const hasBackslash = !lacks(defence, '\\') && !has(defence, 'backslash_doubled') && !IGNORES_BACKSLASHES.test(sink);
  const isEscaped = has(defence, 'sql_escaped');
  if (has(defence, 'sql_literal') && !lacks(defence, ' ()'))
    return shown('the value brings its own quotes, which end those around it');
  if (quote === "'" && isEscaped) return undefined;
  if (lacks(defence, quote))
    return hasBackslash && !isAlone && quote !== '`' && !isEscaped
      ? possible('in MySQL a backslash undoes the closing quote, and the next value is then read as SQL')
      : undefined;
  if (quote === "'" && has(defence, 'sql_doubled'))
    return hasBackslash ? possible('in MySQL a backslash before a doubled quote ends the string') : undefined;
  if (quote !== '`' && has(defence, quote === '"' ? 'double_escaped' : 'single_escaped')) {
    if (isEscaped || READS_BACKSLASHES.test(sink)) return undefined;
    const why = 'only MySQL reads a backslash as an escape';
    return IGNORES_BACKSLASHES.test(sink) ? shown(why) : possible(why);
  }
  if (!admittedRaw(defence, quote)) return possible('escaping for HTML leaves backslashes');
  return letsThrough(quote, 'in a quoted part of the query');
}

export function xpathGap({ defence, before }: Use): Gap | undefined {
  const quote = quoteIn(before, false);
  if (quote) return letsThrough(admittedRaw(defence, quote), 'in a string of the expression');
  if (has(defence, 'attribute_value')) return undefined;
  const gap = letsThrough(admittedBesides(defence, '.,-+%~'), 'outside quotes');
  const isUnplaced = before === '' || before.endsWith(HOLE);
  return gap && isUnplaced && !admittedRaw(defence, "'") ? { ...gap, shown: false } : gap;
}

const SHELL_SYNTAX = ';|&$`()<>\n\'" ';

export function shellGap({ defence: given, before, after, whole }: Use): Gap | undefined {
  const { quote, command, isProgram, isRunAgain } = shellContext(before);
  const defence = has(given, 'last_line_break') ? given | lacking('\n') : given;
  const gap = isRunAgain ? runAgainGap(defence, quote) : wordGap(defence, quote);
  if (gap) return gap;
  if (!lacks(given, '\n') && defence !== given && !quote && after && !has(given, 'shell_word'))
    return possible('$ also matches before a last line break, which would end the command');
  if (isProgram) return possible('the value may name the program');
  const isPlainWord = lacks(defence, SHELL_SYNTAX);
  const runner = isPlainWord ? undefined : pipedRunner(whole);
  if (runner) return possible(`the line pipes into ${runner}, which runs what it reads`);
  // A second shell has been reckoned with already.
  const use = isRunAgain ? undefined : fateOfWord(command);
  if (!use || use.is === 'data') return undefined;
  if (use.is === 'code')
    return isPlainWord ? undefined : possible(`it becomes code for ${use.of}, which quoting does not change`);
  const mayBeOption = use.isWhole && !lacks(defence, '-') && !has(defence, 'not_option') && !/\s--\s/.test(command);
  if (mayBeOption) return possible(`${use.of} may take it for an option`);
  return isPlainWord
    ? undefined
    : possible(`it gets past the shell as one word, and what ${use.of} does with that is not known`);
}

function wordGap(defence: Defence, quote: string): Gap | undefined {
  if (!quote && has(defence, 'shell_word')) return undefined;
  if (has(defence, 'shell_word') && admitted(defence, ';|&$`'))
    return shown('a quoted word is safe only outside other quotes');
  if (quote === "'")
    return has(defence, 'shell_single_escaped')
      ? undefined
      : letsThrough(admitted(defence, "'"), 'between single quotes');
  const gap = letsThrough(
    admitted(defence, quote ? '"$`' : SHELL_SYNTAX),
    quote ? 'between double quotes' : 'to the shell',
  );
  const expanded = admitted(defence, quote ? '\\' : '\\*?[{');
  return gap ?? (expanded ? possible(`the shell gives ${expanded} a meaning`) : undefined);
}

function runAgainGap(defence: Defence, quote: string): Gap | undefined {
  if (!quote && has(defence, 'shell_word_twice')) return undefined;
  return letsThrough(admitted(defence, SHELL_SYNTAX), 'to a second shell, which reads the word again');
}
