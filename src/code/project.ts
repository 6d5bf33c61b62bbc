// The project's files, started up and ready to be analysed one by one.
import { compareText, sha256 } from '../core/hash.js';
import { accessMap } from './access/access-map.js';
import type { RouteAccess } from './access/result.js';
import { LoadedFile, Program } from './flow/program/program.js';
import type { FileRecord } from './flow/recorder.js';
import { analyseFile, type Entry } from './flow/roots.js';
import { Machine } from './flow/state/machine.js';
import type { EngineCache } from './intake/cache.js';
import type { TakenFile } from './intake/intake.js';
import { projectFilesOf } from './intake/project-files.js';
import type { Toolkits } from './intake/toolkits.js';
import type { FileIR } from './ir/ir.js';
import { kindOfSource } from './languages/extensions.js';
import type { EntryPoint } from './project-map.js';
import { append, type RuleSet } from './rules/rule-set.js';
import { withMasks } from './secrets/veil.js';
import { type FoundEntry, type StartUp, startUp } from './wiring/start-up.js';

function entryKey({ type, file, line, method, path, handler }: EntryPoint): string {
  return [type, file, line, method, path, handler?.file, handler?.line].join(' ');
}

export type OnStage = (stage: 'start-up' | 'analysis', done: number, total: number) => void;

export class Project {
  private started: (StartUp & { machine: Machine }) | undefined;

  private routes: RouteAccess[] | undefined;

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
    const machine = new Machine(new Program(this.files, projectFilesOf(sources), layout));
    const begun = new Set<LoadedFile>();
    const found = startUp(machine, (file) => this.onStage?.('start-up', begun.add(file).size - 1, this.files.size));
    for (const { point } of found.entries) point.path = withMasks(point.path);
    const unique = new Map<string, FoundEntry>();
    for (const entry of found.entries) if (!unique.has(entryKey(entry.point))) unique.set(entryKey(entry.point), entry);
    const entries = [...unique.values()].sort(
      ({ point: left }, { point: right }) => compareText(left.file, right.file) || left.line - right.line,
    );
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
  records(entryPoints: readonly EntryPoint[], library: boolean, cache: EngineCache): [LoadedFile, FileRecord][] {
    const { machine, digests, entries: found } = this.start();
    const { dependencies } = machine.program;
    const wanted = new Set(entryPoints.map(entryKey));
    const entriesByFile = new Map<LoadedFile, Entry[]>();
    for (const { point, analysis } of found) {
      if (analysis && wanted.has(entryKey(point))) append(entriesByFile, analysis.file, analysis.entry);
    }
    const records = Array.from(this.files.values(), (file, done): [LoadedFile, FileRecord] => {
      this.onStage?.('analysis', done, this.files.size);
      const entries = entriesByFile.get(file) ?? [];
      const asked = entries.map(({ step, handler, ...entry }) => [
        step,
        entry.function,
        handler.bindings,
        entry.returns,
      ]);
      const startUps = file.facts.template ? [...digests.values()] : digests.get(file.language);
      const key = `record ${sha256(JSON.stringify([file.hash, asked, library, startUps, [...machine.flags]]))} ${file.path}`;
      const cached = cache.record(key);
      if (cached && dependencies.digest(cached.buckets) === cached.digest) return [file, cached.record];
      dependencies.take();
      const record = analyseFile(machine, file, entries, library);
      const buckets = dependencies.take();
      cache.putRecord(key, () => ({ buckets, digest: dependencies.digest(buckets), record }));
      return [file, record];
    });
    this.onStage?.('analysis', this.files.size, this.files.size);
    cache.flush();
    return records;
  }
}
