import { expect, test } from 'vitest';
import { analyse } from '../../../../test/support/engine.js';

const BUSY = `[${'n,'.repeat(900)}];`;

test('start-up stops following a costly call that adds no route, and still finds the routes after it', async () => {
  const { routes, blindSpots } = await analyse({
    'app.js': `const express = require('express');
function work(n) { ${BUSY} }
function addRoute(app, name) { app.get('/' + name, (req, res) => res.end()); }
function addCostly(app, name, n) { ${BUSY} addRoute(app, name); }
function start() {
  const app = express();
  ${'work(new Date());'.repeat(500)}
  for (const name of ['a', 'b', 'c', 'd', 'e']) addCostly(app, name);
}`,
  });
  expect(routes).toEqual(['GET /a', 'GET /b', 'GET /c', 'GET /d', 'GET /e']);
  expect(blindSpots.filter(({ reason }) => reason.includes('start-up'))).toEqual([]);
});
