// Writes that name no field: by reflection, by a library's loader, or through an iterator.
import { test } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';
import { expectVerdicts, go, java, javascript, php } from '../../../../test/support/verdict-tables.js';

test('reflection may assign any static field that is not final', async () => {
  await expectMarked({
    'C.cs': `using System.Diagnostics;
static class Knobs { public static string Tool { get; set; } = "a"; public const string Fixed = "a"; }
class C {
  void Save(string key, string text) { typeof(Knobs).GetProperty(key).SetValue(null, text); }
  void Run() {
    Process.Start(Knobs.Tool); // undecided
    Process.Start(Knobs.Fixed); // cleared
  }
}`,
  });
  await expectVerdicts(
    java,
    `
    open    Knobs.class.getField(x).set(null, x); Runtime.getRuntime().exec(Knobs.tool);
    cleared Runtime.getRuntime().exec(Knobs.FIXED);`,
    { 'Knobs.java': 'class Knobs { static String tool = "a"; static final String FIXED = "a"; }' },
  );
  const knobs = { 'knobs.php': `<?php class Knobs { static $tool = 'a'; const FIXED = 'a'; }` };
  await expectVerdicts(
    php,
    `
    open    (new ReflectionClass('Knobs'))->setStaticPropertyValue($x, $x); system(Knobs::$tool);
    cleared system(Knobs::FIXED);`,
    knobs,
  );
  await expectVerdicts(php, 'open Knobs::$$x = $x; system(Knobs::$tool);', knobs);
});

test.each([
  [`app.config.from_envvar('SETTINGS')`, 'undecided'],
  [`own = app.config; own.from_prefixed_env()`, 'undecided'],
  [`app.config.get('TOOL')`, 'cleared'],
])("a value of Flask's configuration after %s is %s", (line, verdict) =>
  expectMarked({
    'app.py': `import os, flask
app = flask.Flask('a')
app.config['TOOL'] = 'a'
${line}
@app.route('/')
def run():
    os.system(app.config['TOOL']) # ${verdict}
`,
  }),
);

test('items that are changed through an iterator, a stream or an entry', async () => {
  await expectVerdicts(
    java,
    `
    open List<Step> all = List.of(new Step()); all.stream().filter(s -> on).findFirst().ifPresent(s -> s.line = x); Runtime.getRuntime().exec(all.get(0).line);
    open Runtime.getRuntime().exec(Step.LINES.get("a"));`,
    {
      'Step.java': `import java.util.*;
class Step {
  String line = "a";
  static final Map<String, String> LINES = new HashMap<>(Map.of("a", "a"));
  static void reset(String text) { for (var entry : Step.LINES.entrySet()) entry.setValue(text); }
}`,
    },
  );
  await expectVerdicts(
    php,
    `
    open $o = new stdClass; $o->c = 'a'; foreach (new ArrayIterator([$o]) as $s) $s->c = $x; system($o->c);
    open $o = new stdClass; $o->c = 'a'; collect([$o])->each(function ($s) use ($x) { $s->c = $x; }); system($o->c);`,
  );
  await expectVerdicts(
    (bodies) => ({ 'main.go': go(bodies)['main.go']!.replace('"bufio"', '"maps"; "slices"') }),
    `
    open for line := range slices.Values([]string{x}) { exec.Command("sh", "-c", line).Run() }
    open for line := range maps.Values(map[string]string{"a": x}) { exec.Command("sh", "-c", line).Run() }`,
  );
});

test('an object that other code replaces is no proof of another receiver', () =>
  expectVerdicts(
    javascript,
    `
    undecided require('./store').holder.db.query('select * from t where a=' + x);
    undecided require('./store').holder.pool.query('select * from t where a=' + x);`,
    {
      'store.js': `class Memory { query() { return []; } }
const holder = { db: new Memory(), pool: { query() {} } };
module.exports = { holder, connect() { holder.db = holder.pool = require('mysql2').createConnection({}); } };`,
    },
  ));
