import { expect, it } from 'vitest';
import { analyse } from '../../../test/support/engine.js';

const flask = (...body: string[]): string =>
  [
    'import flask, re, os, sqlite3, sqlalchemy, vendor',
    'app = flask.Flask(__name__)',
    "@app.get('/a')",
    'def a():',
    "    name = flask.request.args['name']",
    ...body.map((line) => `    ${line}`),
  ].join('\n');

it('leaves no sink undecided for what a flaw on its line already reports', async () => {
  const { verdicts } = await analyse({
    'app.py': flask(
      "sqlite3.connect('a').execute(sqlalchemy.text('SELECT ' + name))",
      "re.search(r'^(a+)+$', name)",
      "re.search(r'^(b+)+$', vendor.text())",
      'os.system(name); os.system(vendor.text())',
    ),
  });
  const undecided = verdicts.filter(({ verdict }) => verdict === 'undecided');
  expect(undecided.map(({ line }) => line)).toEqual([8, 9]);
});

it("reports a template's line once, however many values get to it", async () => {
  const { flaws } = await analyse({
    'app.py': flask(
      "other = flask.request.args['other']",
      "if vendor.test(): return flask.render_template('page.html', text=other)",
      "return flask.render_template('page.html', text=name)",
    ),
    'templates/page.html': '{% autoescape false %}<p>{{ text }}</p>{% endautoescape %}',
  });
  const outputs = flaws.filter(({ file }) => file === 'templates/page.html');
  expect(outputs.map(({ ways }) => ways?.length)).toEqual([2]);
});
