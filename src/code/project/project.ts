// The project's files, started up and ready to be analysed one by one. Each thread that analyses has its own.
import { compareText, sha256 } from '../../core/hash.js';
import { Machine } from '../flow/machine.js';
import { LoadedFile, Program } from '../flow/program.js';
import { analyseFile, type Entry } from '../flow/roots.js';
import type { CachedRecord } from '../intake/cache.js';
import type { TakenFile } from '../intake/intake.js';
import { projectFilesOf } from '../intake/project-files.js';
import type { Toolkits } from '../intake/toolkits.js';
import type { FileIR } from '../ir/ir.js';
import { fileKindOf } from '../languages/extensions.js';
import type { EntryPoint } from '../project-map.js';
import { append, type RuleSet } from '../rules/rule-set.js';
import { type FoundEntry, type StartUp, startUp } from '../wiring/start-up.js';

/** What an analysis is asked for. Plain data, so that another thread can be asked the same. */
export interface Request {
  /** The `entryKey` of each entry point to start from. */
  entryKeys: string[];
  library: boolean;
}

/** The analysis of one file. */
export interface Job {
  file: LoadedFile;
  /** Names its result in the cache. */
  key(): string;
  /** Whether nothing that an earlier result looked up has changed. */
  accepts(cached: CachedRecord): boolean;
  run(): CachedRecord;
}

export function entryKey({ type, file, line, method, path, handler }: EntryPoint): string {
  return [type, file, line, method, path, handler?.file, handler?.line].join(' ');
}

export class Project {
  private started: (StartUp & { machine: Machine }) | undefined;

  private constructor(
    /** Every file, sorted by path, and those among them that hold code. */
    readonly taken: ReadonlyMap<string, TakenFile>,
    readonly files: ReadonlyMap<string, LoadedFile>,
    readonly toolkits: Toolkits,
    private readonly ruleSets: ReadonlyMap<string, RuleSet>,
  ) {}

  static async of(given: Iterable<TakenFile>, toolkits: Toolkits): Promise<Project> {
    const sorted = [...given].sort((left, right) => compareText(left.source.path, right.source.path));
    const files = new Map<string, LoadedFile>();
    const ruleSets = new Map<string, RuleSet>();
    for (const { source, summary, ir } of sorted) {
      const { path, hash } = source;
      const name = fileKindOf(path)?.language;
      if (!name) continue;
      const { language, rules } = await toolkits.get(name);
      ruleSets.set(name, rules);
      const decode = (): FileIR => JSON.parse(new TextDecoder().decode(ir())) as FileIR;
      if (summary.facts) files.set(path, new LoadedFile(path, hash, summary.facts, name, language, rules, decode));
    }
    return new Project(new Map(sorted.map((file) => [file.source.path, file])), files, toolkits, ruleSets);
  }

  rulesOf(path: string): RuleSet | undefined {
    return this.ruleSets.get(fileKindOf(path)?.language ?? '');
  }

  start(): StartUp & { machine: Machine } {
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
    this.started = { ...found, entries, machine };
    return this.started;
  }

  /** One for each file with code, in order. No job's result depends on another's having run. */
  jobs({ entryKeys, library }: Request): Job[] {
    const { machine, digests, entries: found } = this.start();
    const { dependencies } = machine.program;
    const wanted = new Set(entryKeys);
    const entriesByFile = new Map<LoadedFile, Entry[]>();
    for (const { point, analysis } of found) {
      if (analysis && wanted.has(entryKey(point))) append(entriesByFile, analysis.file, analysis.entry);
    }
    return Array.from(this.files.values(), (file) => {
      const entries = entriesByFile.get(file) ?? [];
      return {
        file,
        key() {
          const asked = entries.map(({ step, handler, ...entry }) => [
            step,
            entry.function,
            handler.bindings,
            entry.returns,
          ]);
          const startUps = file.facts.template ? [...digests.values()] : digests.get(file.language);
          return `record ${sha256(JSON.stringify([file.hash, asked, library, startUps, [...machine.flags]]))} ${file.path}`;
        },
        accepts: ({ buckets, digest }) => dependencies.digest(buckets) === digest,
        run() {
          dependencies.take();
          const record = analyseFile(machine, file, entries, library);
          const buckets = dependencies.take();
          return { buckets, digest: dependencies.digest(buckets), record };
        },
      };
    });
  }
}
