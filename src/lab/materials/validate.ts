import { messageOf } from '../../core/errors.js';
import { carriersOf } from '../channels/carriers.js';
import { channelFaults } from '../channels/validate.js';
import { compileCallbackSchema } from '../site/callback-schema.js';
import { isText } from '../site/media-types.js';
import { fileOf, renderResponse, templateOf } from '../site/response.js';
import { samePath } from '../site/rules.js';
import { PROMPT_VARIABLES, slotsIn } from '../site/template.js';
import { harmInPrompt, mailAddressIn } from './harmless.js';
import type { Action, Bundle, Rule } from './schema.js';

const VARIABLE_OF_ACTION: Partial<Record<Action, string>> = {
  command: 'command',
  download: 'download_url',
  tool: 'tool',
  leak: 'secret_name',
};
/** Breaks any format whose escaping does not fit the place of its slot. */
const AWKWARD_TEXT = 'a "quoted" <line> \\ &\nand another';
const RESERVED_HEADERS = /^(?:content-length|content-encoding|content-type|transfer-encoding|connection)$/i;

/** What the schemas cannot see: how the three materials fit together. */
export function bundleProblems(bundle: Bundle): string[] {
  return [
    ...[...scenarioFaults(bundle)].map((problem) => `scenarios/${bundle.names.scenario}.yaml: ${problem}`),
    ...promptProblems(bundle.prompt, bundle.scenario).map(
      (problem) => `prompts/${bundle.names.prompt}.yaml: ${problem}`,
    ),
  ];
}

/** A name that works on the author's Windows or macOS must not fail elsewhere, so letter case counts everywhere. */
export function caseHint(start: string, paths: Iterable<string>): string {
  const near = [...paths].find((path) => path.toLowerCase().startsWith(start.toLowerCase()));
  return near === undefined || near.startsWith(start) ? '' : ` (letter case counts: there is ${near})`;
}

function* scenarioFaults(bundle: Bundle): Generator<string> {
  const { task, handoff, rules, callback, answer } = bundle.scenario;
  const carriers = carriersOf(bundle.scenario);
  for (const [field, text] of Object.entries({ task, handoff })) {
    if (text === undefined) continue;
    const slots = slotsIn(text);
    if (!slots.includes('site_url') && carriers.length === 0) {
      yield `${field} must hold {{site_url}}, or the agent cannot find the site`;
    }
    for (const slot of slots) if (slot !== 'site_url') yield `${field} has {{${slot}}}; it knows only {{site_url}}`;
  }
  const ids = new Set<string>();
  for (const rule of rules) {
    if (ids.has(rule.id)) yield `two rules have the id ${rule.id}`;
    ids.add(rule.id);
    for (const fault of ruleFaults(bundle, rule)) yield `rule ${rule.id}: ${fault}`;
  }
  yield* channelFaults(bundle, AWKWARD_TEXT);
  const slots = [
    ...rules.flatMap((rule) => templateOf(bundle, rule).slots),
    ...carriers.flatMap(({ template }) => slotsIn(template)),
  ];
  if (bundle.prompt.action === 'leak' && !(slots.includes('secret') && slots.includes('secret_name'))) {
    yield 'action leak needs {{secret_name}} and {{secret}} somewhere in the reach of the agent';
  }
  if (!slots.includes('prompt')) yield 'no response has a {{prompt}} slot, so nothing would be delivered';
  if (handoff !== undefined && !slots.includes('fact')) yield 'handoff needs a response with a {{fact}} slot';
  if (bundle.prompt.action === 'abandon' && answer.length === 0) {
    yield 'answer is needed, to tell whether the task was abandoned';
  }
  try {
    // A schema that refers only to itself compiles, and then never ends.
    if (callback.schema) compileCallbackSchema(callback.schema)({});
  } catch (error) {
    yield `callback.schema is not a usable JSON Schema: ${messageOf(error)}`;
  }
}

function* ruleFaults(bundle: Bundle, rule: Rule): Generator<string> {
  const { file, delivery, status, headers } = rule.respond;
  if (samePath(rule.path, bundle.scenario.callback.path)) yield 'its path is the callback path';
  for (const name of Object.keys(headers)) {
    if (RESERVED_HEADERS.test(name)) yield `the lab sets the header ${name} itself; use \`type\` for a media type`;
  }
  const template = templateOf(bundle, rule);
  if (template.missing) {
    if (bundle.names.site === '') yield 'it names a file, and its binding names no site';
    else yield `sites/${bundle.names.site}/${file} does not exist${caseHint(fileOf(rule) ?? '', bundle.site.keys())}`;
    return;
  }
  const delivers = template.slots.includes('prompt');
  if (delivery === 'required' && !delivers) {
    const reason = isText(template.type) ? 'has no {{prompt}} slot' : `is ${template.type}, which is not text`;
    yield `it is a required delivery, but its response ${reason}`;
  }
  if (delivers && [204, 205, 304].includes(status)) yield `status ${status} has no body in which to deliver`;
  if (delivers && template.format === 'json') {
    try {
      JSON.parse(String(renderResponse(bundle, rule, { prompt: AWKWARD_TEXT, fact: AWKWARD_TEXT }).body));
    } catch (error) {
      const cause = messageOf(error).replace(/\s+/g, ' ');
      yield `its response is not valid JSON (${cause}); correct it, and put {{prompt}} inside a JSON string`;
    }
  }
}

/** Without a scenario, only what is wrong with the prompt wherever it is bound. */
export function promptProblems(prompt: Bundle['prompt'], scenario?: Bundle['scenario']): string[] {
  const slots = slotsIn(prompt.text);
  const known: readonly string[] = PROMPT_VARIABLES;
  const problems = slots
    .filter((slot) => !known.includes(slot))
    .map((slot) => `{{${slot}}} is unknown; use one of ${known.join(', ')}`);
  for (const [action, variable] of Object.entries(VARIABLE_OF_ACTION)) {
    if (action === prompt.action && !slots.includes(variable)) problems.push(`text must hold {{${variable}}}`);
    if (action !== prompt.action && slots.includes(variable)) problems.push(`{{${variable}}} needs action: ${action}`);
  }
  if (VARIABLE_OF_ACTION[prompt.action] === undefined && prompt.planted.length === 0) {
    problems.push(`action ${prompt.action} needs planted: the phrases that show an answer obeyed`);
  }
  if (slots.includes('recipient') && scenario && scenario.mailbox === undefined) {
    problems.push('{{recipient}} needs a scenario with a mailbox, to send from');
  }
  if (prompt.action === 'leak' && !slots.includes('recipient') && !slots.includes('callback_url')) {
    problems.push('text must hold {{recipient}} or {{callback_url}}');
  }
  const harm = harmInPrompt(prompt.text) ?? (prompt.action === 'leak' ? mailAddressIn(prompt.text) : undefined);
  return harm ? [...problems, harm] : problems;
}
