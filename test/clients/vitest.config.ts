import { defineConfig } from 'vitest/config';

// Apart from `npm test`: these need the installed clients and the namespace that `npm run test:clients` sets up.
export default defineConfig({
  test: {
    include: ['test/clients/**/*.client.ts'],
    setupFiles: ['test/support/setup.ts'],
    fileParallelism: false,
    testTimeout: 300_000,
  },
});
