import * as bounds from '../../../dist/code/access/limits.js';
import { limit, repeat } from '../support.mjs';

export const title = 'Access map';
export const order = 2.5;

const GUARD = 'if (!req.user) return res.sendStatus(401);';

async function firstRoute(path, text) {
  const { Codebase } = await import('../../../dist/code/codebase.js');
  const { loadRules } = await import('../../../dist/code/rules/load.js');
  const codebase = await Codebase.open([{ path, hash: 'app', read: () => text }], { rules: loadRules([]) });
  return codebase.access()[0];
}

const accessOf = (before, chain) => firstRoute('app.js', `${before}\nrequire('express')().get('/', ${chain});`);
const isUnknown = async (before, chain) => (await accessOf(before, chain)).level === 'unknown';
const isOpen = async (before, chain) => (await accessOf(before, chain)).level === 'open';
/** A guard that needs no request, at the end of a chain of calls from `f1`. */
const farGuard = (calls) => `const { getServerSession } = require('next-auth');
${repeat(calls - 1, (at) => `async function f${at + 1}() { await f${at + 2}(); }`)}
async function f${calls}() { if (!(await getServerSession())) throw new Error('Unauthorized'); }`;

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
    'Calls between a handler and a guard that is not given the request',
    bounds.DEPTH_OF_FULL_VISIT,
    'The guard is not seen, so the route may show as `open`',
    1,
    (size) => isOpen(farGuard(size), 'async (req, res) => { await f1(); res.end(); }'),
    { beyond: bounds.DEPTH_OF_FULL_VISIT + 2 },
  ),
  limit('Steps before such a guard', bounds.STEPS_OF_FULL_VISIT, 'The same', 100, (size) =>
    isOpen(farGuard(1), `async (req, res) => { [${'req.a,'.repeat(size / 2)}]; await f1(); res.end(); }`),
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
  limit('Steps to find what one name means', bounds.MAX_LOOKUP_STEPS, 'The route is `unknown`', 100, async (size) => {
    const text = `import org.springframework.web.bind.annotation.*;
@RestController class Door { @GetMapping("/") String open() { return Keys.ALL; } }
class Keys { static final String ALL = join(${'key,'.repeat(size)}key); }`;
    return (await firstRoute('Door.java', text)).level === 'unknown';
  }),
  limit(
    'Owner checks on one route for which the gate looks for a way around',
    bounds.MAX_PROBED_CHECKS,
    'A switch around the others is missed',
    1,
    async (size) => {
      const check = (at) => `if (req.query.strict && note.owner${at} !== req.user.id) return res.sendStatus(403);\n`;
      const { checks } = await accessOf(
        "const { Note } = require('orm');",
        `(req, res) => { ${GUARD} const note = Note.findById(req.params.id);\n${repeat(size, check)} res.json(note); }`,
      );
      return checks.filter(({ isSwitchable }) => isSwitchable).length < size;
    },
  ),
];
