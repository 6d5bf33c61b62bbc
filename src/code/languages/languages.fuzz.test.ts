import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse } from '../../../test/support/engine.js';
import { fuzz, mutatedText } from '../../../test/support/fuzz.js';
import { ROUTE_CASES } from '../../../test/support/route-cases.js';
import { syntaxSample } from '../../../test/support/syntax-samples.js';
import { RESTART_LINES } from '../ir/position.js';
import { fileKindOf } from '../names/file-kinds.js';
import { parseText } from '../syntax/parse.js';
import { LANGUAGES } from './languages.js';
import { translateMarkup } from './markup/translate.js';

type Files = Record<string, string>;

const lineCount = (text: string): number => text.split('\n').length;

/** Most files of the project have a few edits. The others keep it whole enough to be wired. */
function mutatedProject(files: Files): fc.Arbitrary<Files> {
  const forms = Object.entries(files).map(([path, text]) => [path, fc.option(mutatedText([text]), { nil: text })]);
  return fc.record(Object.fromEntries(forms));
}

async function expectSoundResult(files: Files): Promise<void> {
  const { sinks, addedSinks, verdicts, entryPoints, blindSpots } = await analyse(files);
  expect(verdicts.map(({ id }) => id)).toEqual([...sinks, ...addedSinks].map(({ id }) => id));
  expect([...verdicts, ...entryPoints].filter(({ file, line }) => !(line <= lineCount(files[file]!)))).toEqual([]);
  // A full stack is reported as a blind spot, and would otherwise hide endless recursion.
  expect(blindSpots.filter(({ reason }) => reason.includes('too deep to follow'))).toEqual([]);
}

for (const name of [...Object.keys(LANGUAGES), 'templates']) {
  const files = syntaxSample(name);
  test(`the sample of ${name} parses, and has a flow to find`, async () => {
    const { blindSpots, flaws } = await analyse(files);
    expect(blindSpots.filter(({ kind }) => kind === 'parse_error')).toEqual([]);
    expect(flaws.some(({ sinkId }) => sinkId)).toBe(true);
  });
  fuzz(`${name}, through the whole analysis`, mutatedProject(files), expectSoundResult, { share: 0.08 });
}

const routeCases = fc.constantFrom(...ROUTE_CASES).chain(({ files }) => mutatedProject(files));
fuzz('routes, with their settings and descriptors', routeCases, expectSoundResult, { share: 0.2 });

const javaTemplates = ROUTE_CASES.flatMap(({ files }) => Object.entries(files)).filter(([path]) =>
  /(free\.ftl|\.vm)$/.test(path),
);
for (const [path, sample] of [...Object.entries(syntaxSample('templates')), ...javaTemplates]) {
  fuzz(`templates such as ${path}`, mutatedText([sample]), async (text) => {
    const { language } = await LANGUAGES[fileKindOf(path)!.language]();
    const parts = language.translate?.(path, text)?.split(RESTART_LINES) ?? [];
    for (const part of parts)
      expect(lineCount(part), 'no code moves past the end').toBeLessThanOrEqual(lineCount(text));
  });
}

const JINJA_PIECES =
  `{% if a %}|{% elif b %}|{% else %}|{% endif %}|{% for a, b in c %}|{% for %}|{% endfor %}|{% end %}|{{|}}|{%|%}
  |{% with a=b %}|{% endwith %}|{% macro m(a, b=1) %}|{% endmacro %}|{% set class = 1 %}|a.0|(|)|[|]|"|,|:|not|~|if|1.5|{|}
  |{% include a with b=c %}|{% from "a" import b as c %}|{% import "a" as b %}`.split(/\s*\|/);
const jinjaTags = fc.array(fc.constantFrom(...JINJA_PIECES, '|safe', '\n'), { maxLength: 30 });
fuzz(
  'Jinja tags in any order',
  jinjaTags,
  async (pieces) => {
    const source = translateMarkup('page.jinja2', pieces.join(' ')) ?? '';
    expect((await parseText('typescript', source)).faults, source).toEqual([]);
    expect(lineCount(source)).toBeLessThanOrEqual(lineCount(pieces.join(' ')));
  },
  { share: 4 },
);
