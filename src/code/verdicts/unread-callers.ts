// A function is not cleared by its callers while code that the engine did not follow names it.

import type { LoadedFile } from '../index/program.js';
import type { TakenFile } from '../intake/intake.js';
import type { LanguageName } from '../names/file-kinds.js';
import { extensionOf } from '../names/path-parts.js';
import type { Project } from '../project/project.js';

/** The endings of files that are not parsed, and whose code can call this language's. */
const NEIGHBOURS: [RegExp, LanguageName][] = [
  [/^(?:kts?|groovy|scala|clj|vm|ftlh?|xhtml)$/, 'java'],
  [/^(?:razor|fs|vb|aspx|ascx)$/, 'csharp'],
  [/^(?:haml|slim|jbuilder|builder|liquid)$/, 'ruby'],
  [/^(?:coffee|astro|mdx|marko)$/, 'javascript'],
  [/^(?:pyx|mako|pt)$/, 'python'],
  [/^(?:tmpl|tpl|gohtml|templ)$/, 'go'],
];
/** Of a template, only some expressions are translated. They may call any language. */
const TEMPLATE = /^(?:html?|cshtml|pug|jade|twig|jspx?|hbs|njk|j2|jinja2?)$/;
const TEMPLATE_CALL = /\w+(?=\()|(?<=\{\{-? ?[\w$.]{0,80}\.)\w+/g;
const MACRO = /macro_rules!.*?\n?\}\s*(?=\n|$)/gs;
const WORD = /\w+/g;

export class UnreadCallers {
  /** From `language name` to a file, with `*` for any language. */
  private mentions: Map<string, string> | undefined;

  constructor(private readonly project: Project) {}

  /** A file that may call the function. */
  of(file: LoadedFile, index: number): string | undefined {
    this.mentions ??= new Map(
      [...this.project.taken].flatMap(([path, taken]) => this.keysOf(path, taken).map((key) => [key, path])),
    );
    const { name, constructs, owner } = file.facts.functions[index] ?? {};
    const written = (constructs ? file.facts.classes[owner ?? -1]?.name : name)?.toLowerCase();
    return written
      ? (this.mentions.get(`${file.languageName} ${written}`) ?? this.mentions.get(`* ${written}`))
      : undefined;
  }

  private keysOf(path: string, { source, summary }: TakenFile): string[] {
    const ending = extensionOf(path);
    const own = this.project.files.get(path)?.languageName;
    const keys = (language: string, names: string[] | null): string[] =>
      [...new Set(names)].map((name) => `${language} ${name.toLowerCase()}`);
    // An unclosed bracket or string can swallow a call far from the place of the fault.
    if (own && summary.faults.length > 0) return keys(own, source.read().match(WORD));
    if (own === 'rust') return keys(own, (source.read().match(MACRO) ?? []).join(' ').match(WORD));
    const [, neighbour] = NEIGHBOURS.find(([pattern]) => pattern.test(ending)) ?? [];
    if (neighbour) return keys(neighbour, source.read().match(WORD));
    if (!TEMPLATE.test(ending)) return [];
    const followed = new Set(summary.facts?.functions.flatMap(({ name, callees = [] }) => [name, ...callees]));
    return keys(
      '*',
      (source.read().match(TEMPLATE_CALL) ?? []).filter((name) => !followed.has(name)),
    );
  }
}
