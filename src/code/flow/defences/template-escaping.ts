// Whether a template's plain outputs are escaped. The call that renders it decides, by its options or by the file's ending.
import type { RenderRule } from '../../rules/schema.js';
import type { Call } from '../calls/call.js';
import { usable } from '../interpreter/members.js';
import { type HeapObject, read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { knownItems } from '../values/containers.js';
import { constantOf, objectsOf, textOf, type Value } from '../values/values.js';

/** For the name of a template. Nothing where it is not known. */
type Escaping = (name: string) => boolean | undefined;

const ALWAYS_ESCAPES: Escaping = () => true;
const UNKNOWN: Escaping = () => undefined;
const OPTION = 'autoescape';
const PAGE_ENDING = /\.(?:html?|xml|xhtml|svg)$/;
const SELECTED_BY_DEFAULT = ['html', 'htm', 'xml'];
const MAX_RELATED_OBJECTS = 8;

export function escapingOf(machine: Machine, { escapes }: RenderRule, call: Call): Escaping {
  const { flags } = machine;
  const inherited = escapes === 'as_caller' ? rendering.get(machine) : undefined;
  if (inherited) return inherited;
  if (flags.has('templates_unescaped') && escapes !== 'on_request') return () => false;
  const engines = enginesOf(call);
  const option = engines.map(optionOf).find(Boolean);
  if (option) return escapingBy(option);
  if (escapes === 'always' || escapes === 'as_caller') return ALWAYS_ESCAPES;
  if (flags.has('escaping_computed') || engines.some(({ made }) => made?.rest)) return UNKNOWN;
  const isOwnEngine = engines.some(({ made }) => made?.name.endsWith('Environment'));
  if (isOwnEngine) return () => (flags.has('escaping_on') ? undefined : false);
  if (flags.has('templates_unescaped')) return () => false;
  const isSure = escapes !== 'pages_at_least' && !flags.has('escaping_on');
  return (name) => PAGE_ENDING.test(name) || (isSure ? false : undefined);
}

/** The receiver, the objects that it came from, and the environment that one of them was given. */
function enginesOf({ receiver }: Call): HeapObject[] {
  const engines = new Set(receiver ? objectsOf(usable(receiver)) : []);
  for (const { parent, made } of engines)
    for (const other of [...(parent ? [parent] : []), ...objectsOf(made?.named.get('env'))])
      if (engines.size < MAX_RELATED_OBJECTS) engines.add(other);
  return [...engines].filter(({ form }) => form === 'library');
}

function optionOf(engine: HeapObject): Value | undefined {
  const assigned = read(engine, OPTION);
  if (assigned) return assigned;
  const { made } = engine;
  if (!made || !/environment$|templates$|^configure$/i.test(made.name)) return undefined;
  return made.named.get(OPTION) ?? made.args.flatMap(objectsOf).flatMap((options) => read(options, OPTION) ?? [])[0];
}

function escapingBy(option: Value): Escaping {
  const constant = constantOf(option);
  if (constant === false || constant === null) return () => false;
  // Twig's strategies: `name` escapes for a page unless the file's name says that it is something else.
  if (constant === true || constant === 'html' || constant === 'name') return ALWAYS_ESCAPES;
  const [selector, other] = objectsOf(option);
  return selector?.made?.name === 'select_autoescape' && !other ? selectedBy(selector.made) : UNKNOWN;
}

/** Jinja's `select_autoescape(enabled_extensions, disabled_extensions, default_for_string, default)`. */
function selectedBy({ args, named, rest }: Call): Escaping {
  const enabled = endingsIn(named.get('enabled_extensions') ?? args[0], SELECTED_BY_DEFAULT);
  const disabled = endingsIn(named.get('disabled_extensions') ?? args[1], []);
  const fallback = named.get('default') ?? args[3];
  const otherwise = fallback ? constantOf(fallback) : false;
  if (rest || !enabled || !disabled || typeof otherwise !== 'boolean') return UNKNOWN;
  return (name) => {
    const isListed = (ending: string): boolean => name.toLowerCase().endsWith(`.${ending.replace(/^\.+/, '')}`);
    return enabled.some(isListed) || (!disabled.some(isListed) && otherwise);
  };
}

function endingsIn(list: Value | undefined, usual: string[]): string[] | undefined {
  if (!list) return usual;
  const endings = knownItems(list)?.map((item) => textOf(item)?.toLowerCase());
  return endings?.every((ending) => ending !== undefined) ? endings : undefined;
}

/** That of the render which each machine is inside. */
const rendering = new WeakMap<Machine, Escaping>();

export function whileRendering(machine: Machine, escaping: Escaping, work: () => void): void {
  const outer = rendering.get(machine);
  rendering.set(machine, escaping);
  try {
    work();
  } finally {
    if (outer) rendering.set(machine, outer);
    else rendering.delete(machine);
  }
}

/** For the template that is running. An engine decides for each included file by that file's own name. */
export function escapesHere(machine: Machine): boolean | undefined {
  const escaping = rendering.get(machine);
  return escaping ? escaping(machine.frame.file.path) : !machine.flags.has('templates_unescaped');
}
