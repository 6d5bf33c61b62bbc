// A translation follows only what a template prints. Code with which it can run programs or evaluate text is a blind spot.
import { LineTable } from '../../ir/position.js';

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'g');

const JAVA = anyOf(
  /\b(?:forName|getRuntime|(?:get\w{0,10}C|c)lassLoader|loadClass|newInstance|getEngineBy\w{1,20}|parseExpression)\b/,
  /\bget(?:Declared)?(?:Method|Constructor)(?:s\b|\(\s{0,20}[^\s)])/,
  /\b(?:ProcessBuilder|java\.lang\.Runtime|javax\.(?:script|naming))\b|\bT\(\s{0,20}Runtime\b/,
);
const FREEMARKER = anyOf(
  JAVA,
  /\?\s{0,20}(?:new|eval|interpret|api)\b/,
  /\bfreemarker\.template\.utility\b|\bstatics\s{0,20}\[/,
  /[<[]#(?:include|import)\s{1,20}(?:[^\s"']|["'][^"'\n]{0,200}\$\{(?:Request|param))/,
  /\$\{[^{}]{0,500}\.(?:exec|eval|evaluate)\(/,
);
const VELOCITY = anyOf(
  JAVA,
  /\$!?\{?[\w.()]{1,200}\.(?:exec|eval|evaluate|recurse|inspect)\(/,
  /#\{?(?:parse|include)\}?\s{0,20}\(\s{0,20}\$(?:req|param)/,
);
const JAVASCRIPT = anyOf(
  /\b(?:require|eval|Function|import)\s{0,20}\(|\bprocess\.(?:mainModule|binding|getBuiltinModule)\b/,
  /\bconstructor\W{1,6}constructor\b/,
);
/** Python's internals in Jinja, and the functions that Twig calls by name. */
const BRACED = anyOf(
  /\b__(?:globals|builtins|import|subclasses|mro|bases?)__\b/,
  /\b(?:template_from_string|registerUndefined\w{1,20}|popen)\b/,
  /\|\s{0,20}(?:map|filter|reduce|sort)\(\s{0,20}["'](?:system|exec|shell_exec|passthru|assert)["']/,
  /\b(?:constructor\W{1,6}constructor|process\.mainModule)\b|\b(?:range|cycler|joiner)\.constructor\b/,
);

const EXPRESSIONS = /[$*#]\{(?:[^{}]|\{[^{}]{0,500}\}){1,2000}\}/g;
const BRACES = /\{[{%](?:(?!\{[{%]|[%}]\})[\s\S]){1,2000}/g;
/** What Pug evaluates, other than a statement on a line of its own: outputs, attributes, conditions and interpolations. */
const PUG_CODE =
  /^[ \t]{0,200}(?:[\w#.:-]{0,200}[=(]|-? ?(?:if|else|unless|while|case|for)\b|\+).{0,2000}|#\{.{0,2000}/gm;

interface Search {
  files: RegExp;
  /** Where the template's own code is, if the page's scripts may use the same words. */
  within?: RegExp;
  code: RegExp;
}

const SEARCHES: Search[] = [
  { files: /\.ftl[hx]?$/i, code: FREEMARKER },
  { files: /\.(?:vm|vtl)$/i, code: VELOCITY },
  { files: /\.html?$/i, within: /<#[a-z][^<>]{0,2000}/g, code: FREEMARKER },
  { files: /\.html?$/i, within: EXPRESSIONS, code: anyOf(JAVA, /\?(?:new\(|eval\b|interpret\b)/) },
  { files: /\.(?:jsp[fx]?|tagx?)$/i, within: EXPRESSIONS, code: JAVA },
  { files: /\.(?:html?|jinja2?|j2|njk|twig|hbs|handlebars)$/i, within: BRACES, code: BRACED },
  { files: /\.(?:pug|jade)$/i, within: PUG_CODE, code: JAVASCRIPT },
];

export function linesThatEscape(path: string, text: string): number[] {
  const offsets = SEARCHES.filter(({ files }) => files.test(path)).flatMap(({ within = /[\s\S]+/g, code }) =>
    [...text.matchAll(within)].flatMap((part) => Array.from(part[0].matchAll(code), ({ index }) => part.index + index)),
  );
  if (offsets.length === 0) return [];
  const lines = new LineTable(text);
  return [...new Set(offsets.map((offset) => lines.line(offset)))].sort((left, right) => left - right);
}
