// The application that the tests of audits share, and its first full audit.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../../support/scratch.js';
import { app, HOSTILE } from './rig.js';

export const route = (path: string, body: string): string => `app.get('/${path}', (req, res) => ${body});\n`;
export const HEAD = "const app = require('express')();\n";
export const HOSTILE_FILE = `data/${HOSTILE}.js`;

export const FILES = {
  'views.js':
    HEAD +
    route('hello', "res.send('<b>' + req.query.name)") +
    route('run', 'eval(req.query.run)') +
    route('sum', "eval('1 + 1')") +
    '\n'.repeat(15) +
    route('ping', "require('child_process').exec('ping ' + req.query.host)"),
  'settings.js': `exports.token = 'ghp_${'aB3dE6gH9jK2'.repeat(3)}';\n`,
  'lib/tools.js': HEAD + route('tool', 'eval(req.query.tool)'),
  'lib/deep/jobs.js': HEAD + route('job', 'eval(req.query.job)'),
  'plugins/lib/old.js': HEAD + route('old', "require('child_process').exec(req.query.old)"),
  'plugins/mend.js': HEAD + route('mend', 'eval(req.query.mend)') + route('other', "res.send('ok')"),
  'plugins/doubt.js': HEAD + route('doubt', 'eval(req.query.doubt)'),
  [HOSTILE_FILE]: `// 用户输入 \u202e\n${HEAD}app.get('/x', ({ query }) =>\n  eval(query.code)); // ${HOSTILE}\n`,
  'data/report.hs': 'main = pure ()\n',
};

let first: Promise<any> | undefined;

/** The command line's report of `~/app`, which is also in `~/first.json`. */
export function firstAudit(): Promise<any> {
  first ??= (async () => {
    writeFiles(join(app.cwd, 'app'), FILES);
    const report = await app.json('audit', 'app');
    writeFileSync(join(app.cwd, 'first.json'), JSON.stringify(report));
    return report;
  })();
  return first;
}
