import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

// Property tests repeat exactly. bench/ sets these variables for longer runs.
fc.configureGlobal({ seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 100) });

// No test may touch the user's own store.
const home = mkdtempSync(join(tmpdir(), 'probative-home-'));
process.env.PROBATIVE_HOME = home;
afterAll(() => rmSync(home, { recursive: true, force: true }));
