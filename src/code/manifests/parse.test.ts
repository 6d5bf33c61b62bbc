import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ProbativeError } from '../../core/errors.js';
import { manifestTypeOf } from './manifest.js';
import { parseManifest } from './parse.js';

/** Each manifest, and its dependencies as `name version use`, where runtime use is left unsaid. */
const SAMPLES: [path: string, text: string, expected: string[]][] = [
  [
    'web/package.json',
    '{"description":"not koa","dependencies":{"server":"npm:express@4"},"devDependencies":{"jest":"1",}}',
    ['express 4', 'jest 1 development'],
  ],
  ['composer.json', '{"require":{"laravel/framework":"^11"},"require-dev":[]}', ['laravel/framework ^11']],
  [
    'Requirements.txt',
    '# flask\n-r base.txt\nDjango[argon2] >= 4.2 ; python_version > "3"\nPsycopg2_Binary==2 \\\n --hash=sha256:1\n-e git+https://example.test/a.git#egg=own\n',
    ['django >=4.2', 'psycopg2-binary ==2', 'own'],
  ],
  ['requirements/dev.txt', 'pytest', ['pytest development']],
  [
    'pyproject.toml',
    '[project]\ndependencies = ["FastAPI>=0.1"]\n[tool.poetry.dependencies]\npython = "3"\nRedis = { version = "5" }\n[dependency-groups]\ndev = ["ruff", { include-group = "x" }]',
    ['fastapi >=0.1', 'ruff development', 'redis 5'],
  ],
  ['Pipfile', '[packages]\nFlask = "*"\n[dev-packages]\nblack = "*"', ['flask *', 'black * development']],
  [
    'pom.xml',
    `<project><properties><v>1.10</v></properties><parent><groupId>p</groupId><artifactId>q</artifactId></parent><dependencies>
      <!-- <dependency><groupId>no</groupId></dependency> -->
      <dependency><groupId>a</groupId><artifactId>b</artifactId><version>\${v}</version><scope>test</scope></dependency>
    </dependencies></project>`,
    ['p:q', 'a:b 1.10 development'],
  ],
  [
    'build.gradle.kts',
    `plugins { id("p.q") version "3" }\ndescription = "x:y:1"\ndependencies {\n // implementation("no:no:1")\n implementation(\n "a:b:1")\n testImplementation group: 'c', name: 'd', version: '2'\n implementation(project(":own"))\n}`,
    ['p.q:plugin 3', 'a:b 1', 'c:d 2 development'],
  ],
  [
    'gradle/libs.versions.toml',
    '[libraries]\nx = { module = "a:b", version.ref = "v" }\ny = "c:d:2"',
    ['a:b', 'c:d 2'],
  ],
  [
    'go.mod',
    'module m\nrequire a.test/b v1\nrequire (\n\tc.test/d/v2 v2 // indirect\n)\nreplace (\n\te.test/f => ../f\n)',
    ['a.test/b v1', 'c.test/d/v2 v2 indirect'],
  ],
  [
    'Gemfile',
    "# gem 'no'\ngem 'rails', '~> 7'\ngroup :test do\n  if x\n    gem \"rspec\"\n  end\nend\ngem 'pg', require: 'other'",
    ['rails ~> 7', 'rspec development', 'pg'],
  ],
  ['Cargo.toml', '[dependencies]\nweb = { package = "axum", version = "0.8" }', ['axum 0.8']],
  [
    'Shop.csproj',
    '<Project Sdk="Microsoft.NET.Sdk.Web"><ItemGroup><PackageReference Include="Npgsql" Version="8.0" /></ItemGroup></Project>',
    ['Microsoft.NET.Sdk.Web', 'Npgsql 8.0'],
  ],
];

describe('parseManifest', () => {
  it.each(SAMPLES)('reads what %s declares, and nothing that it only mentions', async (path, text, expected) => {
    const { dependencies } = await parseManifest(path, text);
    const shown = dependencies.map(({ name, version, use }) =>
      [name, version, use !== 'runtime' && use].filter(Boolean).join(' '),
    );
    expect(shown).toEqual(expected);
  });

  it.each([
    ['package.json', '{\n"dependencies": {', 'line 2'],
    ['package.json', '[]', 'not a JSON object'],
    ['pyproject.toml', 'a = 1\n[project', 'line 2'],
    ['pom.xml', '<project>\n<a></b>', 'line 2'],
    ['build.gradle', 'dependencies {', 'braces'],
    ['go.mod', 'module m\nrequire (', 'not closed'],
    ['requirements.txt', '<html> <body>', 'line 1'],
  ])('names the fault in a broken %s', async (path, text, fault) => {
    await expect(parseManifest(path, text)).rejects.toThrow(fault);
  });

  it('knows a manifest by its whole name', () => {
    expect(['my-package.json', 'requirements.md', 'Dockerfile', 'notes.txt'].filter(manifestTypeOf)).toEqual([]);
  });

  it('gives dependencies or a clear error for any damaged manifest', async () => {
    const damage = fc.tuple(fc.constantFrom(...SAMPLES), fc.nat(200), fc.nat(20), fc.string());
    await fc.assert(
      fc.asyncProperty(damage, async ([[path, text], start, length, noise]) => {
        const result = await parseManifest(path, text.slice(0, start) + noise + text.slice(start + length)).catch(
          (error) => error,
        );
        expect(
          result instanceof ProbativeError || result.dependencies.every(({ name }: any) => typeof name === 'string'),
        ).toBe(true);
      }),
    );
  });
});
