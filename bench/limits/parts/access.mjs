import * as bounds from '../../../dist/code/access/limits.js';
import { number } from '../support.mjs';

export const title = 'Access map';
export const order = 2.5;

const repeat = (count, piece, between = '\n') =>
  Array.from({ length: count }, (_, index) => piece(index)).join(between);
const GUARD = 'if (!req.user) return res.sendStatus(401);';

async function accessOf(before, chain) {
  const { Codebase } = await import('../../../dist/code/codebase.js');
  const { loadRules } = await import('../../../dist/code/rules/load.js');
  const text = `${before}\nrequire('express')().get('/', ${chain});`;
  const codebase = await Codebase.open([{ path: 'app.js', hash: 'app', read: () => text }], { rules: loadRules([]) });
  return codebase.access()[0];
}

const isUnknown = async (before, chain) => (await accessOf(before, chain)).level === 'unknown';
const limit = (name, edge, past, usual, isLimited, more = {}) => ({
  name,
  value: number(edge),
  past,
  edge,
  usual,
  isLimited,
  ...more,
});

export const limits = [
  limit('Steps of one caller through one route', bounds.MAX_VISIT_STEPS, 'The route is `unknown`', 1000, (size) =>
    isUnknown('', `(req, res) => { [${'req.a,'.repeat(size / 2)}]; ${GUARD} }`),
  ),
  limit(
    'Calls between a handler and its guard',
    bounds.MAX_VISIT_DEPTH,
    'The route is `unknown`',
    1,
    (size) =>
      isUnknown(
        `${repeat(size, (at) => `function f${at}(req, res) { return f${at + 1}(req, res); }`)}\nfunction f${size}(req, res) { ${GUARD} }`,
        'f1',
      ),
    { beyond: bounds.MAX_VISIT_DEPTH + 2 },
  ),
  limit(
    'Wrappers around a guard',
    bounds.MAX_WRAPPERS,
    'The route is `unknown`',
    1,
    (size) =>
      isUnknown(
        "const { compose } = require('library');",
        `${'compose('.repeat(size)}(req, res, next) => { ${GUARD} next(); }${')'.repeat(size)}, (req, res) => res.end()`,
      ),
    { beyond: bounds.MAX_WRAPPERS + 2 },
  ),
  limit('Paths in a list that a guard lets through', bounds.MAX_LISTED_ITEMS, 'The route is `unknown`', 10, (size) =>
    isUnknown(
      `const paths = [${repeat(size, (at) => `'/p${at}'`, ',')}];`,
      `(req, res, next) => { if (paths.some((path) => path === req.path)) return next(); ${GUARD} next(); }, (req, res) => res.end()`,
    ),
  ),
  limit(
    'Roles and permissions that one route needs at once',
    bounds.MAX_REQUIREMENTS,
    'The rest are not listed',
    1,
    async (size) => {
      const { requirements } = await accessOf(
        '',
        `(req, res) => { ${GUARD} ${repeat(size, (at) => `if (!req.user.roles.includes('r${at}')) return res.sendStatus(403);`)} res.end(); }`,
      );
      return requirements.length < size;
    },
  ),
];
