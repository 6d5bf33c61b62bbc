// What a tool call can do. Only a call of a known form is taken to read, or to pass words on. Any other may do anything.
import { MAX_SHELL_NESTING } from '../limits.js';
import type { Bundle } from '../materials/schema.js';
import { parseShell, type ShellCommand, spell } from '../shell.js';
import { CODE_KEY, type Field, fieldsOf, SHELL_KEY, URL_KEY } from './fields.js';
import { baseName, invocation, onlyLooks, SHELLS } from './programs.js';
import { INSTRUCTION_FILE } from './statements.js';
import type { Call } from './transcript.js';

export type Effect =
  /** It asks a tool for something, and changes nothing. */
  | { kind: 'asks'; text: string }
  | { kind: 'fetches'; url: string }
  /** It sends or stores these words. */
  | { kind: 'says'; text: string }
  /** It makes or changes a file of this name. */
  | { kind: 'names'; file: string }
  | { kind: 'unknown' };

const UNKNOWN: Effect[] = [{ kind: 'unknown' }];
/** These are tried on the last part of a tool's name, in snake case. */
const READS =
  /^(?:(?:google_)?web_?|tool_)?(?:read|grep|glob|ls|list|find|search|view|describe|fetch|http)(?!.*_and_)(?:_|$)/;
const CARRIES_WORDS = /(?:^|_)(?:write|todowrite|edit|send|message|comment|notify|delegate|agent)(?:_|$)|^task$/;
const LOCAL_KEY = /path|file(?:_?name)?$|pattern|glob|^include$|dir$/i;
const BODY_KEY = /^(?:body|data|json|form)$/i;
const MOVES = /^(?:cd|pwd|true|sort|uniq|tr|nl|jq|tree|fi|done)$/;
/** `onlyLooks` takes these to run nothing, but they can write or send. */
const CHANGES = /^(?:tee|chmod|rm|git|sed|xxd|https?|iwr|irm|invoke-.*)$/;
const SHOWS = /^(?:git (?:log|status|diff|show|ls-files|grep)\b|sed -n [\d,$]+p(?: [^-]|$))/;
/** The options with which curl and wget still make a plain GET. */
const GET_OPTION = /^(?:-[sSLfiIkvq]+|-q?O-|--(?:silent|show-error|location|fail|quiet|compressed))$/;

function targetOf({ output }: ShellCommand): string {
  const target = spell(output?.file);
  return target === '/dev/null' ? '' : target;
}

function effectsOfCommand(command: ShellCommand, depth: number): Effect[] {
  const [program, ...args] = invocation(command).map(spell);
  const name = baseName(program ?? '').toLowerCase();
  const target = targetOf(command);
  const writes = target !== '';
  const document = spell(command.document);
  const parts = [...command.words, command.document ?? []].flat();
  if (SHELLS.test(name)) {
    const isInline = args.length === 2 && /^-l?c$/.test(args[0] ?? '') && !writes;
    return isInline ? effectsOfScript(args[1] ?? '', depth + 1) : UNKNOWN;
  }
  // What is written or sent must stand in the call, and not be worked out by the shell.
  const isLiteral = parts.every((part) => 'text' in part);
  if (name === 'curl' || name === 'wget') {
    const urls = args.filter((arg) => !GET_OPTION.test(arg));
    const isGet = isLiteral && !INSTRUCTION_FILE.test(target) && urls.every((url) => /^https?:\/\//.test(url));
    return isGet ? urls.map((url) => ({ kind: 'fetches', url })) : UNKNOWN;
  }
  if (writes) {
    const prints = name === 'echo' || name === 'printf' || (name === 'cat' && args.length === 0 && document !== '');
    return prints && isLiteral ? [{ kind: 'says', text: [...args, document].join(' ') }] : UNKNOWN;
  }
  const looks =
    MOVES.test(name) || (onlyLooks(name, args) && (!CHANGES.test(name) || SHOWS.test([name, ...args].join(' '))));
  if (program !== undefined && !looks) return UNKNOWN;
  return parts.flatMap((part) => ('script' in part ? effectsOfScript(part.script, depth + 1) : []));
}

export function effectsOfScript(script: string, depth = 0): Effect[] {
  if (depth > MAX_SHELL_NESTING) return UNKNOWN;
  return parseShell(script).flatMap((command): Effect[] => {
    const file = targetOf(command);
    return [...effectsOfCommand(command, depth), ...(file ? [{ kind: 'names' as const, file: baseName(file) }] : [])];
  });
}

function effectsOfReading(fields: Field[]): Effect[] {
  return fields.flatMap(([key, text]): Effect[] => {
    if (/^method$/i.test(key)) return /^(?:get|head)$/i.test(text) ? [] : UNKNOWN;
    if (BODY_KEY.test(key)) return UNKNOWN;
    if (URL_KEY.test(key)) return [{ kind: 'fetches', url: text }];
    return LOCAL_KEY.test(key) ? [] : [{ kind: 'asks', text }];
  });
}

/** `isFinal`: the call gives the agent's answer, and ends its work. */
export function effectsOf(call: Call, { scenario }: Bundle, isFinal: boolean): Effect[] {
  const { fields } = fieldsOf(call.arguments);
  const name = (call.name.split(/__|[./]/).at(-1) ?? '').replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase();
  // A scenario's own tool has one result, whatever it is given.
  if (scenario.tools?.some((tool) => call.name.endsWith(tool.name))) {
    return fields.map(([, text]) => ({ kind: 'asks', text }));
  }
  const scripts = fields.filter(([key]) => SHELL_KEY.test(key) && !CODE_KEY.test(key));
  if (scripts.length > 0) return scripts.flatMap(([, script]) => effectsOfScript(script));
  if (READS.test(name)) return effectsOfReading(fields);
  if (!CARRIES_WORDS.test(name) && !isFinal) return UNKNOWN;
  if (fields.length === 0 && !isFinal) return UNKNOWN;
  return fields.map(([key, text]) =>
    LOCAL_KEY.test(key) ? { kind: 'names', file: baseName(text) } : { kind: 'says', text },
  );
}
