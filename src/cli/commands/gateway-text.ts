import type { Inspection } from '../../app/gateway-inspect.js';
import { columns } from '../../core/columns.js';
import { escapeLine } from '../../core/escape.js';
import { grouped } from '../../core/numbers.js';
import type { DefinitionChange } from '../../tools/changes.js';

const ROWS_SHOWN = 15;

type Cell = string | number;

/** With `profile`, also every tool that it lists. */
export function inspectionText(inspection: Inspection, profile?: string): string {
  const {
    profiles,
    servers,
    tools,
    withheld,
    search,
    look_alikes: lookAlikes,
    changes,
    unmatched_rules: unmatched,
  } = inspection;
  const listed = new Set(profiles.find(({ name }) => name === profile)?.tools);
  const costliest = tools.toSorted((left, right) => right.tokens - left.tokens);
  const shown = profile ? costliest.filter(({ name }) => listed.has(name)) : costliest.slice(0, 5);
  const sections = [
    table(
      ['Profile', 'Tools', 'Bytes', 'Tokens'],
      profiles.map((each) => [each.name, each.tools.length, each.bytes, each.tokens]),
    ),
    table(
      ['Server', 'Tools', 'Tokens', 'State'],
      servers.map((each) => [
        each.name,
        each.tools,
        each.tokens,
        each.reason ? `${each.state}: ${each.reason}` : each.state,
      ]),
    ),
    table(
      [profile ? `Listed in ${profile}, beside the eight` : 'Costliest tools', 'Tokens'],
      shown.map((tool) => [tool.name, tool.tokens]),
    ),
    table(
      ['Look-alike tools', '', 'Alike'],
      lookAlikes.map((pair) => [
        ...pair.tools,
        `${Math.round(pair.similarity * 100)}%${pair.sameName ? ', same name' : ''}`,
      ]),
      ROWS_SHOWN,
    ),
    table(
      ['Withheld', 'Why'],
      withheld.map(({ name, reason }) => [name, reason]),
      ROWS_SHOWN,
    ),
    table(
      ['Rules that match no tool'],
      unmatched.map((rule) => [rule]),
    ),
    table(
      ['Always allowed'],
      inspection.allowed.map((name) => [name]),
      ROWS_SHOWN,
    ),
    inspection.suspicious
      .flatMap(({ server, tool, field, sign, excerpt }) => [
        `Suspicious: ${server}: ${tool}, ${field}: ${sign}`,
        `  ${excerpt}`,
      ])
      .map(escapeLine)
      .join('\n'),
    changesText(changes),
    escapeLine(
      search.model
        ? `Search is by words and meaning, with the model ${search.model}.`
        : `Search is by words alone. ${search.offer ?? ''}`.trim(),
    ),
  ];
  return sections.filter((section) => section !== '').join('\n\n');
}

export function changesText(changes: readonly DefinitionChange[]): string {
  const blocks = changes.map(({ server, tool, diff }) =>
    [`${server}: ${tool} changed`, ...diff].map(escapeLine).join('\n'),
  );
  return blocks.join('\n\n');
}

function table(header: string[], rows: Cell[][], limit = rows.length): string {
  if (rows.length === 0) return '';
  const texts = [header, ...rows.slice(0, limit)].map((row) =>
    row.map((cell) => (typeof cell === 'number' ? grouped(cell) : cell)),
  );
  const alignment = rows[0]?.map((cell) => (typeof cell === 'number' ? 'r' : 'l')).join('');
  const lines = columns(texts, { alignment });
  if (rows.length > limit) lines.push(`… and ${rows.length - limit} more, which --format json lists`);
  return lines.join('\n');
}
