// A setting that lets strangers in, such as `allow_anonymous`, is off only where the project shows that default.

import { remembering, wordsOf } from '../../names/words.js';
import type { World } from '../world.js';
import type { Call } from './calls.js';
import { isLucky } from './guesses.js';
import { constant, type Term, textIn } from './terms.js';
import type { Visit } from './visit.js';

const READS_SETTING =
  /^(?:get_?)?(?:setting|config|option)s?(?:_bool\w*)?$|(?:setting|config)\w*_get(?:_?bool\w*|_value)?$/;
const LETS_STRANGERS_IN =
  /(?:^|_)(?:allow|enable)_(?:unauthenticated|anonymous|guests?|public)(?:_|$)|(?:^|_)(?:app|site|instance)_public$|(?:^|_)(?:anonymous|guest|public)_access$|(?:^|_)anon(?:ymous)?_?(?:brows|view|read)\w*$/;
const SWITCHED_OFF = /(?:^|_)(?:disabled?|skip|bypass|no|debug|testing|demo|insecure|dev)(?:_|$)/;
const TRUSTS_PROXY = /(?:proxy|trusted|remote_user)(?:_header)?_(?:auth|login)(?:_enabled)?$/;
const MAY_HOLD_DEFAULTS = /setting|config|default|seed|migrat|schema|\.env/i;
const WORDING = /(?:^|\/)(?:lang|locales?|i18n|translations|views|docs?)\//;
/** After a setting's name: a value, alone or as the `default` of a description. */
const GIVES_VALUE =
  /^['"`]?\s*(?:\{ get; \w+; \}\s*)?(?:=>|[:=](?!=)|,(?=\s*['"]?(?:true|1|yes|on|false|0|no|off)\b))\s*(?:(?:[{[]|[\w.]+\()[^}\])]*?default\w*['"]?\s*(?:=>|[:=])|\n\s+default:)?\s*(\S+)/i;
const OFF = /^['"`]?(?:false|0|no|off|null|nil|none)\b/i;
/** On the rest of a setting's line: a value, or a fallback, that is true. */
const TURNS_ON = /^(?!\w).*?(?:\|\||\?\?|\bor|=>|[:,]|(?<![=!])=)\s*['"`]?(?:true|1|yes|on)\b/i;
const CHOOSES_SIGN_IN = /(?:^|_)auth(?:entication)?_(?:type|mode|method)$/;
const NO_SIGN_IN = /(?:^|[.:'"`])(?:none|disabled|off)\b/i;
const DESCRIPTION_CHARACTERS = 300;

export function readsSetting({ name, receiver, args: [key] }: Call): boolean {
  if (textIn(key) === undefined) return false;
  const holder = receiver?.class?.name ?? receiver?.label ?? receiver?.path ?? '';
  return [name, `${holder}_${name}`].some((each) => READS_SETTING.test(wordsOf(each)));
}

export function readsEnvironment({ name, receiver, args: [key] }: Call): boolean {
  return textIn(key) !== undefined && (/^(?:get)?env$/i.test(name) || /^(?:environ|ENV)$/.test(receiver?.label ?? ''));
}

/** The value of a setting whose name says that it is for development, or switches something off. */
export function offByDefault(visit: Visit, name: string): Term | undefined {
  if (!SWITCHED_OFF.test(wordsOf(name))) return undefined;
  const mayBeOn = mentionsOf(visit.world, name).some((text) => TURNS_ON.test(text));
  return mayBeOn && isLucky(visit, `${name} may be on by default`) ? { role: 'setting' } : takenForOff(visit);
}

/** A field that is a switch by its name alone, whatever object holds it. */
export function switchField(visit: Visit, name: string): Term | undefined {
  // Where a proxy signs callers in, strangers still get no further, so the project's own sign-in is the one to follow.
  if (trustsProxy(name)) return takenForOff(visit);
  return letsStrangersIn(name) ? closedByDefault(visit, name, false) : undefined;
}

/** The answer to `settings.authMode == Mode.None`, where the project's default is some other mode. */
export function modeIsNone(visit: Visit, setting: Term, mode: Term): Term | undefined {
  const { label, input, role } = setting;
  if (!label || input !== undefined || (role && role !== 'setting')) return undefined;
  if (!NO_SIGN_IN.test(textIn(mode) ?? mode.label ?? '') || !CHOOSES_SIGN_IN.test(wordsOf(label))) return undefined;
  const defaults = defaultsOf(visit.world, label);
  const isOtherMode = (value: string): boolean =>
    /^(?:['"`]\w+['"`]|[A-Z]\w*(?:\.|::)[A-Z]\w*)[,;]?$/.test(value) && !NO_SIGN_IN.test(value);
  return defaults.length > 0 && defaults.every(isOtherMode) ? takenForOff(visit) : undefined;
}

const trustsProxy = remembering((name) => TRUSTS_PROXY.test(wordsOf(name)));
const letsStrangersIn = remembering((name) => LETS_STRANGERS_IN.test(wordsOf(name)));

export function takenForOff(visit: Visit): Term {
  visit.sightings++;
  visit.switches.read ??= visit.spot;
  return visit.switches.areOff ? constant(false) : { role: 'setting' };
}

/** Gives nothing for any other call, and for a setting that may be on. */
export function switchedOff(visit: Visit, call: Call): Term | undefined {
  const [key, fallback] = call.args;
  const setting = textIn(key);
  if (!setting || !letsStrangersIn(setting) || (fallback && fallback.truth !== false)) return undefined;
  return readsSetting(call) ? closedByDefault(visit, setting, fallback !== undefined) : undefined;
}

function closedByDefault(visit: Visit, setting: string, hasFallback: boolean): Term | undefined {
  const defaults = defaultsOf(visit.world, setting);
  if ((defaults.length === 0 && !hasFallback) || !defaults.every((value) => OFF.test(value))) return undefined;
  visit.seen.mark = { ...visit.spot, note: `the setting ${setting} is off by default` };
  return takenForOff(visit);
}

function defaultsOf(world: World, setting: string): string[] {
  return mentionsOf(world, setting).flatMap((text) => GIVES_VALUE.exec(text)?.[1] ?? []);
}

/** What follows each mention of the setting, in the files that may hold defaults. */
function mentionsOf(world: World, setting: string): string[] {
  const name = setting.slice(setting.lastIndexOf('.') + 1);
  const valuesIn = (text: string): string[] => {
    const values: string[] = [];
    for (let start = text.indexOf(name); name && start >= 0; start = text.indexOf(name, start + name.length))
      values.push(text.slice(start + name.length, start + DESCRIPTION_CHARACTERS));
    return values;
  };
  return world.once(world, `setting ${setting}`, () =>
    world.machine.program.project.paths
      .filter((path) => MAY_HOLD_DEFAULTS.test(path) && !WORDING.test(path) && !world.file(path)?.isTest)
      .flatMap((path) => valuesIn(world.text(path))),
  );
}
