// The engine's one door. Recon asks it for the inventory and the entry points; Analysis hands those back to be decided.
import { compareText, sha256 } from '../core/hash.js';
import type { Cache } from '../store/cache.js';
import { withChecks } from './checks/project-flaws.js';
import { Machine } from './flow/machine.js';
import { LoadedFile, Program } from './flow/program.js';
import { analyseFile, type Entry } from './flow/roots.js';
import { EngineCache } from './intake/cache.js';
import { type SourceFile, type TakenFile, takeIn } from './intake/intake.js';
import { projectFilesOf } from './intake/project-files.js';
import { type RuleBundle, Toolkits } from './intake/toolkits.js';
import { blindSpotsOf, type ListedSink, listSinks, sinkAt } from './inventory/inventory.js';
import { searchSinks } from './inventory/text-search.js';
import { lineOf, positionOf } from './ir/position.js';
import { fileKindOf, LANGUAGES, type LanguageName } from './languages/extensions.js';
import type { BlindSpot, EntryPoint, Sink } from './project-map.js';
import type { Analysis, CallGraph, SinkVerdict } from './results.js';
import type { Rules } from './rules/load.js';
import { append, type RuleSet } from './rules/rule-set.js';
import { maskSource } from './secrets/mask.js';
import { callGraphOf, functionIndexAt } from './verdicts/call-graph.js';
import { flawsOf } from './verdicts/flaws.js';
import { MergedRecords, placeKey } from './verdicts/merged.js';
import { Judge } from './verdicts/verdicts.js';
import { type FoundEntry, type StartUp, startUp } from './wiring/start-up.js';

export type { SourceFile };

export interface CodebaseOptions {
  rules: Rules;
  cache?: Cache;
  /** Under `library`, the parameters of exported functions are untrusted. */
  threatModel?: 'application' | 'library';
  onProgress?(done: number, total: number): void;
}

export interface ScannedFile {
  path: string;
  language?: string;
  lines: number;
  /** Whether it was parsed with no error. */
  parsed: boolean;
  imports: string[];
}

interface Started extends StartUp {
  machine: Machine;
  listed: ListedSink[];
}

export class Codebase {
  private taken = new Map<string, TakenFile>();
  private files = new Map<string, LoadedFile>();
  private readonly ruleSets = new Map<string, RuleSet>();
  private readonly cache: EngineCache;
  private toolkits!: Toolkits;
  private started: Started | undefined;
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
    const paths = [...this.taken.keys(), ...sources.map(({ path }) => path)];
    const languages = [...new Set(paths.flatMap((path) => fileKindOf(path)?.language ?? []))].sort(compareText);
    this.toolkits = new Toolkits(await this.ruleBundle(languages));
    const added = await takeIn(sources, this.toolkits, this.cache, this.options.onProgress);
    this.cache.flush();
    const all = new Map([...this.taken, ...added.map((file) => [file.source.path, file] as const)]);
    this.taken = new Map([...all].sort(([left], [right]) => compareText(left, right)));
    this.files = new Map();
    this.started = undefined;
    const toolkits = new Map<LanguageName, Awaited<ReturnType<Toolkits['get']>>>();
    for (const name of languages) toolkits.set(name, await this.toolkits.get(name));
    for (const [path, { source, summary, ir }] of this.taken) {
      const name = fileKindOf(path)?.language;
      const toolkit = name && toolkits.get(name);
      if (!name || !toolkit) continue;
      this.ruleSets.set(path, toolkit.rules);
      if (summary.facts)
        this.files.set(
          path,
          new LoadedFile(path, source.hash, summary.facts, name, toolkit.language, toolkit.rules, ir),
        );
    }
  }

  scanned(): ScannedFile[] {
    return Array.from(this.taken, ([path, { summary }]) => {
      const kind = fileKindOf(path);
      // A file with no grammar is code only if its language found some in it.
      const language = kind && (kind.grammar || summary.facts) ? kind.name : undefined;
      return {
        path,
        language,
        lines: summary.lines,
        parsed: language !== undefined && summary.faults.length === 0,
        imports: summary.facts?.imports ?? [],
      };
    });
  }

  inventory(): { sinks: Sink[]; blindSpots: BlindSpot[] } {
    const { listed, blindSpots } = this.start();
    return {
      sinks: listed.map(({ sink }) => sink),
      blindSpots: [...[...this.taken.values()].flatMap(blindSpotsOf), ...blindSpots],
    };
  }

  /** Sinks by name alone, in the parts of a file that would not parse. */
  searchText(path: string): Sink[] {
    const [file, rules] = [this.taken.get(path), this.ruleSets.get(path)];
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
    return this.start().entries.map(({ point }) => point);
  }

  analyse(entryPoints: readonly EntryPoint[], sinks: readonly Sink[]): Analysis {
    const started = this.start();
    const wanted = new Set(entryPoints.map(entryKey));
    const entriesByFile = new Map<LoadedFile, Entry[]>();
    for (const { point, analysis } of started.entries)
      if (analysis && wanted.has(entryKey(point))) append(entriesByFile, analysis.file, analysis.entry);
    this.records = new MergedRecords();
    for (const file of this.files.values()) this.analyseOne(started, file, entriesByFile.get(file) ?? []);
    this.cache.flush();
    return this.decide(started, sinks);
  }

  callGraph(): CallGraph {
    return callGraphOf(this.records, this.files);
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

  private start(): Started {
    if (this.started) return this.started;
    const sources = [...this.taken.values()].map(({ source }) => source);
    const layout = sha256(sources.map(({ path, hash }) => (this.files.has(path) ? path : path + hash)).join('\n'));
    const machine = new Machine(new Program(this.files, projectFilesOf(sources), layout));
    const found = startUp(machine);
    const unique = new Map<string, FoundEntry>();
    for (const entry of found.entries) if (!unique.has(entryKey(entry.point))) unique.set(entryKey(entry.point), entry);
    const entries = [...unique.values()].sort(
      ({ point: left }, { point: right }) => compareText(left.file, right.file) || left.line - right.line,
    );
    this.started = { ...found, entries, machine, listed: listSinks(this.files, entries, machine.flags) };
    return this.started;
  }

  private analyseOne({ machine, digests }: Started, file: LoadedFile, entries: Entry[]): void {
    const { dependencies } = machine.program;
    const library = this.options.threatModel === 'library';
    const asked = entries.map(({ step, function: index, handler, returns }) => [
      step.file,
      step.at,
      step.note,
      index,
      handler.bindings,
      returns,
    ]);
    const key = `record ${sha256(JSON.stringify([file.hash, asked, library, [...digests.values()].filter((_, position) => file.facts.template || [...digests.keys()][position] === file.language), [...machine.flags]]))} ${file.path}`;
    const cached = this.cache.record(key);
    if (cached && dependencies.digest(cached.buckets) === cached.digest) {
      this.records.add(cached.record);
      return;
    }
    dependencies.take();
    const record = analyseFile(machine, file, entries, library);
    const buckets = dependencies.take();
    this.cache.putRecord(key, () => ({ buckets, digest: dependencies.digest(buckets), record }));
    this.records.add(record);
  }

  private decide({ listed }: Started, sinks: readonly Sink[]): Analysis {
    const { records, files } = this;
    const { categories } = this.toolkits;
    const judge = new Judge(records, files);
    const sites = new Map(listed.map(({ sink, site }) => [sink.id, site]));
    const ids = new Map(
      sinks.map((sink) => [placeKey(sink.file, positionOf(sink.line, sink.column), sink.category), sink.id]),
    );
    const addedSinks: Sink[] = [];
    for (const [key, { file, at, category, symbol, byName }] of records.observations) {
      if (ids.has(key) || !categories.get(category).inventory) continue;
      const sink = sinkAt(file, { at, symbol, category, resolution: byName ? 'by_name' : 'resolved' });
      // A sink that the caller left out of its list stays out.
      if (sites.has(sink.id)) continue;
      addedSinks.push(sink);
      ids.set(key, sink.id);
    }
    const verdicts = [...sinks, ...addedSinks].map(
      ({ id, file: path, line, column, category, resolution }): SinkVerdict => {
        const [file, at] = [files.get(path), positionOf(line, column)];
        const seen = records.observations.get(placeKey(path, at, category));
        const site = sites.get(id) ?? (file && seen && { at, function: functionIndexAt(file, line) });
        const unseen = resolution === 'text' ? 'it lies in code that would not parse' : 'the engine knows no sink here';
        return {
          id,
          file: path,
          line,
          category,
          ...(file && site ? judge.decide(file, site, seen) : { verdict: 'undecided', reason: unseen }),
        };
      },
    );
    const blindSpots = [
      ...new Map(records.blindSpots.map((spot) => [`${spot.file}:${spot.line}:${spot.kind}`, spot])).values(),
    ];
    const checked = { files: this.taken, entryPoints: this.entryPoints(), conducts: records.conducts, categories };
    return { verdicts, flaws: withChecks(flawsOf(records, categories, ids), checked), addedSinks, blindSpots };
  }
}

function entryKey({ type, file, line, method, path, handler }: EntryPoint): string {
  return [type, file, line, method, path, handler?.file, handler?.line].join(' ');
}
