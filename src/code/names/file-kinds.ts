// Which files the engine reads, and with what.

export const LANGUAGE_NAMES = ['javascript', 'python', 'java', 'csharp', 'go', 'php', 'ruby', 'rust'] as const;
export type LanguageName = (typeof LANGUAGE_NAMES)[number];

export interface FileKind {
  /** Its name in reports. */
  name: string;
  /** The language that lowers it, and whose rules apply to it. */
  language: LanguageName;
  /** A tree-sitter grammar. Without one, the language reads the text itself. */
  grammar?: string;
  /** A template, which its language's `translate` turns into source before it is parsed. */
  translated?: true;
  /** Translated, and yet a program that runs by itself. */
  isProgram?: true;
  /** Few files with such a path are of this kind, so one counts as source only once code is found in it. */
  seldom?: true;
}

/** The first match wins, so a longer ending comes before a shorter one. */
const KINDS: [RegExp, FileKind][] = [
  [/\.([cm]?jsx?|es6?|jsm)$/i, { name: 'javascript', language: 'javascript', grammar: 'javascript' }],
  [/\.[cm]?ts$/i, { name: 'typescript', language: 'javascript', grammar: 'typescript' }],
  [/\.tsx$/i, { name: 'typescript', language: 'javascript', grammar: 'tsx' }],
  [
    /\.(html?|jinja2?|j2|njk|twig|ejs|hbs|handlebars|mustache|pug|jade|vue|svelte|ftl[hx]?|vm|vtl)$/i,
    { name: 'template', language: 'javascript', grammar: 'typescript', translated: true },
  ],

  // Python
  [/\.(pyw?|wsgi|tac)$/i, { name: 'python', language: 'python', grammar: 'python' }],
  [/\.ipynb$/i, { name: 'python', language: 'python', grammar: 'python', translated: true, isProgram: true }],

  // Java
  [/\.java$/i, { name: 'java', language: 'java', grammar: 'java' }],
  [/\.(jsp[fx]?|tagx?)$/i, { name: 'jsp', language: 'java', grammar: 'java', translated: true }],
  [/(mapper|dao|(^|\/)(mappers?|mybatis|sqlmaps?)\/.*)\.xml$/i, { name: 'mybatis', language: 'java' }],
  [/\.xml$/i, { name: 'mybatis', language: 'java', seldom: true }],

  // C#
  [/\.csx?$/i, { name: 'csharp', language: 'csharp', grammar: 'c-sharp' }],
  [/\.as[hm]x$/i, { name: 'csharp', language: 'csharp', grammar: 'c-sharp', translated: true, isProgram: true }],
  [/\.cshtml$/i, { name: 'razor', language: 'csharp', grammar: 'c-sharp', translated: true }],

  // Go
  [/\.go$/i, { name: 'go', language: 'go', grammar: 'go' }],

  // PHP
  [/\.blade\.php$/i, { name: 'template', language: 'php', grammar: 'php', translated: true }],
  [/\.(php[3-8]?|pht(ml)?|ctp|php\.inc)$/i, { name: 'php', language: 'php', grammar: 'php' }],

  // Ruby
  [
    /\.(rbw?|rake|ru|j?builder|rabl|arb|thor|gemspec)$|(^|\/)Rakefile$/i,
    { name: 'ruby', language: 'ruby', grammar: 'ruby' },
  ],
  [/\.(erb|rhtml)$/i, { name: 'template', language: 'ruby', grammar: 'ruby', translated: true }],

  // Rust
  [/\.rs$/i, { name: 'rust', language: 'rust', grammar: 'rust' }],
];

export const GRAMMARS: string[] = [...new Set(KINDS.flatMap(([, kind]) => kind.grammar ?? []))];

export function fileKindOf(path: string): FileKind | undefined {
  return KINDS.find(([ending]) => ending.test(path))?.[1];
}

/** For a file whose text may have told its language, as a shebang does. */
export function kindOfSource({ path, readAs = path }: { path: string; readAs?: string }): FileKind | undefined {
  return fileKindOf(readAs);
}

/** Such as `typescript` or `template`. Nothing for a file that the engine does not parse. */
export function languageOfPath(path: string): string | undefined {
  const kind = fileKindOf(path);
  return kind?.seldom ? undefined : kind?.name;
}
