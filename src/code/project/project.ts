// The project's files, started up and ready to be analysed one by one.
import { compareText, sha256 } from '../../core/hash.js';
import { accessMap } from '../access/access-map.js';
import type { RouteAccess } from '../access/result.js';
import { CHECKS } from '../checks/watch/watch.js';
import type { FileRecord } from '../flow/recorder.js';
import type { Entry } from '../flow/roots/entries.js';
import { analyseFile } from '../flow/roots/file.js';
import { Machine } from '../flow/state/machine.js';
import { LoadedFile, Program } from '../index/program.js';
import type { EngineCache } from '../intake/cache.js';
import type { TakenFile } from '../intake/intake.js';
import { projectFilesOf } from '../intake/project-files.js';
import type { Toolkits } from '../intake/toolkits.js';
import type { FileIR } from '../ir/ir.js';
import { kindOfSource } from '../names/file-kinds.js';
import type { EntryPoint } from '../project-map.js';
import { append, type RuleSet } from '../rules/rule-set.js';
import { withMasks } from '../secrets/veil.js';
import { type FoundEntry, type StartUp, startUp } from '../wiring/start-up.js';
import { type Analysed, type Order, shareAmongThreads } from './threads.js';

export function entryKey({ type, file, line, method, path, handler }: EntryPoint): string {
  return [type, file, line, method, path, handler?.file, handler?.line].join(' ');
}

export type OnStage = (stage: 'start-up' | 'analysis', done: number, total: number) => void;

export class Project {
  private started: (StartUp & { machine: Machine }) | undefined;

  private routes: RouteAccess[] | undefined;
  private startUpMs = 0;

  private constructor(
    /** Every file, sorted by path, and those among them that hold code. */
    readonly taken: ReadonlyMap<string, TakenFile>,
    readonly files: ReadonlyMap<string, LoadedFile>,
    readonly toolkits: Toolkits,
    private readonly ruleSets: ReadonlyMap<string, RuleSet>,
    private readonly onStage?: OnStage,
  ) {}

  static async of(given: Iterable<TakenFile>, toolkits: Toolkits, onStage?: OnStage): Promise<Project> {
    const sorted = [...given].sort((left, right) => compareText(left.source.path, right.source.path));
    const files = new Map<string, LoadedFile>();
    const ruleSets = new Map<string, RuleSet>();
    for (const { source, summary, ir } of sorted) {
      const { path, hash } = source;
      const name = kindOfSource(source)?.language;
      if (!name) continue;
      const { language, rules } = await toolkits.get(name);
      ruleSets.set(name, rules);
      const decode = (): FileIR => JSON.parse(new TextDecoder().decode(ir())) as FileIR;
      if (summary.facts) files.set(path, new LoadedFile(path, hash, summary.facts, name, language, rules, decode));
    }
    return new Project(new Map(sorted.map((file) => [file.source.path, file])), files, toolkits, ruleSets, onStage);
  }

  languageOf(path: string): string | undefined {
    return kindOfSource(this.taken.get(path)?.source ?? { path })?.language;
  }

  rulesOf(path: string): RuleSet | undefined {
    return this.ruleSets.get(this.languageOf(path) ?? '');
  }

  start(): StartUp & { machine: Machine } {
    if (this.started) return this.started;
    const sources = [...this.taken.values()].map(({ source }) => source);
    const layout = sha256(sources.map(({ path, hash }) => (this.files.has(path) ? path : path + hash)).join('\n'));
    const machine = new Machine(new Program(this.files, projectFilesOf(sources), layout), CHECKS);
    const began = performance.now();
    const begun = new Set<LoadedFile>();
    const found = startUp(machine, (file) => this.announce(machine, 'start-up', begun.add(file).size - 1));
    for (const { point } of found.entries) point.path = withMasks(point.path);
    const unique = new Map<string, FoundEntry>();
    for (const entry of found.entries) if (!unique.has(entryKey(entry.point))) unique.set(entryKey(entry.point), entry);
    const entries = [...unique.values()].sort(
      ({ point: left }, { point: right }) => compareText(left.file, right.file) || left.line - right.line,
    );
    this.startUpMs = performance.now() - began;
    this.started = { ...found, entries, machine };
    return this.started;
  }

  /** Any file may hold a guard, so the cached map is for exactly these files. */
  access(cache: EngineCache): RouteAccess[] {
    if (this.routes) return this.routes;
    const started = this.start();
    const { byLanguage, user } = this.toolkits.bundle;
    const key = `access ${sha256([...this.taken].map(([path, { source }]) => path + source.hash).join('\n'))}`;
    const found = cache.once(key, () => accessMap(started, (name) => [...(byLanguage[name] ?? []), ...user]));
    this.routes = found.map((access, index) => ({ ...access, point: (started.entries[index] as FoundEntry).point }));
    return this.routes;
  }

  /** Each file's record, from the cache where nothing that it looked up has changed. None depends on another's. */
  async records(
    entryPoints: readonly EntryPoint[],
    library: boolean,
    cache: EngineCache,
  ): Promise<[LoadedFile, FileRecord][]> {
    const { machine, digests } = this.start();
    const { dependencies } = machine.program;
    const entryKeys = entryPoints.map(entryKey);
    const entriesByFile = this.entriesByFile(entryKeys);
    const records = new Map<string, FileRecord>();
    const missing = new Map<string, string>();
    for (const file of this.files.values()) {
      const asked = entriesByFile
        .get(file.path)
        ?.map(({ step, handler, ...entry }) => [step, entry.function, handler.bindings, entry.returns]);
      const startUps = file.facts.template ? [...digests.values()] : digests.get(file.language);
      const key = `record ${sha256(JSON.stringify([file.hash, asked, library, startUps, [...machine.flags]]))} ${file.path}`;
      const cached = cache.record(key);
      if (cached && dependencies.digest(cached.buckets) === cached.digest) records.set(file.path, cached.record);
      else missing.set(file.path, key);
    }
    const routesIn = (path: string): number => entriesByFile.get(path)?.length ?? 0;
    const analysed = await shareAmongThreads({
      // The costly ones first, so that no thread is left alone with one at the end.
      paths: [...missing.keys()].sort((left, right) => routesIn(right) - routesIn(left)),
      startUpMs: this.startUpMs,
      analyse: this.analyser(entryKeys, library),
      order: () => this.order(entryKeys, library),
      meanwhile: () => this.access(cache),
      onTaken: (count) => this.announce(machine, 'analysis', records.size + count),
    });
    for (const [path, { record, buckets }] of analysed) {
      records.set(path, record);
      cache.putRecord(missing.get(path) as string, () => ({ buckets, digest: dependencies.digest(buckets), record }));
    }
    this.access(cache);
    machine.onWork = () => {};
    this.onStage?.('analysis', this.files.size, this.files.size);
    cache.flush();
    return Array.from(this.files.values(), (file) => [file, records.get(file.path) as FileRecord]);
  }

  analyser(entryKeys: readonly string[], library: boolean): (path: string) => Analysed {
    const { machine } = this.start();
    const { dependencies } = machine.program;
    const entriesByFile = this.entriesByFile(entryKeys);
    return (path) => {
      dependencies.take();
      const record = analyseFile(machine, this.files.get(path) as LoadedFile, entriesByFile.get(path) ?? [], library);
      return { record, buckets: dependencies.take() };
    };
  }

  order(entryKeys: string[], library: boolean): Omit<Order, 'paths' | 'next'> {
    const files = Array.from(this.taken.values(), ({ source: { path, readAs, hash, read }, summary, ir }) => ({
      path,
      readAs,
      hash,
      summary,
      text: read(),
      ir: summary.facts && ir(),
    }));
    return { bundle: this.toolkits.bundle, files, entryKeys, library };
  }

  /** Gives the count now, and again during the work that follows. */
  private announce(machine: Machine, stage: Parameters<OnStage>[0], done: number): void {
    machine.onWork = () => this.onStage?.(stage, done, this.files.size);
    machine.onWork();
  }

  private entriesByFile(entryKeys: readonly string[]): Map<string, Entry[]> {
    const wanted = new Set(entryKeys);
    const byFile = new Map<string, Entry[]>();
    for (const { point, analysis } of this.start().entries) {
      if (analysis && wanted.has(entryKey(point))) append(byFile, analysis.file.path, analysis.entry);
    }
    return byFile;
  }
}
