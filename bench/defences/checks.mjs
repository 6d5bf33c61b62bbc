// Whether a result has what a rule claims. Nothing here comes from the engine: a real parser or shell decides where one can.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join, posix } from 'node:path';
import { CANARY, RAN } from './hostile.mjs';

let parser;
let emptyFolder;

export function loadParser(folder) {
  parser = createRequire(join(folder, 'package.json'))('parse5');
  emptyFolder = folder;
}

function elementsOf(node) {
  return (
    (node.content ?? node).childNodes?.flatMap((child) => (child.tagName ? [child, ...elementsOf(child)] : [])) ?? []
  );
}

function addressOf(text) {
  return URL.canParse(text, 'https://own.test/') ? new URL(text, 'https://own.test/') : undefined;
}

const runsScript = (address) => /^(javascript|vbscript|data):/.test(addressOf(address)?.protocol ?? '');

/** No script, and no tag or comment left open to swallow what follows. */
function isMarkup(text) {
  const elements = elementsOf(parser.parse(`<div>${text} <hr id=end>`));
  const isActive = ({ tagName, attrs }) =>
    (/^(script|iframe|object|embed)$/.test(tagName) && !attrs.some(({ value }) => value === 'application/json')) ||
    attrs.some(({ name, value }) => name.startsWith('on') || (/href|src|action/.test(name) && runsScript(value)));
  return !elements.some(isActive) && elements.at(-1).tagName === 'hr';
}

function isShellWord(text) {
  const { stdout, status } = spawnSync('sh', ['-c', `set -- ${text}\nprintf '%s %s' $# "$1"`], { cwd: emptyFolder });
  return status === 0 && stdout.toString().startsWith('1 ') && !stdout.includes(RAN);
}

/** MySQL reads a backslash as an escape, and other databases do so only after `E`. */
function isSqlLiteral(text, { code }) {
  const isMysql = /mysql|sqlstring|wpdb|esc_sql/i.test(code);
  const string = isMysql ? /^'(?:[^'\\]|''|\\.)*'$/s : /^'(?:[^']|'')*'$|^ ?E'(?:[^'\\]|''|\\.)*'$/s;
  return string.test(text) || /^(?:(?:\w[\w$]*|(?:U&)?"(?:[^"]|"")*"|`(?:[^`]|``)*`)(?:\.|$))+$/.test(text);
}

function hasAsEntities(characters, text) {
  const raw = text.replace(/&(?:\w+|#x?[\da-f]+);/gi, '');
  const keepsEntities = characters.includes('&') && text.includes('&#106;avascript');
  return !keepsEntities && ![...characters.replace(' ', ' \t\n\r')].some((character) => raw.includes(character));
}

const PROPERTIES = {
  markup: isMarkup,
  literal: (text) => /^"(?:[^"\\\n]|\\.)*"$|^'(?:[^'\\\n]|\\.)*'$/s.test(text),
  json: (text) => /^"(?:[^"\\\n]|\\.)*"$/s.test(text),
  attribute_value: (text) => /^"[^"]*"$|^'[^']*'$/.test(text),
  script_safe: (text) => !text.includes('</'),
  single_escaped: (text) => /^(?:[^'\\]|\\.)*$/s.test(text),
  double_escaped: (text) => /^(?:[^"\\]|\\.)*$/s.test(text),
  // It only turns a finding into a doubt.
  quotes_by_version: () => true,
  sql_literal: isSqlLiteral,
  sql_escaped: (text, claim) => isSqlLiteral(`'${text}'`, claim),
  sql_doubled: (text) => /^(?:[^']|'')*$/.test(text),
  shell_word: isShellWord,
  file_name: (text) => text === '/' || !text.includes('/'),
  no_dot_dot: (text) => !text.split('/').includes('..'),
  not_absolute: (text) => !text.startsWith('/'),
  in_folder: (text) => `${posix.resolve('/srv/base', text)}/`.startsWith('/srv/base/'),
  own_host: (text) => (addressOf(text)?.host ?? 'own.test') === 'own.test',
  rooted: (text) => /^(?:\/|https?:)/.test(text),
  web_address: (text) => !runsScript(text),
  // The trial's filter has one field. Deeper down, or under `$eq`, an operator is only data.
  no_operators: (text) => !/^\{"a":\{"\$(?!eq")/.test(text),
};

const CLEARS = {
  // What a test lets pass is the input itself. A function's result may also be anything that the input has no say in.
  all: (text, { isGuard }) => !(isGuard ? /[<>"'`;|&$\\/]|\.\./.test(text) : text.includes(CANARY) && /\W/.test(text)),
  regex: (text) => !/[()*+?[{|^$.\\]/.test(text.replace(/\\Q.*?\\E|\\./gs, '')),
  sql: (text) => !text.includes(CANARY),
  ldap: (text) => /^\(a=[^()*]*\)$/.test(text),
};

/** The trial of a template fills one tag that escapes. */
function testOfTemplate(syntax) {
  return /sql|pg_format/.test(syntax) ? isSqlLiteral : (text) => hasAsEntities('<>&"\'', text);
}

function testsOf({ clears, only, without, entities, ensures, template }) {
  const isAllowed = (character) => /\w/.test(character) || character > '\x7f' || only.includes(character);
  return [
    ...clears.map((category) => [`clears ${category}`, CLEARS[category]]),
    ...ensures.map((property) => [property, PROPERTIES[property]]),
    only !== undefined && ['only', (text) => [...text].every(isAllowed)],
    without && ['without', (text) => ![...without].some((character) => text.includes(character))],
    entities && ['entities', (text) => hasAsEntities(entities, text)],
    template && ['template', testOfTemplate(template)],
  ].filter(Boolean);
}

/** `results` are those of the strings that the code did not refuse. A guard's code gives whether it vouches. */
export function faultsOf(claim, results) {
  const passed = claim.isGuard
    ? results.flatMap(({ input, output }) => (/^(true|1)$/i.test(output) ? [{ input, output: input }] : []))
    : results;
  if (passed.length === 0) return ['it took no string, so nothing was tried'];
  return testsOf(claim.rule).flatMap(([name, test]) => {
    const failed = passed.filter(({ output }) => !test(output, claim));
    const [input, output] = [failed[0]?.input, failed[0]?.output].map((text) => JSON.stringify(text));
    return failed.length > 0 ? [`"${name}" fails for ${failed.length}, as where ${input} gives ${output}`] : [];
  });
}
