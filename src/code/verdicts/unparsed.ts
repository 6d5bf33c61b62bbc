// What a file's faults take away from the proofs. Code that was not parsed may assign, return or call anything.
import type { Fault } from '../intake/faults.js';
import type { Project } from '../project/project.js';
import type { SinkVerdict } from '../results.js';
import type { MergedRecords } from './merged.js';

type Decision = Pick<SinkVerdict, 'verdict' | 'reason' | 'cause'>;

interface Damage {
  file: string;
  fault: Fault;
}

export interface ClearedPlace {
  file: string;
  /** The id of the function that holds the sink. */
  holder: string;
  /** The argument is a literal, so no other code has a say in it. */
  isLiteral: boolean;
  /** The proof is that every caller passes a harmless value. */
  restsOnCallers: boolean;
}

export class Unparsed {
  private readonly inFile = new Map<string, Damage>();
  /** Functions whose own text has a fault. */
  private readonly broken = new Map<string, Damage>();
  /** Functions that may use what a broken one returns, and those that broken code may call. */
  private readonly above: Map<string, Damage>;
  private readonly below: Map<string, Damage>;

  constructor(
    private readonly project: Project,
    records: MergedRecords,
  ) {
    const named = new Map<string, Damage>();
    for (const [file, { summary }] of project.taken) {
      const [fault] = summary.faults;
      if (!fault) continue;
      const damage = { file, fault };
      this.inFile.set(file, damage);
      this.markBroken(damage, summary.faults);
      for (const name of summary.unreadNames ?? []) named.set(`${project.languageOf(file)} ${name}`, damage);
    }
    const called = new Map<string, Damage>();
    for (const file of named.size > 0 ? project.files.values() : []) {
      for (const [index, { name, owner }] of file.facts.functions.entries()) {
        const isConstructor = /^(?:constructor|__init__|__construct|initialize|<init>)$/.test(name);
        const written = isConstructor ? (file.facts.classes[owner ?? -1]?.name ?? name) : name;
        const damage = named.get(`${file.language} ${written.toLowerCase()}`);
        if (damage) called.set(file.functionId(index), damage);
      }
    }
    this.above = spread(this.broken, records.callers);
    this.below = spread(new Map([...called, ...this.broken]), records.callees);
  }

  /** For a sink that only a search of the text found. */
  unseen(file: string): Decision {
    return this.inFile.get(file)?.fault.isOurs
      ? { verdict: 'undecided', cause: 'engine_fault', reason: 'the engine failed on its file' }
      : { verdict: 'undecided', cause: 'not_parsed', reason: 'it lies in code that would not parse' };
  }

  /** What is left of a decision. Input that was shown to arrive still does. */
  limit(decision: Decision, { file, holder, isLiteral, restsOnCallers }: ClearedPlace): Decision {
    if (decision.verdict === 'reached' || decision.cause === 'engine_fault') return decision;
    const farther = (): Damage | undefined =>
      this.inFile.get(file) ?? this.above.get(holder) ?? (restsOnCallers ? this.below.get(holder) : undefined);
    const damage = this.broken.get(holder) ?? (decision.verdict === 'cleared' && !isLiteral ? farther() : undefined);
    if (!damage) return decision;
    const { fault } = damage;
    const reason = `code at ${damage.file}:${fault.line} was not parsed, and may change the value`;
    return { verdict: 'undecided', cause: fault.isOurs ? 'engine_fault' : 'not_parsed', reason };
  }

  /** A fault inside a function breaks it, and all that is nested with it. Any other may have misplaced the whole file. */
  private markBroken({ file: path }: Damage, faults: readonly Fault[]): void {
    const file = this.project.files.get(path);
    if (!file) return;
    const functions = file.facts.functions.map(({ line, endLine }, index) => ({ line, endLine, index }));
    const inOrder = functions.slice(1).sort((left, right) => left.line - right.line || right.endLine - left.endLine);
    const groups: { line: number; endLine: number; indexes: number[] }[] = [];
    for (const { line, endLine, index } of inOrder) {
      const last = groups.at(-1);
      if (last && endLine <= last.endLine) last.indexes.push(index);
      else groups.push({ line, endLine, indexes: [index] });
    }
    let at = 0;
    for (const fault of faults.toSorted((left, right) => left.line - right.line)) {
      while ((groups[at]?.endLine ?? fault.line) < fault.line) at++;
      const group = groups[at];
      // On a function's first or last line, a fault may lie outside it, or have ended it early.
      const isInside = group !== undefined && group.line < fault.line && fault.endLine < group.endLine;
      const indexes = isInside ? group.indexes.splice(0) : functions.map(({ index }) => index);
      for (const index of indexes) this.broken.set(file.functionId(index), { file: path, fault });
      if (!isInside) return;
    }
  }
}

function spread(from: ReadonlyMap<string, Damage>, edges: ReadonlyMap<string, Set<string>>): Map<string, Damage> {
  const reached = new Map(from);
  for (const [id, damage] of reached)
    for (const next of edges.get(id) ?? []) if (!reached.has(next)) reached.set(next, damage);
  return reached;
}
