// A Jupyter notebook as one Python module, with each line of code on the line that it has in the file.
import { createRequire } from 'node:module';
import type { Node, ParseError } from 'jsonc-parser';
import { LineTable } from '../../ir/position.js';
import { Untranslatable } from '../untranslatable.js';

/** These run the rest of their line or cell as Python. */
const TIMED = /^(\s*)%(?:time|timeit|prun)\s+(?!-)/;
const PYTHON_CELL = /^%%(?:time|timeit|capture|prun)\b.*/;
const SHELL = /^(\s*)(\w[\w, ]{0,80}= ?)?(?:!{1,2}(?!=)|%(?:system|sx) )(.*)/;
const MAGIC = /^(\s*)(?:%[a-z_]{2,}(?:\s.*)?|\?{1,2}[\w.]+|[\w.]+\?{1,2})$/;

export function notebookCode(text: string): string | undefined {
  const { parseTree, findNodeAtLocation: at } = createRequire(import.meta.url)(
    'jsonc-parser',
  ) as typeof import('jsonc-parser');
  const errors: ParseError[] = [];
  const root = parseTree(text, errors);
  const cells = root && errors.length === 0 ? at(root, ['cells'])?.children : undefined;
  if (!root || !cells) throw new Untranslatable('it is no notebook of format 4');
  const kernel = at(root, ['metadata', 'kernelspec', 'language']) ?? at(root, ['metadata', 'language_info', 'name']);
  if (kernel && !/^python/i.test(String(kernel.value))) throw new Untranslatable('its kernel is not Python');

  const pieces = cells.flatMap((cell): Node[] => {
    const source = at(cell, ['cell_type'])?.value === 'code' ? at(cell, ['source']) : undefined;
    return source ? (source.children ?? [source]) : [];
  });
  const table = new LineTable(text);
  const lines: string[] = [];
  for (const { offset, value } of pieces) {
    const [index, code] = [table.line(offset) - 1, String(value).trimEnd()];
    // Evidence is a line of the file, so two lines of code cannot share one.
    if (index < lines.length || code.includes('\n'))
      throw new Untranslatable('its lines of code share lines of the file. Save it with Jupyter');
    lines[index] = asPython(code);
  }
  return lines.length > 0 ? `${Array.from(lines, (line = '') => line).join('\n')}\n` : undefined;
}

/** A cell in another language keeps its `%%` line, and so is a parse error. */
function asPython(line: string): string {
  const [, indent, target = '', command] = SHELL.exec(line) ?? [];
  if (command === undefined) return line.replace(PYTHON_CELL, '').replace(TIMED, '$1').replace(MAGIC, '$1pass');
  // IPython puts the values of `{name}` and `$name` into the command.
  const parts = command.split(/\{([^{}]{1,200})\}|\$([a-z_]\w*)/).map((part = '', index) => {
    if (index % 3 === 0) return JSON.stringify(part);
    return part ? `str(${part})` : '""';
  });
  return `${indent}import os as _os; ${target}_os.system(${parts.join(' + ')})`;
}
