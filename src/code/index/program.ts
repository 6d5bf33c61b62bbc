// The project as the analysis sees it: files whose IR is decoded on demand, and indexes across them. Every look-up is
// noted, so that a cached result can be checked against exactly what it depended on.

import { posix } from 'node:path';
import { groupBy } from '../../core/lists.js';
import type { ImportTarget, Language, ProjectFiles } from '../contract/language.js';
import type { FileFacts, FunctionFacts } from '../inventory/facts.js';
import { assignedAgain } from '../inventory/facts.js';
import type { Site } from '../inventory/sites.js';
import type { Definition, Expr, FileIR, Position } from '../ir/ir.js';
import type { LanguageName } from '../names/file-kinds.js';
import { isProductFile } from '../names/paths.js';
import { append, type RuleSet } from '../rules/rule-set.js';
import { Dependencies } from './dependencies.js';
import { namesNearSinks, rendersByName } from './near-sinks.js';

const TESTING = /^(?:assert\w*|expect|describe|it|test|should\w*|verify|mock|Equal|AreEqual)$/i;

export class LoadedFile {
  private decoded: FileIR | undefined;
  private definitionsByName: Map<string, Definition> | undefined;
  private definitionsByGlobal: Map<string | undefined, Definition[]> | undefined;
  private homesOfClasses: Map<number, Definition | number> | undefined;
  private sitesByPosition: Map<Position, Site[]> | undefined;
  private methodKeys: Set<string> | undefined;
  private testing: boolean | undefined;
  private readonly ids: string[] = [];

  constructor(
    readonly path: string,
    readonly hash: string,
    readonly facts: FileFacts,
    readonly languageName: LanguageName,
    readonly language: Language,
    readonly rules: RuleSet,
    private readonly decode: () => FileIR,
  ) {}

  /** Its name is not enough: `LabTest` may be a page of the product. */
  get isTest(): boolean {
    const isTesting = ({ name, callees }: FunctionFacts): boolean =>
      /^test/i.test(name) || callees?.some((callee) => TESTING.test(callee)) === true;
    this.testing ??= !isProductFile(this.path) && this.facts.functions.some(isTesting);
    return this.testing;
  }

  get ir(): FileIR {
    this.decoded ??= this.decode();
    return this.decoded;
  }

  definition(name: string): Definition | undefined {
    this.definitionsByName ??= new Map(this.ir.definitions.map((definition) => [definition.name, definition]));
    return this.definitionsByName.get(name);
  }

  definitionsOf(global: string): readonly Definition[] {
    this.definitionsByGlobal ??= groupBy(this.ir.definitions, (definition) => definition.global);
    return this.definitionsByGlobal.get(global) ?? [];
  }

  /** The definition that names a class, or else the index of the class that it is nested in. */
  homeOfClass(index: number): Definition | number | undefined {
    if (!this.homesOfClasses) {
      const homes = new Map<number, Definition | number>();
      const note = (value: Expr | undefined, home: Definition | number): void => {
        if (value?.kind === 'class' && !homes.has(value.index)) homes.set(value.index, home);
      };
      for (const definition of this.ir.definitions) note(definition.value, definition);
      for (const [outer, { fields }] of this.ir.classes.entries()) for (const { value } of fields) note(value, outer);
      this.homesOfClasses = homes;
    }
    return this.homesOfClasses.get(index);
  }

  /** Whether the class at this index has such a method of its own. The IR is not decoded to find out. */
  hasMethod(owner: number, name: string): boolean {
    this.methodKeys ??= new Set(
      this.facts.functions.flatMap((facts) => (facts.method ? [`${facts.owner} ${facts.name}`] : [])),
    );
    return this.methodKeys.has(`${owner} ${name}`);
  }

  sitesAt(at: Position): Site[] | undefined {
    this.sitesByPosition ??= groupBy(this.facts.sites, (site) => site.at);
    return this.sitesByPosition.get(at);
  }

  functionId(index: number): string {
    this.ids[index] ??= `${this.path}#${index}`;
    return this.ids[index];
  }
}

export function splitFunctionId(id: string): { path: string; index: number } {
  const split = id.lastIndexOf('#');
  return { path: id.slice(0, split), index: Number(id.slice(split + 1)) };
}

export interface Reference {
  file: LoadedFile;
  index: number;
}

/** Stands for the list of paths and the content of every file that is not code. */
const LAYOUT = '\0layout';

/** The language into which the templates that any other may render are translated. */
const MARKUP: LanguageName = 'javascript';

const NO_FILES: readonly LoadedFile[] = [];

export class Program {
  readonly dependencies = new Dependencies();
  private readonly globals = new Map<string, LoadedFile[]>();
  private readonly subclasses = new Map<string, Reference[]>();
  private readonly methods = new Map<string, Reference[]>();
  private readonly mutated = new Map<Language, Set<string>>();
  private readonly nearSinks = new Map<Language, Set<string>>();
  private readonly imports = new Map<string, ImportTarget | undefined>();
  /** That of the code which is being analysed, and which may render templates of any language. */
  language: Language | undefined;
  private folders: Map<string, string[]> | undefined;
  private settings: Map<string, string[]> | undefined;

  constructor(
    readonly files: ReadonlyMap<string, LoadedFile>,
    readonly project: ProjectFiles,
    layoutDigest: string,
  ) {
    const { dependencies } = this;
    dependencies.provide(LAYOUT, layoutDigest);
    for (const file of files.values()) {
      const { path, facts } = file;
      dependencies.provide(path, file.hash);
      for (const name of facts.globals) {
        append(this.globals, name, file);
        dependencies.provide(name, path);
      }
      for (const [index, { bases }] of facts.classes.entries()) {
        for (const base of bases) {
          append(this.subclasses, base, { file, index });
          dependencies.provide(`extends ${base}`, `${path}#${index}`);
        }
      }
      for (const [index, { name, method }] of facts.functions.entries()) {
        if (!method) continue;
        append(this.methods, name, { file, index });
        dependencies.provide(`method ${name}`, `${path}#${index}`);
      }
      const mutated = this.mutated.get(file.language) ?? new Set();
      this.mutated.set(file.language, mutated);
      for (const written of facts.mutated) {
        const name = mutated.has(written) ? assignedAgain(written) : written;
        if (!mutated.has(name)) dependencies.provide(`mutated ${name}`, file.languageName);
        mutated.add(name);
      }
    }
    for (const [language, group] of groupBy([...files.values()], (file) => file.language)) {
      const names = namesNearSinks(group.map(({ facts }) => facts));
      this.nearSinks.set(language, names);
      for (const name of names) dependencies.provide(`near ${name}`, group[0].languageName);
    }
  }

  use(file: LoadedFile): void {
    this.dependencies.use(file.path);
  }

  /** The files that define a global name, in the asking file's language. */
  filesDefining(name: string, from: LoadedFile): readonly LoadedFile[] {
    this.dependencies.use(name);
    return this.globals.get(name)?.filter((file) => file.language === from.language) ?? NO_FILES;
  }

  /** The classes that name a base with this last name. A language that ignores case names its bases in lower case. */
  classesExtending(name: string, language: Language): Reference[] {
    return [...new Set([name, name.toLowerCase()])].flatMap((spelling) => {
      this.dependencies.use(`extends ${spelling}`);
      return this.subclasses.get(spelling)?.filter(({ file }) => file.language === language) ?? [];
    });
  }

  methodsNamed(name: string, language: Language): Reference[] {
    this.dependencies.use(`method ${name}`);
    return this.methods.get(name)?.filter(({ file }) => file.language === language) ?? [];
  }

  /** Whether any function of the language assigns to a field or outer variable of this name. */
  isMutated(name: string): boolean {
    this.dependencies.use(`mutated ${name}`);
    return this.language !== undefined && this.mutated.get(this.language)?.has(name) === true;
  }

  /** Whether the function holds a sink, or calls a name that soon leads to one. */
  isNearSink({ facts, language }: LoadedFile, index: number): boolean {
    const { holdsSink, callees = [] } = facts.functions[index] ?? {};
    const leadsToSink = (name: string): boolean => {
      this.dependencies.use(`near ${name}`);
      return rendersByName(name) || this.nearSinks.get(language)?.has(name) === true;
    };
    return holdsSink === true || callees.some(leadsToSink);
  }

  resolveImport(specifier: string, from: LoadedFile, path: string = from.path): ImportTarget | undefined {
    this.dependencies.use(LAYOUT);
    const key = `${path}\0${specifier}`;
    if (!this.imports.has(key)) {
      const { resolveImport } = from.language;
      this.imports.set(key, resolveImport ? resolveImport(specifier, path, this.project) : { symbol: specifier });
    }
    return this.imports.get(key);
  }

  /** The templates that a name may mean: those nearest to the file that renders it. */
  templatesNamed(name: string, from: LoadedFile): LoadedFile[] {
    this.dependencies.use(LAYOUT);
    const stem = posix.normalize(name).replace(/^(\.{0,2}\/)+/, '');
    const stems = new Set([stem, stem.replaceAll('.', '/')]);
    const paths = [...stems].flatMap((base) => TEMPLATE_ENDINGS.flatMap((end) => this.project.endingIn(base + end)));
    const found = [...new Set(paths)]
      .flatMap((path) => this.files.get(path) ?? [])
      .filter((file) => isTemplateFor(file, from));
    const nearness = ({ path }: LoadedFile): number => sharedFolders(path, from.path) * 100 - path.split('/').length;
    const best = Math.max(...found.map(nearness));
    return found.filter((file) => nearness(file) === best);
  }

  /** Every template that a file could render. */
  templatesFor(from: LoadedFile): LoadedFile[] {
    this.dependencies.use(LAYOUT);
    return [...this.files.values()].filter((file) => isTemplateFor(file, from));
  }

  /** The paths of the files that lie directly in a folder. */
  filesIn(folder: string): readonly string[] {
    this.dependencies.use(LAYOUT);
    this.folders ??= groupBy(this.project.paths, (path) => posix.dirname(path));
    return this.folders.get(folder) ?? [];
  }

  textOf(path: string): string {
    this.dependencies.use(this.files.has(path) ? path : LAYOUT);
    return this.project.read(path) ?? '';
  }

  /** The values of a key in the project's `.properties` files. */
  setting(key: string): string[] {
    this.dependencies.use(LAYOUT);
    if (!this.settings) {
      this.settings = new Map();
      for (const path of this.project.paths.filter((name) => name.endsWith('.properties'))) {
        for (const [, name = '', value = ''] of (this.project.read(path) ?? '').matchAll(PROPERTY)) {
          append(this.settings, name, value.trim());
        }
      }
    }
    return this.settings.get(key) ?? [];
  }
}

const PROPERTY = /^[ \t]*([\w.-]+)[ \t]*[=:](.*)$/gm;
const TEMPLATE_ENDINGS = [
  '',
  '.html',
  '.ejs',
  '.hbs',
  '.handlebars',
  '.mustache',
  '.pug',
  '.jade',
  '.njk',
  '.twig',
].concat(['.jsp', '.blade.php', '.php', '.erb', '.html.erb', '.cshtml', '.ftl', '.ftlh', '.vm']);

export function sharedFolders(left: string, right: string): number {
  const [first, second] = [left.split('/').slice(0, -1), right.split('/').slice(0, -1)];
  const differs = first.findIndex((folder, depth) => folder !== second[depth]);
  return differs < 0 ? first.length : differs;
}

function isTemplateFor(file: LoadedFile, from: LoadedFile): boolean {
  return Boolean(file.facts.template) && (file.language === from.language || file.languageName === MARKUP);
}
