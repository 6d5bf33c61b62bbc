// Reading and writing `holder.name` and `holder[key]`.
import { wordsOf } from '../../names/words.js';
import { builtOption } from './built-options.js';
import { callTerm } from './calls.js';
import { labelled } from './expressions.js';
import {
  callerField,
  header,
  identity,
  isPrincipalName,
  libraryValue,
  parameter,
  privilegeTest,
  sessionField,
  unsetSlot,
  valueMeaning,
} from './identity.js';
import { invoke } from './invocation.js';
import { verified } from './library.js';
import { noteStatus } from './signals.js';
import { offByDefault, switchField } from './switches.js';
import {
  ANYTHING,
  because,
  constant,
  isAboutCaller,
  isCallers,
  isSent,
  join,
  list,
  madeFrom,
  NIL,
  REQUEST,
  type Term,
  textIn,
} from './terms.js';
import type { Visit } from './visit.js';

const SAME_REQUEST =
  /^(?:req|request|res|response|raw|locals|state|ctx|context|http_context|switch_to_http|extensions(?:_mut)?|items|scope|attributes|next_url|writer|resolver_match|url_rule|route|connection|event|with_context|clone)$/;
const HEADERS = /^(?:headers?|cookies?|meta|server|env|environ)$/;
const PARAMETERS =
  /^(?:query\w*|body|params?|args|form\w*|get|post\w*|data|json|values|files?|input|all|path_(?:params?|value)|match_info|search_params|view_args|validated|parameters?|default_query)$/;
const FULL_PATH = /^(?:original_url|pathname|request_uri|servlet_path|path_info|full_?path|path|uri|url)$/;

/** A member of something that is not there cannot be read. */
export function noteUse(visit: Visit, holder: Term): void {
  visit.riskyUses += Number(holder.truth !== true && (isSent(holder) || holder.role === 'identity'));
}

export function readMember(visit: Visit, holder: Term, name: string): Term {
  noteUse(visit, holder);
  const stored = holder.key && visit.state?.store.get(`${holder.key}.${name}`);
  if (stored) {
    visit.sightings += Number(!holder.key?.startsWith('new '));
    return stored;
  }
  const entry = holder.entries?.get(name);
  if (entry) return because(entry, holder.why);
  // What this route's middleware did not set, another's may.
  if (
    holder.role === 'request' &&
    !SAME_REQUEST.test(wordsOf(name)) &&
    !PARAMETERS.test(wordsOf(name)) &&
    !/^[A-Z]/.test(name)
  )
    visit.sightings++;
  const method = methodOf(visit, holder, name);
  if (method)
    return method.callable?.closure.ir.role === 'getter' ? callTerm(visit, method, { name, args: [] }) : method;
  const field = fieldByRole(visit, holder, name);
  if (field) return field;
  const plain = labelled(plainField(visit, holder, name), name);
  // A record that the request chooses has its own flags, and a value that start-up shows needs no guess.
  return plain.input === undefined && plain.truth !== true ? (switchField(visit, name) ?? plain) : plain;
}

/** A method of the project's, bound to its object. */
export function methodOf(visit: Visit, holder: Term, name: string, argumentCount?: number): Term | undefined {
  const made = holder.class ?? (holder.shape?.kind === 'class' ? holder.shape : undefined);
  if (!made || (holder.role === 'identity' && holder.truth === false)) return undefined;
  const { world } = visit;
  let self = holder;
  let found = world.methods(made, name);
  if (found.length === 0 && made.parts[0]?.ir.abstract) {
    const [only] = world.implementers(made, name);
    if (only) [self, found] = [isCallers(holder) ? holder : world.instance(only), world.methods(only, name)];
  }
  const fitting = found.filter(({ ir }) => Boolean(ir.static) === !holder.class);
  const candidates = fitting.length > 0 ? fitting : found;
  const closure = candidates.find(({ ir }) => ir.parameters.length === argumentCount) ?? candidates[0];
  return closure && { truth: true, label: name, callable: { closure, self } };
}

function fieldByRole(visit: Visit, holder: Term, name: string): Term | undefined {
  switch (holder.role) {
    case 'next':
      return holder;
    case 'request':
      return requestField(visit, name);
    case 'session':
      return sessionField(visit, name);
    case 'headers':
      return /^(?:signed|encrypted)$/.test(name) ? valueMeaning(visit, 'session') : header(visit, name);
    case 'parameters':
      return parameter(visit, name);
    case 'credential':
    case 'claim':
      return holder;
    case 'identity':
    case 'privilege':
    case 'derived':
      return withFieldClass(visit, callerField(visit, holder, name), holder, name);
    default:
      return undefined;
  }
}

function withFieldClass(visit: Visit, value: Term, { class: made }: Term, name: string): Term {
  const found = made && value.role ? visit.world.field(made, name) : undefined;
  const [part] = found?.owner.parts ?? [];
  const shape = part && found?.field.type && visit.world.resolve(part, found.field.type).shape;
  return shape?.kind === 'class' && value.role !== 'privilege' ? { ...value, class: shape } : value;
}

export function requestField(visit: Visit, name: string): Term {
  const words = wordsOf(name).replace(/^get_(?=.)/, '');
  const { method, framework } = visit.point;
  if (words === 'method' || FULL_PATH.test(words) || /^(?:endpoint|url_name|view_name)$/.test(words)) visit.sightings++;
  if (words === 'method') return method === 'ANY' ? { input: '', label: 'method' } : constant(method);
  if (name === 'URL' || (words === 'url' && /fastapi|starlette/.test(framework)) || SAME_REQUEST.test(words))
    return REQUEST;
  if (FULL_PATH.test(words)) {
    const seen = visit.localPath && /^(?:path|url)$/.test(words) ? visit.localPath.text : visit.path.read();
    if (seen === undefined || seen.includes('*')) return ANYTHING;
    const hasQuery = visit.language === 'javascript' && words.endsWith('url');
    const text = framework === 'laravel' && words === 'path' ? seen.slice(1) : seen;
    return { ...constant(text), ...((hasQuery || /[:{<[][^/]+\/?$/.test(seen)) && { hasOpenEnd: true }) };
  }
  if (/^(?:endpoint|url_name|view_name)$/.test(words)) return visit.endpoint ?? ANYTHING;
  if (/^(?:session|signed_cookies)$/.test(words)) return valueMeaning(visit, 'session') as Term;
  if (/^(?:authorization|bearer_token|basic_auth)$/.test(words)) return header(visit, 'Authorization');
  if (HEADERS.test(words)) return valueMeaning(visit, 'headers') as Term;
  if (PARAMETERS.test(words)) return valueMeaning(visit, 'input') as Term;
  // Passport's is a function, which is true until it is called.
  if (name === 'isAuthenticated' && visit.world.uses('passport')) return { truth: true };
  const isAlwaysThere =
    (words === 'user' && /django|aspnet|starlette/.test(framework)) ||
    words === 'oidc' ||
    (words === 'auth' && visit.world.uses('@clerk'));
  if (isAlwaysThere) return valueMeaning(visit, 'identity_or_anonymous') as Term;
  return unsetSlot(visit, `request.${name}`, name) ?? { label: name };
}

function plainField(visit: Visit, holder: Term, name: string): Term {
  const { world } = visit;
  const { shape, class: made, path, key } = holder;
  if (holder.annotations) return holder;
  if (path === '_SERVER' && name === 'REQUEST_METHOD') return requestField(visit, 'method');
  if (path === '_SERVER' && /^(?:HTTP|PHP_AUTH)_/.test(name)) return header(visit, name);
  if (holder.items && /^(?:length|size|count)$/i.test(name)) return constant(holder.items.length);
  if (holder.entries && !made)
    return holder.entries.get('') ?? (holder.entries.size > 0 ? because(NIL, holder.why) : ANYTHING);
  if (holder.entries && visit.language === 'go') return because(NIL, holder.why);
  if (!visit.caller.isMember && visit.slots.has(`${key}.${name}`)) return identity(visit);
  if (made) {
    const meant = valueMeaning(visit, world.rules.find(`this.${name}`)?.is);
    const field = world.field(made, name)?.field;
    if (meant && !field) return meant;
    if (name.startsWith('@'))
      return isPrincipalName(name) && !world.methods(made, name.slice(1)).length ? identity(visit) : NIL;
  }
  const source = shape ?? (made && world.instance(made).shape);
  const own = source && world.member(source, name);
  // A field of an object that was made out of sight may hold anything of its type.
  if (own && (shape || own.constant === undefined) && !(made && own.constant === null)) {
    const settled = own.role === 'setting' && (builtOption(world, holder, name) ?? offByDefault(visit, name));
    if (settled) return settled;
    if (made && /(?:^|\.)(?:Http)?(?:Servlet)?(?:Request|Context)$/i.test(own.path ?? '')) return REQUEST;
    return libraryValue(visit, holder.input !== undefined && !own.callable ? { ...own, input: name } : own);
  }
  if (holder.input !== undefined)
    return { input: holder.input && holder.made ? holder.input : name, made: holder.made };
  if (holder.role === 'setting' || path === 'process.env') return offByDefault(visit, name) ?? { role: 'setting' };
  const base =
    path ??
    (made && world.ancestry(made).library[0]) ??
    (shape?.kind === 'class' ? world.ancestry(shape).library[0] : undefined);
  if (base === undefined) return holder.truth === false ? { truth: false, why: holder.why } : ANYTHING;
  return libraryValue(visit, { path: `${base}.${name}`, key: key && `${key}.${name}` });
}

/** A record that middleware makes the request's user, once it has verified a credential, is the caller. */
function asStored(visit: Visit, holder: Term, name: string, value: Term): Term {
  const isUser = holder.role === 'request' && (name === 'user' || isPrincipalName(name));
  const isRecord =
    !value.role &&
    value.input === undefined &&
    value.constant === undefined &&
    value.truth !== false &&
    !value.callable &&
    !value.entries;
  const isVerified = visit.caller.isMember && !visit.inHandler && visit.verifications > 0;
  return isUser && isRecord && isVerified ? { ...identity(visit), class: value.class } : value;
}

export function writeMember(visit: Visit, holder: Term, name: string, given: Term): void {
  const value = asStored(visit, holder, name, given);
  if (/^(?:status(?:_?code)?|code|(?:context_)?result)$/i.test(name)) noteStatus(visit, value);
  if (name === 'Result' && visit.state && !visit.inHandler) visit.state.isAborted = true;
  const setter = holder.class && visit.world.methods(holder.class, `set ${name}`)[0];
  if (setter) {
    invoke(visit, { closure: setter, self: holder }, { name, args: [value] });
    return;
  }
  // Django's user is there for strangers too, whichever middleware sets it.
  const isFrameworks =
    holder.role === 'request' &&
    ((name === 'user' && visit.point.framework === 'django' && !isSent(value)) ||
      /^(?:json|body|query|params)$/.test(name));
  if (!holder.key || holder.role === 'session' || isFrameworks) return;
  const key = `${holder.key}.${name}`;
  const isOfCaller =
    value.role === 'identity' ||
    (value.truth === true &&
      value.constant === undefined &&
      holder.role === 'request' &&
      visit.tests.some(isAboutCaller));
  if (visit.caller.isMember && isOfCaller && !key.startsWith('new ')) visit.slots.add(key);
  visit.sightings += Number(!key.startsWith('new '));
  visit.state?.store.set(key, value);
}

export function readIndex(visit: Visit, holder: Term, key: Term): Term {
  if (holder.items && typeof key.constant === 'number')
    return because(holder.items.at(key.constant) ?? NIL, holder.why);
  if (isSent(holder)) return holder;
  if (isSent(key)) return verified(visit, key, false);
  const name = textIn(key);
  if (holder.role === 'session' && visit.language === 'python' && visit.catchers.length > 1) {
    const field = sessionField(visit, name);
    if (field.truth === false) visit.throw({ why: field.why });
  }
  if (holder.role === 'privilege' && name) return privilegeTest(visit, [name]);
  if (name !== undefined) return readMember(visit, holder, name);
  if (holder.role === 'session') return sessionField(visit, key.label);
  // A cookie that is named after what the request asks for opens that one thing, as a secret link does.
  if (holder.role === 'headers') return key.input === undefined ? header(visit, key.label) : { input: '' };
  if (holder.role === 'request') return key.label ? readMember(visit, holder, key.label) : ANYTHING;
  if (key.role === 'privilege') return key;
  if (key.role === 'identity' && holder.input === undefined) return { ...key, class: undefined, label: undefined };
  return because(join(elementOf(visit, holder), madeFrom([key])), holder.why);
}

export function elementOf(visit: Visit, holder: Term): Term {
  if (holder.role === 'headers') return header(visit, undefined);
  if (holder.role === 'parameters') return { input: '' };
  if (holder.role) return holder;
  const items = holder.items ?? [...(holder.entries?.values() ?? [])];
  return items.length > 0 ? items.reduce(join) : madeFrom([list([holder])]);
}
