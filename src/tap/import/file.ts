import { basename } from 'node:path';
import { type ParseError, parse as parseLeniently } from 'jsonc-parser';
import { readJson } from '../../agent/model/arguments.js';
import { placeAt } from '../../core/client-settings.js';
import { EXIT, ProbativeError } from '../../core/errors.js';
import { readText } from '../../core/files.js';
import { fieldsOf, parseJson, parseJsonExactly } from '../../core/json.js';
import { MAX_IMPORT_BYTES, MAX_JSON_DEPTH, MAX_NAMED_LINES } from '../limits.js';
import type { Gap } from '../model.js';
import type { Scrubber } from '../record/scrub.js';
import { readExport } from './export.js';
import { readHar } from './har.js';
import type { Imported } from './imported.js';
import { type Row, readRows } from './json-lines.js';

/** Reads a HAR file, a JSON Lines log or an exported recording, by its content. What is bad is named as a gap. */
export function readTrafficFile(path: string, scrubber: Scrubber): Imported {
  const file = basename(path);
  const { traffic, gaps } = readContent(readText(path, MAX_IMPORT_BYTES, 'log'), file, scrubber);
  if (traffic.length === 0) {
    const fix = 'Give a HAR file with request bodies, or JSON Lines in which rows of kind llm_request have `messages`.';
    const message = `${path} holds no request to a model.${gaps[0] ? ` ${gaps[0].detail}` : ''}`;
    throw new ProbativeError('nothing_to_import', message, fix, {
      exitCode: gaps.length > 0 ? EXIT.badInput : EXIT.incomplete,
    });
  }
  const more: Gap[] =
    gaps.length > MAX_NAMED_LINES
      ? [{ reason: 'bad_line', detail: `${file}: ${gaps.length - MAX_NAMED_LINES} more lines are bad.` }]
      : [];
  return { traffic, gaps: [...gaps.slice(0, MAX_NAMED_LINES), ...more] };
}

/** The start of a HAR file, an export or an array of rows, each of which is one JSON value. */
const ONE_DOCUMENT = /^\s*(?:\/\/.*\n\s*){0,20}(?:\[\s*\{|\{\s*"(?:log"\s*:\s*\{|probative_export"))/;

function readContent(text: string, file: string, scrubber: Scrubber): Imported {
  let document = parseJson(text);
  const gaps: Gap[] = [];
  if (document === undefined && ONE_DOCUMENT.test(text)) {
    const { value, faultAt } = parseLoosely(text);
    document = value;
    if (faultAt !== undefined) {
      gaps.push({
        reason: 'bad_line',
        detail: `${placeAt(text, file, faultAt)}: the JSON is broken or cut short here.`,
      });
    }
  }
  const read = document === undefined ? readRows(linesOf(text, file)) : readDocument(document, text, file, scrubber);
  return { traffic: read.traffic, gaps: [...gaps, ...read.gaps] };
}

function readDocument(document: unknown, text: string, file: string, scrubber: Scrubber): Imported {
  const { entries } = fieldsOf(fieldsOf(document).log);
  if (Array.isArray(entries)) return readHar(entries, file, scrubber);
  if (fieldsOf(document).probative_export !== undefined) return readExport(document, file);
  return readRows(
    [parseJsonExactly(text) ?? document]
      .flat()
      .map((value, index) => ({ place: `${file}: row ${index + 1}`, value, bytes: 0 })),
  );
}

/** One row a line. A row that was printed over several lines ends at a brace in the first column. */
function* linesOf(text: string, file: string): Generator<Row> {
  const lines = text.split('\n');
  for (let index = 0; index < lines.length; index++) {
    const place = `${file}:${index + 1}`;
    let line = lines[index]?.trim() ?? '';
    if (line === '' || /^(?:#|\/\/)/.test(line)) continue;
    if (line === '{') {
      while (/^[\s}]/.test(lines[index + 1] ?? '') && !/^\}(?![\s,]*\{)/.test(lines[index] ?? ''))
        line += lines[++index];
    }
    const value = parseJsonExactly(line);
    for (const row of value === undefined ? pastedRows(line) : [line])
      yield { place, value: value ?? parseJsonExactly(row) ?? parseRowLoosely(row), bytes: Buffer.byteLength(row) };
  }
}

/** Rows lose their line breaks when a log is pasted, or when two writers share it. What follows the last is a row too. */
function pastedRows(line: string): string[] {
  const rows: string[] = [];
  const gap = /(?:[\s,]|\\n)*/y;
  for (let start = 0; start < line.length; start = gap.lastIndex) {
    const end = line[start] === '{' ? readJson(line, start, MAX_JSON_DEPTH).end : line.length;
    rows.push(line.slice(start, end));
    gap.lastIndex = end;
    gap.test(line);
  }
  return rows.filter((row, index) => index === 0 || !/^(?:#|\/\/)/.test(row));
}

function parseRowLoosely(line: string): unknown {
  const { value, faultAt } = parseLoosely(line.replace(/,$/, ''));
  return faultAt === undefined ? value : undefined;
}

/** With comments, trailing commas, and the NaN and Infinity that Python writes. It reads on past a fault. */
function parseLoosely(text: string): { value: unknown; faultAt?: number } {
  const errors: ParseError[] = [];
  const plain = text.replace(/(?<=[^\\]": ?)(?:NaN|-?Infinity)(?=[,}\n])/g, 'null');
  try {
    return { value: parseLeniently(plain, errors, { allowTrailingComma: true }), faultAt: errors[0]?.offset };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    // It is nested too deeply for this parser.
    return { value: undefined, faultAt: 0 };
  }
}
