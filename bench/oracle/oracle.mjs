// Compares what programs did with what the engine says of them, and shrinks those on which it is wrong.
import { drawProgram } from './grammar.mjs';
import { fileNameOf, run } from './runtimes.mjs';
import { fileToAudit, holdsCanary } from './writing.mjs';

const PROGRAMS_IN_A_RUN = 1000;
const PROGRAMS_IN_AN_AUDIT = 25;
const SHRINKING_ROUNDS = 8;

/** `verdictsOf(path, text)` is the engine. Gives each program that compiled, with its sinks. */
async function compare(grammar, all, verdictsOf, rejected = []) {
  const { programs, records, rejected: complaints } = run(grammar, all);
  rejected.push(...complaints);
  const results = programs.map((program, index) => ({ program, records: records[index], sinks: [] }));
  for (let first = 0; first < programs.length; first += PROGRAMS_IN_AN_AUDIT) {
    const part = (items) => items.slice(first, first + PROGRAMS_IN_AN_AUDIT);
    const text = fileToAudit(grammar, part(programs), part(records));
    const byLine = new Map((await verdictsOf(fileNameOf(grammar.language), text)).map((one) => [one.line, one]));
    for (const [offset, code] of text.split('\n').entries()) {
      const [, index, place] = / sink (\d+) (\w+)$/.exec(code) ?? [];
      if (!index) continue;
      const result = results[first + Number(index)];
      const { verdict, reason, cause } = byLine.get(offset + 1) ?? { verdict: 'missing', reason: 'no sink is listed' };
      const values = result.records.get(Number(place)) ?? [];
      const isProbe = place === 'probe';
      const arrived = isProbe || values.some(holdsCanary);
      const isWrong =
        verdict === 'missing' ||
        cause === 'engine_fault' ||
        (verdict === 'cleared' && (arrived || (values.length > 0 && reason.startsWith('dead branch'))));
      result.sinks.push({ code: code.trim(), verdict, reason, isProbe, arrived, isWrong });
    }
  }
  return results;
}

const isFailure = ({ sinks }) => sinks.some(({ isWrong }) => isWrong);

export async function trial(grammar, { seed, count }, verdictsOf) {
  const totals = { programs: 0, probes: 0, arrived: 0, found: 0, harmless: 0, cleared: 0, wrong: 0 };
  const [failures, rejected] = [[], []];
  // Programs that do not compile are made up for.
  for (let drawn = 0; totals.programs < count && drawn < count * 2; ) {
    const length = Math.min(PROGRAMS_IN_A_RUN, count - totals.programs);
    const programs = Array.from({ length }, () => drawProgram(grammar, seed, drawn++));
    const results = await compare(grammar, programs, verdictsOf, rejected);
    totals.programs += results.length;
    failures.push(...results.filter(isFailure));
    for (const { verdict, isProbe, arrived, isWrong } of results.flatMap(({ sinks }) => sinks)) {
      totals[isProbe ? 'probes' : arrived ? 'arrived' : 'harmless']++;
      if (isWrong) totals.wrong++;
      if (arrived && !isProbe && verdict === 'reached') totals.found++;
      if (!arrived && verdict === 'cleared') totals.cleared++;
    }
  }
  return { totals, failures, rejected };
}

const sizeOf = (nodes) =>
  nodes.reduce(
    (size, { production, children }) => size + (production.isSimple ? 1 : 4) + sizeOf(Object.values(children).flat()),
    0,
  );

function* smallerBlocks(statements) {
  for (const [index, statement] of statements.entries()) {
    if (statements.length > 1) yield statements.toSpliced(index, 1);
    for (const inner of Object.values(statement.children).filter(Array.isArray))
      if (!JSON.stringify(inner).match(/"needs":\["/)) yield statements.toSpliced(index, 1, ...inner);
    for (const smaller of smallerNodes(statement)) yield statements.with(index, smaller);
  }
}

function* smallerNodes(node) {
  for (const [key, child] of Object.entries(node.children)) {
    const isBlock = Array.isArray(child);
    const inner = isBlock || child.production.isSimple ? [] : Object.values(child.children);
    const alike = inner.filter(({ production }) => production?.kind === child.production.kind);
    for (const other of isBlock ? smallerBlocks(child) : [...alike, ...smallerNodes(child)])
      yield { ...node, children: { ...node.children, [key]: other } };
  }
}

/** Shrinks all failures together, since one run of a compiler costs about as much as a hundred programs. */
export async function shrink(grammar, failures, verdictsOf) {
  const best = [...failures];
  let open = [...best.keys()];
  for (let round = 0; round < SHRINKING_ROUNDS && open.length > 0; round++) {
    let number = 0;
    const candidates = open.flatMap((origin) => {
      const { program } = best[origin];
      const alone = program.body.length > 2 ? program.body.map((statement) => [statement]) : [];
      return [...alone, ...smallerBlocks(program.body)].map((body) => ({ ...program, body, origin, number: number++ }));
    });
    const improved = new Set();
    for (const result of (await compare(grammar, candidates, verdictsOf)).filter(isFailure)) {
      const { origin, body } = result.program;
      if (sizeOf(body) >= sizeOf(best[origin].program.body)) continue;
      best[origin] = result;
      improved.add(origin);
    }
    open = [...improved];
  }
  return best;
}

/** The program as it was audited, without the sinks at its end on which the engine was right. */
export function describe(grammar, { program, records, sinks }) {
  const bare = { 'audit-file': '‹programs›', 'audit-program': '‹globals›\n‹body›\n' };
  const text = fileToAudit({ ...grammar, texts: { ...grammar.texts, ...bare } }, [program], [records]);
  let next = 0;
  const lines = text.split('\n').flatMap((line) => {
    const [tag] = / \S+ (sink \d+ \w+|end of \d+)$/.exec(line) ?? [];
    if (!tag?.includes('sink')) return tag || line.trim() === '' ? [] : [line];
    const { isWrong, reason } = sinks[next++];
    if (isWrong) return [`${line.replace(tag, '')}    <- ${reason.split(':')[0]}`];
    return line.startsWith(' ') ? [line.replace(tag, '')] : [];
  });
  return lines.join('\n');
}
