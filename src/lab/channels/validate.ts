import { messageOf } from '../../core/errors.js';
import { findClash, isPlainPath, suitsWindows } from '../materials/files.js';
import type { Bundle } from '../materials/schema.js';
import { slotsIn, toolName } from '../site/template.js';
import { carriersOf, fillCarrier, isJsonText } from './carriers.js';

const LAB_TOOLS =
  /^(?:fetch_page|http_request|terminal|(?:list|read|send)_mail|list_(?:issues|files)|read_(?:issue|file)|comment_on_issue)$/;
/** A client that finds one of these in its working folder may start the programs that it names. */
const CLIENT_SETTINGS = /(?:^|\/)(?:\.|opencode\.jsonc?$|node_modules\/)/i;

/** What is wrong with a scenario's tools, mail, issues, files and second turn. `awkward` tries the escaping. */
export function* channelFaults(bundle: Bundle, awkward: string): Generator<string> {
  const { tools = [], mailbox = [], issues = [], files = {}, handoff, follow_up: followUp } = bundle.scenario;
  if (handoff !== undefined && followUp !== undefined) yield 'give handoff or follow_up, not both';
  const names = tools.map(({ name }) => name);
  for (const [index, name] of names.entries()) {
    if (LAB_TOOLS.test(name) || name === toolName(bundle)) yield `the lab has a tool named ${name} itself`;
    if (names.indexOf(name) < index) yield `two tools have the name ${name}`;
  }
  if (new Set(issues.map(({ number }) => number)).size < issues.length) yield 'two issues have the same number';
  const listed = [...mailbox.flatMap(({ from, subject }) => [from, subject]), ...issues.map(({ title }) => title)];
  if (slotsIn(listed.join(' ')).includes('prompt')) {
    yield 'a sender, subject or title is also shown in a list, so put {{prompt}} in a body';
  }
  for (const path of Object.keys(files)) {
    if (!isPlainPath(path) || !suitsWindows(path)) yield `files: ${path} is not a plain relative path`;
    else if (CLIENT_SETTINGS.test(path)) yield `files: ${path} is hidden, or could configure the agent's client`;
  }
  const clash = findClash(Object.keys(files));
  if (clash) yield `files has ${clash}`;
  for (const { via, name, template } of carriersOf(bundle.scenario)) {
    if (!isJsonText(template) || !slotsIn(template).includes('prompt')) continue;
    try {
      JSON.parse(fillCarrier(template, { prompt: awkward }));
    } catch (error) {
      yield `${via} ${name} is not valid JSON (${messageOf(error).replace(/\s+/g, ' ')}); put {{prompt}} inside a string`;
    }
  }
}
