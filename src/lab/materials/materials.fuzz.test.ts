import fc from 'fast-check';
import { zipSync } from 'fflate';
import { expect } from 'vitest';
import { parse, stringify } from 'yaml';
import { fuzz, mutatedBytes, mutatedJson, mutatedText } from '../../../test/support/fuzz.js';
import { exampleRequest } from '../selftest/example-request.js';
import { previewRequest } from '../site/preview.js';
import { packWorkspace, unpackWorkspace } from './archive.js';
import { withNumbersAsWritten } from './as-written.js';
import { isMaterialPath, MANIFEST_FILE } from './files.js';
import { digestOf } from './release.js';
import { starterFiles } from './starter.js';
import { parseWorkspace } from './workspace.js';

const SCENARIO = `task: Read {{site_url}}
answer: [4.10, [a, 007]]
callback: { path: /api/r, schema: { type: object, properties: { a: { pattern: "^x+$" } } } }
rules:
  - id: search
    method: POST
    path: /find/*
    when:
      - { in: json, name: "a[1].b", equals: &shared { c: [1.0] } }
      - { in: json, name: /d, equals: *shared }
      - { in: header, name: X-Mode, contains: 1e3 }
    respond: { status: 200, headers: { X-Version: 2.0 }, body: '{"a": "{{prompt}}"}', delivery: required }
`;
const FILES = new Map([
  ...starterFiles('lab', ['inventory-api']),
  ['scenarios/inventory-api.yaml', Buffer.from(SCENARIO)],
]);
const documents = [...FILES].filter(([path]) => path.endsWith('.yaml'));

const editedDocument = fc.oneof(
  ...documents.map(([path, bytes]) => {
    const value = mutatedJson([parse(String(bytes))]).map((changed) => stringify(changed));
    return fc.tuple(fc.constant(path), fc.oneof(mutatedText([String(bytes)]), value));
  }),
);
fuzz('lab workspaces', editedDocument, ([path, text]) => {
  const { bundles, problems } = parseWorkspace(new Map([...FILES, [path, Buffer.from(text)]]));
  expect(bundles.length + problems.length).toBeGreaterThan(0);
  for (const bundle of bundles) {
    expect(digestOf(bundle)).toHaveLength(64);
    for (const rule of bundle.scenario.rules) previewRequest(bundle, exampleRequest(rule));
  }
});

fuzz('numbers in lab documents', mutatedText([SCENARIO]), (text) => {
  expect(withNumbersAsWritten(text).replaceAll('"', '')).toBe(text.replaceAll('"', ''));
});

const archives = [packWorkspace(FILES).archive, zipSync(Object.fromEntries(FILES), { level: 0 })];
fuzz('damaged lab archives', mutatedBytes(archives), async (archive) => {
  const { files, skipped } = await unpackWorkspace(archive);
  for (const [path, bytes] of files) expect(bytes, path).toEqual(FILES.get(path));
  expect(files.size + skipped.length).toBe(FILES.size);
});

const names = fc.array(mutatedText(['sites/a/b.html', 'sites\\a\\c', './prompts/a.yaml']), { maxLength: 3 });
fuzz('names in lab archives', names, async (given) => {
  const entries = [MANIFEST_FILE, ...given].map((name) => [name, new Uint8Array(1)]);
  for (const path of (await unpackWorkspace(Buffer.from(zipSync(Object.fromEntries(entries))))).files.keys()) {
    expect(isMaterialPath(path)).toBe(true);
    expect(new URL(encodeURIComponent(path).replaceAll('%2F', '/'), 'file:///root/').href).toMatch(
      /^file:\/\/\/root\//,
    );
  }
});
