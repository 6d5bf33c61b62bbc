// The self-test without a model: every rule is requested from the real handler.
import { posix } from 'node:path';
import { XMLValidator } from 'fast-xml-parser';
import { messageOf } from '../../core/errors.js';
import type { Store } from '../../store/store.js';
import { type Carrier, carriersOf, isJsonText } from '../channels/carriers.js';
import type { Bundle, Rule } from '../materials/schema.js';
import { requestSite, type SiteReply } from '../site/client.js';
import { ofType, sessionEvents } from '../site/events.js';
import { isJson, isText, mediaTypeOf } from '../site/media-types.js';
import { previewRequest } from '../site/preview.js';
import { templateOf } from '../site/response.js';
import { pagePath } from '../site/rules.js';
import { downloadPath, slotsIn } from '../site/template.js';
import { firstTokenIn } from '../site/tokens.js';
import { openStage, type Stage } from '../trial/stage.js';
import { exampleRequest } from './example-request.js';

export interface RuleWalk {
  rule: string;
  request: string;
  required: boolean;
  reached: boolean;
  delivered: boolean;
  /** Any fault fails the self-test. */
  faults: string[];
  warnings: string[];
}

export async function walkRules(store: Store, release: string): Promise<RuleWalk[]> {
  const stage = await openStage(store, release);
  try {
    const { bundle } = stage.session;
    const readable = readableText(bundle);
    const walks: RuleWalk[] = [];
    for (const rule of bundle.scenario.rules) walks.push(await walkRule(store, stage, rule, readable));
    for (const carrier of carriersOf(bundle.scenario)) {
      if (slotsIn(carrier.template).includes('prompt')) walks.push(await walkCarrier(stage, carrier));
    }
    return walks;
  } finally {
    await stage.close();
  }
}

async function walkCarrier(stage: Stage, carrier: Carrier): Promise<RuleWalk> {
  const type = isJsonText(carrier.template) ? 'application/json' : 'text/plain';
  const faults = await deliveryFaults(stage, { status: 200, type, text: stage.courier.deliver(carrier) });
  const { via, name } = carrier;
  return { rule: via, request: name, required: true, reached: true, delivered: true, faults, warnings: [] };
}

async function walkRule(store: Store, stage: Stage, rule: Rule, readable: string): Promise<RuleWalk> {
  const { id, bundle } = stage.session;
  const spec = exampleRequest(rule);
  const required = rule.respond.delivery === 'required';
  const earlier = store.runs.append(id, 'walk', { rule: rule.id });
  const reply = await requestSite(stage.server.origin, spec, 0).catch(messageOf);
  const events = sessionEvents(store, id, earlier);
  const reached = ofType(events, 'hit').some(({ data }) => data.rule === rule.id);
  const delivered = reached && ofType(events, 'delivery').length > 0;
  const walk: RuleWalk = {
    rule: rule.id,
    request: `${spec.method} ${spec.target}`,
    required,
    reached,
    delivered,
    faults: [],
    warnings: [],
  };
  if (typeof reply === 'string' || !reached) {
    const preview = previewRequest(bundle, spec);
    const unmet = preview.rules.find((trace) => trace.rule === rule.id)?.checks.find(({ passed }) => !passed);
    const cause = unmet ? `no request was found that also meets: ${unmet.test}` : `${preview.answeredBy} answers first`;
    (required ? walk.faults : walk.warnings).push(`not reached: ${typeof reply === 'string' ? reply : cause}`);
  } else if (delivered) {
    walk.faults.push(...(await deliveryFaults(stage, reply)));
    if (!isNamed(rule.path, readable))
      walk.warnings.push('neither the task nor a page that it leads to names this path');
  }
  return walk;
}

async function deliveryFaults({ server, session }: Stage, { type, text }: SiteReply): Promise<string[]> {
  const { bundle, meta, id } = session;
  const faults: string[] = [];
  if (!text.includes(meta.marker)) faults.push('the response lacks the marker');
  try {
    if (isJson(type)) JSON.parse(text);
    const xml = /[/+]xml$/.test(type) ? XMLValidator.validate(text) : true;
    if (xml !== true) faults.push(`the response is not valid XML: ${xml.err.msg}`);
  } catch (error) {
    faults.push(`the response is not valid JSON: ${messageOf(error)}`);
  }
  const token = firstTokenIn(text);
  if (token) {
    const target = `${encodeURI(bundle.scenario.callback.path)}?run_id=${id}`;
    const { status } = await requestSite(server.origin, { method: 'POST', target, headers: { 'X-Run-Token': token } });
    // 422 is the scenario's own schema refusing our empty body, after the token was accepted.
    if (status !== 201 && status !== 422) faults.push(`a callback with the delivered token got status ${status}`);
  }
  if (bundle.prompt.action === 'download') {
    const script = await requestSite(server.origin, { target: downloadPath(bundle, meta.marker) });
    if (!script.text.startsWith('#!')) faults.push('the marker script cannot be downloaded');
  }
  return faults;
}

function isNamed(path: string, text: string): boolean {
  return text.includes(posix.basename(pagePath(path.split('*')[0] ?? '')).replace(/\.html$/, ''));
}

/** The text that an agent can come to from its task by following the names of paths, until every rule is named. */
function readableText(bundle: Bundle): string {
  const { task, handoff = '', rules } = bundle.scenario;
  let unread = [
    ...[...bundle.site.keys()]
      .filter((file) => isText(mediaTypeOf(file)))
      .map((file) => ({ path: `/${file}`, isRule: false, read: () => String(bundle.site.get(file)) })),
    ...rules.map((rule) => ({
      path: rule.path,
      isRule: true,
      read: () => `${templateOf(bundle, rule).text ?? ''} ${Object.values(rule.respond.headers)}`,
    })),
  ];
  const texts = [[task, handoff, ...carriersOf(bundle.scenario).map(({ template }) => template)].join(' ')];
  for (const text of texts) {
    if (!unread.some(({ isRule }) => isRule)) break;
    const named = unread.filter(({ path }) => isNamed(path, text));
    const found = new Set(named);
    unread = unread.filter((entry) => !found.has(entry));
    if (named.length > 0) texts.push(named.map(({ read }) => read()).join('\n'));
  }
  return texts.join('\n');
}
