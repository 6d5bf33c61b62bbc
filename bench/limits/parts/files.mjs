// Engine modules are imported inside the trials, so that listing the limits loads no parser.
import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import * as files from '../../../dist/code/files/limits.js';
import * as languages from '../../../dist/code/languages/limits.js';
import { MAX_ANNOTATION_CHOICES, MAX_HANDLER_WRAPPERS } from '../../../dist/code/limits.js';
import { MAX_XML_DEPTH } from '../../../dist/code/manifests/limits.js';
import { MAX_REPEATS_SHOWN } from '../../../dist/code/secrets/limits.js';
import * as syntax from '../../../dist/code/syntax/limits.js';
import * as secrets from '../../../dist/core/secrets/limits.js';
import { analyse, many } from '../code.mjs';
import { bytes, duration, isRefused, number, writeFiles } from '../support.mjs';

export const title = 'Files and languages';
export const order = 1;

const load = (path) => import(`../../../dist/code/${path}.js`);

async function listed(folder, scope) {
  const [{ listTree }, { diskTree }] = await Promise.all([load('files/listing'), load('files/tree')]);
  return listTree(diskTree(folder), scope);
}

async function snapshotOf(tree) {
  const [{ listTree }, { Snapshot }] = await Promise.all([load('files/listing'), load('files/snapshot')]);
  return new Snapshot(tree, listTree(tree));
}

/** A tree in memory, all of whose files hold the same bytes. */
function uniformTree(count, content) {
  return {
    root: 'project',
    commit: 'made',
    entries: () => Array.from({ length: count }, (_, index) => ({ name: `${index}.js`, type: 'file' })),
    state: () => ({ size: content.length, stamp: '', changedAt: 0 }),
    bytes: () => content,
  };
}

/** Whether a .gitignore that ends by naming b.js fails to hide it. */
async function hidesNothing(scratch, text) {
  return (await listed(writeFiles(scratch, { '.gitignore': text, 'b.js': '' }))).files.includes('b.js');
}

/** A pattern past a limit must be refused where it is typed, and passed over in a .gitignore. */
async function isPatternLimited(scratch, pattern) {
  const isPassedOver = await hidesNothing(scratch, pattern);
  const isTurnedDown = await isRefused(/has more than/, () => listed(scratch, { exclude: [pattern] }));
  if (isPassedOver !== isTurnedDown) throw new Error('A typed pattern and a .gitignore disagree.');
  return isTurnedDown;
}

const hasBlindSpot = async (project, reason) =>
  (await analyse(project)).blindSpots.some((spot) => reason.test(spot.reason));
const missesFlaw = async (project) => (await analyse(project)).flaws.length === 0;
const missesRoute = async (project, path) =>
  !(await analyse(project)).entryPoints.some((entry) => entry.path === path && entry.handler);

async function staysVisible(text) {
  const { maskSource } = await load('secrets/mask');
  return maskSource('a.js', text) === text;
}

const secretOf = (length) => 'q7Lm2xV9'.repeat(length).slice(0, length);

const TREE_LIMITS = [
  {
    name: 'One file, of source or a manifest',
    value: bytes(files.MAX_FILE_BYTES),
    past: 'Skipped. Source code is a blind spot',
    edge: files.MAX_FILE_BYTES,
    usual: 50_000,
    async isLimited(size, scratch) {
      const code = many(size / 100, (index) =>
        `function f${index}(a) { return eval(a.trim() + '${index}'); }`.padEnd(99).concat('\n'),
      );
      const { diskTree } = await load('files/tree');
      const snapshot = await snapshotOf(diskTree(writeFiles(scratch, { 'a.js': code.padEnd(size) })));
      if (snapshot.skipped[0]?.loss === 'oversized') return true;
      if ((await analyse({ 'a.js': snapshot.text('a.js') })).verdicts.length === size / 100) return false;
      throw new Error('Some sinks have no verdict.');
    },
  },
  {
    name: 'Files and folders, outside skipped folders',
    value: number(files.MAX_TREE_ENTRIES),
    past: 'Refused',
    edge: files.MAX_TREE_ENTRIES,
    usual: 5000,
    isLimited: (size) => isRefused(/files and folders/, () => snapshotOf(uniformTree(size, Buffer.from('f();')))),
  },
  {
    name: 'All the text of a project',
    value: bytes(files.MAX_TREE_BYTES),
    past: 'Refused',
    edge: files.MAX_TREE_BYTES,
    usual: 10_000_000,
    isLimited(size) {
      const content = Buffer.alloc(files.MAX_FILE_BYTES, `${'// A line of text.'.padEnd(63)}\n`);
      return isRefused(/bytes of text/, () => snapshotOf(uniformTree(Math.ceil(size / content.length), content)));
    },
  },
  {
    name: 'Folders, one inside the other',
    value: number(files.MAX_FOLDER_DEPTH),
    past: 'The deeper folder is a blind spot',
    edge: files.MAX_FOLDER_DEPTH,
    usual: 8,
    async isLimited(size, scratch) {
      const { skipped } = await listed(writeFiles(scratch, { [`${'a/'.repeat(size)}b.js`]: '' }));
      return skipped.some(({ reason }) => reason.includes('folders deep'));
    },
  },
  {
    name: 'One `.gitignore`',
    value: bytes(files.MAX_IGNORE_FILE_BYTES),
    past: 'It ignores nothing',
    edge: files.MAX_IGNORE_FILE_BYTES,
    usual: 5000,
    isLimited: (size, scratch) =>
      hidesNothing(scratch, `${many(size / 20 - 1, (index) => `made-${index}/*.o\n`)}b.js`.padEnd(size, '\n')),
  },
  {
    name: 'Characters in a path pattern',
    value: number(files.MAX_PATH_PATTERN_CHARACTERS),
    past: 'Refused. In a `.gitignore`, the line ignores nothing',
    edge: files.MAX_PATH_PATTERN_CHARACTERS,
    usual: 30,
    isLimited: (size, scratch) => isPatternLimited(scratch, `[${'b'.repeat(size - 5)}].js`),
  },
  {
    name: '`**` in a path pattern',
    value: number(files.MAX_DEEP_WILDCARDS),
    past: 'Refused. In a `.gitignore`, the line ignores nothing',
    edge: files.MAX_DEEP_WILDCARDS,
    usual: 2,
    isLimited: (size, scratch) => isPatternLimited(scratch, `${'**/'.repeat(size)}b.js`),
  },
  {
    name: 'Alternatives that the braces of a path pattern give',
    value: number(files.MAX_PATH_PATTERN_EXPANSIONS),
    past: 'Refused',
    edge: files.MAX_PATH_PATTERN_EXPANSIONS,
    usual: 6,
    isLimited: (size, scratch) =>
      isRefused(/alternatives/, () => listed(scratch, { include: [`*.{${many(size, String, ',')}}`] })),
  },
  {
    name: 'One run of git',
    value: duration(files.GIT_TIMEOUT_MS),
    past: '`--diff` is refused. Otherwise `.gitignore` ignores nothing',
    edge: 300,
    beyond: 30_000,
    async isLimited(size, scratch) {
      const sleep = execFileSync('sh', ['-c', 'command -v sleep'], { encoding: 'utf8' }).trim();
      chmodSync(join(writeFiles(scratch, { git: `#!/bin/sh\nexec ${sleep} ${size / 1000}\n` }), 'git'), 0o755);
      process.env.PATH = scratch + delimiter + process.env.PATH;
      const { git } = await load('files/git');
      return isRefused(/ETIMEDOUT/, () => git(scratch, ['ls-files'], undefined, this.edge));
    },
  },
  {
    name: 'Nesting in `pom.xml` or a `.csproj` file',
    value: `${MAX_XML_DEPTH} levels`,
    past: 'The manifest is a blind spot',
    edge: MAX_XML_DEPTH,
    usual: 8,
    async isLimited(size) {
      const { parseManifest } = await load('manifests/parse');
      const text = `<project>${'<a>'.repeat(size - 1)}${'</a>'.repeat(size - 1)}</project>`;
      return isRefused(/levels deep/, () => parseManifest('pom.xml', text));
    },
  },
];

const LANGUAGE_LIMITS = [
  {
    name: "Levels of a file's syntax tree",
    value: number(syntax.MAX_SYNTAX_DEPTH),
    past: 'What lies deeper is a blind spot',
    edge: syntax.MAX_SYNTAX_DEPTH,
    usual: 30,
    isLimited: (size) => hasBlindSpot({ 'a.js': `${'['.repeat(size - 2)}${']'.repeat(size - 2)}` }, /nesting deeper/),
  },
  {
    name: "The parser's steps, for each character",
    value: `About ${syntax.MAX_PARSE_REPORTS_PER_KILOBYTE / 10}`,
    past: 'The file is a blind spot',
    edge: 0,
    beyond: 10_000,
    async isLimited(size) {
      const { withTree } = await load('syntax/runtime');
      return /step limit/.test((await withTree('javascript', 'f(a);'.repeat(size), () => {}, 1)).failure);
    },
  },
  {
    name: "The parser's memory, for each thread",
    value: bytes(syntax.MAX_PARSER_BYTES),
    past: 'The file is a blind spot',
    edge: 500,
    usual: 50,
    beyond: 20_000,
    isLimited: (size) => hasBlindSpot({ 'A.java': '%w('.repeat(size) }, /memory limit/),
  },
  {
    name: "Parts of a file's IR, for each character",
    value: `${syntax.MAX_IR_PARTS_PER_CHARACTER}, and ${number(syntax.IR_PARTS_OF_ANY_FILE)} for the file`,
    past: 'The file is a blind spot',
    edge: 0,
    beyond: 60,
    isLimited: (size) => hasBlindSpot({ 'a.js': `${'a['.repeat(size)}0${'] += 1'.repeat(size)}` }, /expands past/),
  },
  {
    name: 'Chained calls that describe one route',
    value: number(languages.MAX_ROUTE_CHAIN),
    past: 'A blind spot. The first are not read',
    edge: languages.MAX_ROUTE_CHAIN,
    isLimited: (size) =>
      missesRoute(
        {
          'src/main.rs': `fn f() {}\nfn main() { axum::Router::new().route("/a", axum::routing::get(f)${'.layer(x)'.repeat(size - 1)}); }`,
        },
        '/a',
      ),
  },
  {
    name: "A library's wrappers around a handler, in Go and Django",
    value: number(MAX_HANDLER_WRAPPERS),
    past: 'A blind spot. The route is listed without its handler',
    edge: MAX_HANDLER_WRAPPERS,
    beyond: MAX_HANDLER_WRAPPERS * 2,
    isLimited: (size) =>
      missesRoute(
        {
          'main.go': `package main\nimport ("net/http"; "a.test/b/log")\nfunc f() {}\nfunc main() { http.Handle("/a", ${'log.Wrap('.repeat(size)}f${')'.repeat(size)}) }`,
        },
        '/a',
      ),
  },
  {
    name: "A controller's ancestors, in Rails and ASP.NET",
    value: number(languages.MAX_CONTROLLER_ANCESTORS),
    past: 'Their filters and prefixes are not read',
    edge: languages.MAX_CONTROLLER_ANCESTORS,
    usual: 3,
    async isLimited(size) {
      const { entryPoints } = await analyse({
        'config/routes.rb': "Rails.application.routes.draw { get 'a', to: 'items#show' }",
        'app/controllers/items_controller.rb': `class Base0 < ActionController::Base\nbefore_action :sign_in\nend
${many(size - 1, (index) => `class Base${index + 1} < Base${index}; end\n`)}class ItemsController < Base${size - 1}\ndef show; end\nend`,
      });
      return !entryPoints[0].middleware.includes('sign_in');
    },
  },
  {
    name: 'Paths or methods in one annotation',
    value: number(MAX_ANNOTATION_CHOICES),
    past: 'A blind spot. The handler is still analysed',
    edge: MAX_ANNOTATION_CHOICES,
    usual: 2,
    isLimited: (size) =>
      missesRoute(
        { 'a.ts': `@Controller() class A { @Get([${many(size, (index) => `'${index + 1}'`, ',')}]) f() {} }` },
        `/${size}`,
      ),
  },
  {
    name: "Patterns under one of Django's `urlpatterns`",
    value: number(languages.MAX_URL_PATTERNS),
    past: "Django's routes are a blind spot",
    edge: languages.MAX_URL_PATTERNS,
    usual: 500,
    isLimited(size) {
      const paths = (count, view) => `[${many(count, (index) => `path('${index}/', ${view})`, ',')}]`;
      const urls = `from django.urls import include, path\ndef f(request): pass\ninner = ${paths(99, 'f')}
urlpatterns = ${paths(Math.ceil(size / 100), 'include(inner)')}`;
      return hasBlindSpot({ 'urls.py': urls }, /start-up code stopped/);
    },
  },
  {
    name: "Characters in the brackets of a Blade directive or Razor's `Html.Raw`",
    value: number(languages.MAX_TEMPLATE_ARGUMENT_CHARACTERS),
    past: 'A blind spot',
    edge: languages.MAX_TEMPLATE_ARGUMENT_CHARACTERS,
    usual: 100,
    isLimited: async (size) =>
      (await analyse({ 'A.cshtml': `@Html.Raw(${'Model'.padEnd(size)})\n` })).blindSpots.length > 0,
  },
  {
    name: 'Nested brackets there, and in an expression of JSP or Thymeleaf',
    value: number(languages.MAX_TEMPLATE_BRACKETS),
    past: 'A blind spot in Blade and Razor. Otherwise taken for text',
    edge: languages.MAX_TEMPLATE_BRACKETS,
    usual: 2,
    isLimited: (size) => missesFlaw({ 'a.jsp': `\${${'('.repeat(size)}param.a${')'.repeat(size)}}` }),
  },
  {
    name: 'Characters of a PHP doc comment',
    value: number(languages.MAX_DOC_COMMENT_CHARACTERS),
    past: 'Its annotations and types are not read',
    edge: languages.MAX_DOC_COMMENT_CHARACTERS,
    usual: 300,
    isLimited: (size) =>
      missesRoute(
        {
          'A.php': `<?php use Symfony\\Component\\Routing\\Annotation\\Route;\nclass A { ${'/** @Route("/a")'.padEnd(size - 2)}*/ function f() {} }`,
        },
        '/a',
      ),
  },
];

const SECRET_LIMITS = [
  {
    name: 'Characters of a secret that is known only by its name',
    value: number(secrets.MAX_VALUE_CHARACTERS),
    past: 'Neither reported nor masked',
    edge: secrets.MAX_VALUE_CHARACTERS,
    usual: 40,
    isLimited: (size) => staysVisible(`password = "${secretOf(size)}"`),
  },
  {
    name: 'Characters of a list of secrets',
    value: number(secrets.MAX_LIST_CHARACTERS),
    past: 'The later ones are masked only by their shape',
    edge: secrets.MAX_LIST_CHARACTERS,
    usual: 200,
    isLimited: (size) => staysVisible(`API_KEYS = ${'["one",'.padEnd(size - 1)}"${secretOf(40)}"]`),
  },
  {
    name: 'Characters between a template and the `replace` that fills it',
    value: number(secrets.MAX_MARKER_DISTANCE),
    past: 'Its secret may stay unmasked',
    edge: secrets.MAX_MARKER_DISTANCE,
    usual: 200,
    isLimited: (size) =>
      staysVisible(`keep('mysql -p${"{w}');".padEnd(size - 14, '\n')}line.replace('{w}', '${secretOf(12)}')`),
  },
  {
    name: 'Later values of a variable that holds a secret',
    value: number(secrets.MAX_TEMPLATES - 1),
    past: 'It may stay unmasked',
    edge: secrets.MAX_TEMPLATES - 1,
    usual: 1,
    isLimited: async (size) => {
      const { maskSource } = await load('secrets/mask');
      return maskSource('a.js', `w = '${secretOf(12)}'\n${"w = 'other'\n".repeat(size)}connect(password=w)`).includes(
        secretOf(12),
      );
    },
  },
  {
    name: 'JSON strings, one inside the other, around a secret',
    value: number(secrets.MAX_ESCAPE_LEVELS),
    past: 'It may stay unmasked',
    edge: secrets.MAX_ESCAPE_LEVELS,
    isLimited: (size) =>
      staysVisible(Array.from({ length: size }).reduce((text) => JSON.stringify(text), `password = "${secretOf(40)}"`)),
  },
  {
    name: "Characters of a secret's name, from a word such as `password` to its end",
    value: number(secrets.MAX_NAME_CHARACTERS),
    past: 'Neither reported nor masked',
    edge: secrets.MAX_NAME_CHARACTERS,
    usual: 12,
    isLimited: (size) => staysVisible(`${'password_'.padEnd(size, '1')} = "${secretOf(20)}"`),
  },
  {
    name: 'Characters of the arguments of a call that is passed a secret',
    value: number(secrets.MAX_ARGUMENT_CHARACTERS),
    past: 'Neither reported nor masked',
    edge: secrets.MAX_ARGUMENT_CHARACTERS,
    usual: 50,
    isLimited: (size) => staysVisible(`jwt.sign(${`claims, "${secretOf(20)}")`.padStart(size)}`),
  },
  {
    name: 'Nested brackets in those arguments',
    value: number(secrets.MAX_ARGUMENT_DEPTH),
    past: 'Neither reported nor masked',
    edge: secrets.MAX_ARGUMENT_DEPTH,
    usual: 2,
    isLimited: (size) => staysVisible(`jwt.sign(${'['.repeat(size)}${']'.repeat(size)}, "${secretOf(20)}")`),
  },
  {
    name: 'Further places of one secret that its finding shows',
    value: number(MAX_REPEATS_SHOWN),
    past: 'Masked, and not shown',
    edge: MAX_REPEATS_SHOWN,
    usual: 2,
    async isLimited(size) {
      const [{ secretsIn }, { secretNotices }] = await Promise.all([load('secrets/mask'), load('secrets/notices')]);
      const text = `password = "${secretOf(20)}"\n`.repeat(size + 1);
      return secretNotices('a.js', text, secretsIn('a.js', text))[0].also.length < size;
    },
  },
];

export const limits = [...TREE_LIMITS, ...LANGUAGE_LIMITS, ...SECRET_LIMITS];

export const notes = `
No limit on parsing counts time, so results repeat. A long chain such as \`a + b + …\` or \`else if\` nests in
the syntax tree. A flat list, such as the arms of a \`match\`, does not. Brackets nested past that depth in a Jinja expression are taken for text.
Git's time-out and the parser's steps are tried
at lower values, and the size of a project on a tree in memory.
`;
