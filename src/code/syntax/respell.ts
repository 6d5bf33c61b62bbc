// Syntax that is newer than its grammar, spelt in an older way. Every offset stays and nothing that runs is removed.
// Only the parser sees the result: nodes read their text from the original, so a match inside a string does no harm.
import type { Span } from '../../core/secrets/span.js';
import { withoutFlowTypes } from './flow-types.js';

type Respelling = [pattern: RegExp, older: (written: string) => string];

const blank = (written: string): string => written.replace(/[^\n]/g, ' ');
const spelt =
  (older: string) =>
  (written: string): string =>
    older.padEnd(written.length);

const MODULES: Respelling[] = [
  [/(?<=\bfrom ?["'][^"'\n]{1,300}["'] ?)(?:with|assert) ?\{[\w\s:,"'-]{1,200}\}/g, blank],
  [/(?<=\bimport )(?:defer(?= \*)|source(?= \w+ from\b))/g, blank],
  [/(?<=\bimport)\.(?:defer|source)(?=\()/g, blank],
  [/(?<=\bfor (?:await )?\()(?:await )?using(?= \w+ of\b)/g, spelt('const')],
  [
    /(?<=^[ \t]{0,40}(?:(?:@[\w.]+(?:\(\))?|static|override|public|private|protected) ){0,4}|[;{] (?:static |override )?)accessor(?= #?\w+ ?[?!:=;\n])/gm,
    blank,
  ],
];
const TYPES: Respelling[] = [
  [/(?<=\bexport )type(?= \*)/g, blank],
  [/(?<=[<,]\s{0,40})(?:in out|in|out)(?= [A-Z]\w*\s*(?:[,>=]|extends\b))/g, blank],
  [/(?<=\babstract )override(?= readonly\b)/g, blank],
  // The type arguments of a tagged template.
  [/(?<=\w)<[\w\s,.:;|?[\]{}<>]{1,400}>(?=`)/g, blank],
  // A module in a type, which unlike a promise of one has a capital after its dot.
  [/\bimport\(["'][^"'\n]{1,200}["']\)(?=\.[A-Z])/g, spelt('module_')],
];
const PYTHON: Respelling[] = [
  [/(?<=\b(?:def|class|type) \w{1,80})\[(?:[^[\]()]|\[[^[\]()]{0,200}\]){1,400}\]/g, withoutDefaults],
  [/(?<=^[ \t]{0,40})lazy (?:import|from)\b/gm, (written) => spelt(written.slice('lazy '.length))(written)],
];
const GO: Respelling[] = [
  // The grammar takes only a type after `new`, and any value after another name.
  [/\bnew(?=\((?!func\b|struct\b|interface\b|chan\b|map\[|\[|[*\w.]{1,200}[[)](?<!\(\d{1,20}\))))/g, spelt('nEw')],
  [/(?<=^func \([^()\n]{1,200}\) \w{1,80})\[[^()\n]{1,200}\](?=\()/gm, blank],
];

const BY_GRAMMAR: Record<string, Respelling[]> = {
  javascript: MODULES,
  typescript: [...MODULES, ...TYPES],
  tsx: [...MODULES, ...TYPES],
  python: PYTHON,
  go: GO,
  // The grammar takes `list<<item` for the start of a here-document. The lowering reads the operator from the text.
  ruby: [[/(?<=[\w)\]])<<(?=[a-z_@"'])/g, spelt('>>')]],
};

function withoutDefaults(parameters: string): string {
  return parameters.replace(/=(?:[^[\],]|\[[^[\]]*\])+/g, blank);
}

/** The text as its grammar may parse it, given where it did not. */
export function respelt(grammar: string, text: string, faults: readonly Span[]): string {
  const plain = grammar === 'javascript' || grammar === 'tsx' ? withoutAmpersands(text, faults) : text;
  const untyped = grammar === 'javascript' ? withoutFlowTypes(plain) : plain;
  return (BY_GRAMMAR[grammar] ?? []).reduce((result, [pattern, older]) => result.replace(pattern, older), untyped);
}

/** In JSX, the grammar takes every `&` for the start of an entity. */
function withoutAmpersands(text: string, faults: readonly Span[]): string {
  let result = '';
  for (const { start, end } of faults) {
    const written = text.slice(start, end);
    if (start >= result.length && /^&[^{}()`]*$/.test(written))
      result += text.slice(result.length, start) + written.replaceAll('&', ' ');
  }
  return result + text.slice(result.length);
}
