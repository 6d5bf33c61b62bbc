import { defineConfig } from 'vitest/config';

/** These load and warm up the whole engine, which costs more than most of their tests. So files of one group share a process. */
const SHARING = {
  engine: ['src/code/**/*.test.ts'],
  audit: ['src/audit/**/*.test.ts', 'test/audit-{gate,steering,policy,sources,coverage}*.test.ts'],
};

export default defineConfig({
  test: {
    exclude: ['test/fixtures/**'],
    setupFiles: ['test/support/setup.ts'],
    // Most tests wait on a child process, so no core needs to be kept free.
    maxWorkers: '100%',
    // These only end a hang. No test asserts on time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      ...Object.entries(SHARING).map(([name, include]) => ({
        extends: true as const,
        test: { name, include, isolate: false, restoreMocks: true },
      })),
      {
        extends: true,
        test: {
          name: 'others',
          include: ['src/**/*.test.ts', 'test/**/*.test.ts'],
          exclude: Object.values(SHARING).flat(),
        },
      },
    ],
  },
});
