import { once } from 'node:events';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { probative } from './support/cli.js';

const FIXTURE = fileURLToPath(new URL('./fixtures/express-routes/', import.meta.url));

/** Express keeps a mount's prefix only as a matcher, so its table gives each route's method and own path. */
function tableOf(router) {
  return router.stack.flatMap(({ route, handle }) => {
    if (!route) return handle.stack ? tableOf(handle) : [];
    return [route.path]
      .flat()
      .flatMap((path) => Object.keys(route.methods).map((method) => `${method.toUpperCase()} ${path}`));
  });
}

test("the entry points are Express's own routes: each is served, and none is left over", async () => {
  const app = createRequire(FIXTURE)('./app.js').createApp();
  const server = app.listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const { entry_points } = JSON.parse((await probative(['map', FIXTURE, '--format', 'json'])).stdout);

  const served: string[] = [];
  for (const { method, path } of entry_points) {
    const response = await fetch(`http://127.0.0.1:${server.address().port}${path.replace(/:\w+/g, '7')}`, { method });
    expect(response.status, `${method} ${path}`).toBe(200);
    const { pattern } = await response.json();
    served.push(`${method} ${[pattern].flat().find((own) => path.endsWith(own))}`);
  }
  expect(served.sort()).toEqual(tableOf(app.router).sort());
  expect(served).toHaveLength(12);
});
