// The engine's one door. Recon asks it for the inventory and the entry points; Analysis hands those back to be decided.
import { compareText } from '../core/hash.js';
import type { Cache } from '../store/cache.js';
import type { RouteAccess } from './access/result.js';
import { EngineCache } from './intake/cache.js';
import { type SourceFile, takeIn } from './intake/intake.js';
import { type RuleBundle, Toolkits } from './intake/toolkits.js';
import { searchSinks } from './inventory/text-search.js';
import { lineOf } from './ir/position.js';
import { LANGUAGES } from './languages/languages.js';
import { kindOfSource, type LanguageName } from './names/file-kinds.js';
import { otherLanguageOf } from './names/source-kinds.js';
import { type OnStage, Project } from './project/project.js';
import type { BlindSpot, EntryPoint, Sink } from './project-map.js';
import type { Analysis, CallGraph, FunctionNode, SettingVerdict } from './results.js';
import type { Rules } from './rules/load.js';
import { maskSource } from './secrets/mask.js';
import { boundArgumentsOf } from './verdicts/bound-arguments.js';
import { lacksPlaceholder, variableArgumentsOf } from './verdicts/call-arguments.js';
import { callGraphOf } from './verdicts/call-graph.js';
import { decide } from './verdicts/decide.js';
import { type IdleRule, idleRoutingRules, idleRules } from './verdicts/idle-rules.js';
import { blindSpotsOf, type ListedSink, listSinks, sinkAt } from './verdicts/listing.js';
import { MergedRecords } from './verdicts/merged.js';
import { sharedValueFinder } from './verdicts/shared-values.js';
import { unmodelledCallsOf } from './verdicts/unmodelled-calls.js';

export type { OnStage, SourceFile };

export interface CodebaseOptions {
  rules: Rules;
  cache?: Cache;
  /** Under `library`, the parameters of exported functions are untrusted. */
  threatModel?: 'application' | 'library';
  onProgress?(done: number, total: number): void;
  /** Called often after the parse, with a count of files. That work never yields, so no timer can report on it. */
  onStage?: OnStage;
}

export interface ScannedFile {
  path: string;
  language?: string;
  /** Its language, if it is source that the engine does not parse. */
  unsupported?: string;
  lines: number;
  /** Whether it was parsed with no error. */
  parsed: boolean;
  imports: string[];
}

export class Codebase {
  private readonly cache: EngineCache;
  private project!: Project;
  private sinks: ListedSink[] | undefined;
  private records = new MergedRecords();

  private constructor(private readonly options: CodebaseOptions) {
    this.cache = new EngineCache(options.cache, options.rules.digest);
  }

  static async open(files: readonly SourceFile[], options: CodebaseOptions): Promise<Codebase> {
    const codebase = new Codebase(options);
    await codebase.add(files);
    return codebase;
  }

  /** Reads only these files. What was known of the others is kept. */
  async add(sources: readonly SourceFile[]): Promise<void> {
    const known = new Map((this.project as Project | undefined)?.taken);
    const all = [...Array.from(known.values(), ({ source }) => source), ...sources];
    const languages = [...new Set(all.flatMap((source) => kindOfSource(source)?.language ?? []))].sort(compareText);
    const toolkits = new Toolkits(await this.ruleBundle(languages));
    for (const file of await takeIn(sources, toolkits, this.cache, this.options.onProgress))
      known.set(file.source.path, file);
    this.cache.flush();
    this.project = await Project.of(known.values(), toolkits, this.options.onStage);
    this.sinks = undefined;
  }

  scanned(): ScannedFile[] {
    return Array.from(this.project.taken, ([path, { source, summary }]) => {
      const kind = kindOfSource(source);
      // A file with no grammar is code only if its language found some in it.
      const language = kind && (kind.grammar || summary.facts) ? kind.name : undefined;
      return {
        path,
        language,
        unsupported: language ? undefined : otherLanguageOf(source.readAs ?? path),
        lines: summary.lines,
        parsed: language !== undefined && summary.faults.length === 0,
        imports: summary.facts?.imports ?? [],
      };
    });
  }

  inventory(): { sinks: Sink[]; blindSpots: BlindSpot[] } {
    const { blindSpots } = this.project.start();
    return {
      sinks: this.listed().map(({ sink }) => sink),
      blindSpots: [...[...this.project.taken.values()].flatMap(blindSpotsOf), ...blindSpots],
    };
  }

  /** The parts of a file that were not parsed. */
  faultsIn(path: string): readonly { line: number; endLine: number }[] {
    return this.project.taken.get(path)?.summary.faults ?? [];
  }

  /** Sinks by name alone, in the parts of a file that would not parse. */
  searchText(path: string): Sink[] {
    const [file, rules] = [this.project.taken.get(path), this.project.rulesOf(path)];
    if (!file || !rules) return [];
    const { faults, facts } = file.summary;
    const listedLines = new Set(facts?.sites.map(({ at }) => lineOf(at)));
    const wanted = (line: number): boolean =>
      !listedLines.has(line) && faults.some((fault) => fault.line <= line && line <= fault.endLine);
    return searchSinks(maskSource(path, file.source.read()), wanted, rules).map((site) =>
      sinkAt(path, { ...site, resolution: 'text' }),
    );
  }

  entryPoints(): EntryPoint[] {
    return this.project.start().entries.map(({ point }) => point);
  }

  async analyse(entryPoints: readonly EntryPoint[], sinks: readonly Sink[]): Promise<Analysis> {
    const library = this.options.threatModel === 'library';
    this.records = new MergedRecords();
    for (const [file, record] of await this.project.records(entryPoints, library, this.cache))
      this.records.add(record, file);
    return decide(this.project, this.records, this.listed(), sinks, this.access());
  }

  /** Who may call each entry point. */
  access(): RouteAccess[] {
    return this.project.access(this.cache);
  }

  settings(): SettingVerdict[] {
    const { taken, toolkits } = this.project;
    return [...taken].flatMap(([file, { summary }]) =>
      (summary.settings ?? []).map(({ category, ...seen }) => ({
        rule: toolkits.categories.get(category).rule,
        file,
        ...seen,
      })),
    );
  }

  unmodelledCalls(): Record<string, string[]> {
    return unmodelledCallsOf(this.records, this.project.files);
  }

  variableArguments(sink: Sink): (string | number)[][] {
    return variableArgumentsOf(sink, this.project.files.get(sink.file));
  }

  lacksPlaceholder(sink: Sink): boolean {
    return lacksPlaceholder(sink, this.project.files.get(sink.file));
  }

  boundArguments(node: FunctionNode, judged: ReadonlySet<unknown>, inventory: readonly Sink[]): (string | number)[] {
    return boundArgumentsOf(node, judged, { files: this.project.files, graph: this.callGraph(), inventory });
  }

  /** It reads every file, so ask once. */
  sharedValueFinder(): ReturnType<typeof sharedValueFinder> {
    return sharedValueFinder(this.project.files);
  }

  /** The user's rules, for the languages that are here, that the analysis never had a use for. */
  idleRules(): IdleRule[] {
    const present = new Set<string>(Array.from(this.project.files.values(), ({ languageName }) => languageName));
    const user = this.options.rules.user.filter(({ file }) => file.language?.some((name) => present.has(name)) ?? true);
    if (user.length === 0) return [];
    // A call that is listed for its name alone may be another object's, and counts only if the analysis judged it.
    const resolved = this.listed().flatMap(({ site }) => (site.resolution === 'resolved' ? site.symbol : []));
    const judged = Array.from(this.records.observations.values(), ({ symbol }) => symbol);
    const met = new Set([...this.records.symbolsMet, ...resolved, ...judged]);
    return [...idleRules(user, met), ...idleRoutingRules(user, this.project)];
  }

  ruleNames(): string[] {
    return this.project.toolkits.categories.ruleNames();
  }

  callGraph(): CallGraph {
    return callGraphOf(this.records, this.project.files);
  }

  private async ruleBundle(languages: readonly LanguageName[]): Promise<RuleBundle> {
    const loader = (): Promise<typeof import('./rules/load.js')> => import('./rules/load.js');
    const bundle: RuleBundle = {
      shared: await this.cache.remember('rules', async () => (await loader()).sharedRules()),
      byLanguage: {},
      user: this.options.rules.user,
    };
    for (const name of languages) {
      bundle.byLanguage[name] = await this.cache.remember(`rules ${name}`, async () =>
        (await loader()).builtInRules((await LANGUAGES[name]()).language.rules),
      );
    }
    return bundle;
  }

  private listed(): ListedSink[] {
    const { entries, machine } = this.project.start();
    this.sinks ??= listSinks(this.project.files, entries, machine.flags);
    return this.sinks;
  }
}
