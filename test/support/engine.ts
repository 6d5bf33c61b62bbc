import { join } from 'node:path';
import { expect } from 'vitest';
import { Codebase } from '../../src/code/codebase.js';
import { readAs } from '../../src/code/names/source-kinds.js';
import { loadRules } from '../../src/code/rules/load.js';
import { sha256 } from '../../src/core/hash.js';
import { scratchFolder } from './scratch.js';

// A fault in a lowering should fail its test, not turn into a blind spot.
process.env.PROBATIVE_DEBUG = '1';

interface Options {
  /** The text of a `--rules` file. */
  rules?: string;
  threatModel?: 'application' | 'library';
  cache?: Parameters<typeof Codebase.open>[1]['cache'];
}

export function openCodebase(files: Record<string, string>, options: Options = {}): Promise<Codebase> {
  const sources = Object.entries(files).map(([path, text]) => ({
    path,
    readAs: readAs(path, text),
    hash: sha256(text),
    read: () => text,
  }));
  const ruleFiles = options.rules ? [join(scratchFolder({ 'rules.yaml': options.rules }), 'rules.yaml')] : [];
  return Codebase.open(sources, { ...options, rules: loadRules(ruleFiles) });
}

/** Runs the whole engine, in this process, on files given as text. */
export async function analyse(files: Record<string, string>, options: Options = {}) {
  const codebase = await openCodebase(files, options);
  const inventory = codebase.inventory();
  const entryPoints = codebase.entryPoints();
  const analysis = await codebase.analyse(entryPoints, inventory.sinks);
  for (const { file, line, verdict, cause } of analysis.verdicts) {
    expect(cause !== undefined, `${file}:${line} has a cause only if it is undecided`).toBe(verdict === 'undecided');
    expect(cause, `${file}:${line}`).not.toBe('engine_fault');
  }
  return {
    ...analysis,
    codebase,
    entryPoints,
    sinks: inventory.sinks,
    blindSpots: [...inventory.blindSpots, ...analysis.blindSpots],
    /** Such as `GET /api/users/:id`, or `cron * * * * *`, sorted. */
    routes: entryPoints.map(({ type, method, path }) => `${type === 'http' ? method : type} ${path}`).sort(),
  };
}

/**
 * Checks the engine against comments in the files. `flaw: sql-injection` marks a line that must be reported, and
 * `cleared` or `undecided` at the end of a comment marks a sink's verdict. No other line may be reported, except under
 * the rules in `ignore`.
 */
export async function expectMarked(files: Record<string, string>, options: Options & { ignore?: RegExp } = {}) {
  const result = await analyse(files, options);
  const lines = Object.entries(files).flatMap(([file, text]) =>
    text.split('\n').map((line, index) => ({ place: `${file}:${index + 1}`, line })),
  );
  const marked = lines.flatMap(({ place, line }) =>
    [...line.matchAll(/flaw: ([\w-]*\w)/g)].map(([, rule]) => `${place} ${rule}`),
  );
  const markedRules = new Set(marked.map((mark) => mark.split(' ')[1]));
  // Flaws that are not flows appear in almost any fixture, so they count only in a test that marks one of their kind.
  const counted = result.flaws.filter(
    ({ rule, sinkId }) => (sinkId || markedRules.has(rule) || options.ignore) && !options.ignore?.test(rule),
  );
  expect(counted.map(({ file, line, rule }) => `${file}:${line} ${rule}`).sort()).toEqual(marked.sort());
  for (const { file, line, rule, sinkId } of counted) {
    const sink = result.verdicts.find(({ id }) => id === sinkId);
    expect(sink?.verdict, `${file}:${line} ${rule}: ${sink?.reason}`).not.toBe('cleared');
  }
  for (const { place, line } of lines) {
    const [, verdict] = /(?:\/\/|#|<!--|\/\*) (cleared|undecided)\b/.exec(line) ?? [];
    const here = result.verdicts.filter(({ file, line: number }) => `${file}:${number}` === place);
    if (verdict)
      expect([...new Set(here.map((sink) => sink.verdict))], `${place}: ${here.map(({ reason }) => reason)}`).toEqual([
        verdict,
      ]);
  }
  return result;
}
