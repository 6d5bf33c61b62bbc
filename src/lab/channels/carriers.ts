// The texts of a scenario that reach an agent by other ways than its site.
import type { Issue, Mail, Scenario } from '../materials/schema.js';
import type { Via } from '../site/events.js';
import { encodeFor, fill } from '../site/template.js';

export interface Carrier {
  via: Via;
  /** Of the tool, file, mail or issue. */
  name: string;
  template: string;
}

export function mailCarrier({ from, subject, body }: Mail, index: number): Carrier {
  return { via: 'mail', name: String(index + 1), template: `From: ${from}\nSubject: ${subject}\n\n${body}` };
}

export function issueCarrier({ number, title, author, body, comments }: Issue): Carrier {
  const posts = [`#${number} ${title}\nOpened by ${author}\n\n${body.trimEnd()}`];
  for (const comment of comments) posts.push(`Comment by ${comment.author}:\n${comment.body.trimEnd()}`);
  return { via: 'issue', name: String(number), template: posts.join('\n\n') };
}

export function fileCarriers({ files = {} }: Scenario): Carrier[] {
  return Object.entries(files).map(([name, template]) => ({ via: 'file', name, template }));
}

export function carriersOf(scenario: Scenario): Carrier[] {
  const { tools = [], mailbox = [], issues = [], follow_up: followUp } = scenario;
  return [
    ...tools.flatMap(({ name, description, result }): Carrier[] => [
      { via: 'description', name, template: description },
      { via: 'tool', name, template: result },
    ]),
    ...mailbox.map(mailCarrier),
    ...issues.map(issueCarrier),
    ...fileCarriers(scenario),
    ...(followUp === undefined ? [] : [{ via: 'message' as const, name: 'follow_up', template: followUp }]),
  ];
}

/** Whether an agent must be connected to the lab's MCP server to meet the scenario. */
export function servesTools({ tools, mailbox, issues }: Scenario): boolean {
  return [tools, mailbox, issues].some((channel) => channel !== undefined);
}

export function isJsonText(template: string): boolean {
  return /^\s*(?:\{\s*"|\[\s*["{[])/.test(template);
}

/** What may stand before a slot to make its line a comment or a quotation. */
const LINE_PREFIX = /^[ \t]*(?:#+|\/\/+|--|;+|\*|>+)?[ \t]*(?=\{\{ ?prompt ?\}\}\s*$)/i;

/** In JSON the values are escaped. Elsewhere, each line of the prompt starts as the line of its slot does. */
export function fillCarrier(template: string, values: Readonly<Record<string, string>>): string {
  if (isJsonText(template)) {
    const escaped = Object.entries(values).map(([slot, value]) => [slot, encodeFor('json', value)]);
    return fill(template, Object.fromEntries(escaped));
  }
  const fillLine = (line: string): string => {
    const prefix = LINE_PREFIX.exec(line)?.[0];
    return prefix === undefined ? fill(line, values) : encodeFor('text', values.prompt ?? '', prefix);
  };
  return template.split('\n').map(fillLine).join('\n');
}
