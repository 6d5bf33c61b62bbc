// Runs a file of programs under the real interpreter or compiler, and reads what its sinks recorded.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { CANARY, fileToRun } from './writing.mjs';

/** `file` is what the run and the audit both call the source. `error` finds the line of a compiler's complaint. */
const RUNTIMES = {
  javascript: { file: 'app.js', version: [process.execPath, '-v'], run: () => [process.execPath, 'app.js'] },
  python: {
    file: 'app.py',
    version: ['python3', '-V'],
    compile: () => ['python3', '-W', 'ignore', '-m', 'py_compile', 'app.py'],
    error: /File "app\.py", line (\d+)/g,
    run: () => ['python3', '-W', 'ignore', 'app.py'],
  },
  php: { file: 'app.php', version: ['php', '-v'], run: () => ['php', '-d', 'memory_limit=256M', 'app.php'] },
  ruby: { file: 'app.rb', version: ['ruby', '-v'], run: () => ['ruby', '-W0', 'app.rb'] },
  go: {
    file: 'main.go',
    version: ['go', 'version'],
    compile: () => ['go', 'build', '-gcflags=-e -N -l', '-o', 'main', 'main.go'],
    error: /^\S*main\.go:(\d+):.*/gm,
    run: () => ['./main'],
  },
  java: {
    file: 'Main.java',
    version: ['java', '--version'],
    compile: () => ['javac', '-J-XX:TieredStopAtLevel=1', '-nowarn', '-Xmaxerrs', '9999', 'Main.java'],
    error: /^Main\.java:(\d+): error.*/gm,
    run: () => ['java', '-Xmx256m', '-XX:TieredStopAtLevel=1', 'Main'],
  },
  csharp: {
    file: 'Main.cs',
    version: ['dotnet', '--version'],
    compile: compileCsharp,
    error: /^Main\.cs\((\d+),\d+\): error.*/gm,
    run: () => ['dotnet', 'Main.dll'],
  },
  rust: {
    file: 'main.rs',
    version: ['rustc', '-V'],
    compile: () => ['rustc', '--edition=2021', '--error-format=short', '-Awarnings', '-Cdebuginfo=0', 'main.rs'],
    error: /^main\.rs:(\d+):\d+: error.*/gm,
    run: () => ['./main'],
  },
};

export const LANGUAGES = Object.keys(RUNTIMES);
export const fileNameOf = (language) => RUNTIMES[language].file;

function start([command, ...args], cwd, timeout, more = {}) {
  const env = { ...process.env, DOTNET_CLI_TELEMETRY_OPTOUT: '1', DOTNET_NOLOGO: '1', GOTOOLCHAIN: 'local', ...more };
  return spawnSync(command, args, { cwd, env, timeout, encoding: 'latin1', maxBuffer: 2 ** 28 });
}

/** Nothing if the runtime is not installed. */
export function versionOf(language) {
  const { status, stdout } = start(RUNTIMES[language].version, tmpdir(), 60_000);
  return status === 0 ? stdout.split('\n')[0] : undefined;
}

/** Calls the SDK's compiler itself, which needs no project, no restore and no network. */
function compileCsharp(folder) {
  const onPath = process.env.PATH.split(delimiter).map((one) => join(one, 'dotnet'));
  const root = process.env.DOTNET_ROOT ?? dirname(realpathSync(onPath.find(existsSync)));
  const newest = (path) => readdirSync(join(root, path)).sort().at(-1);
  const version = newest('shared/Microsoft.NETCore.App');
  const libraries = join(root, 'shared/Microsoft.NETCore.App', version);
  const framework = { name: 'Microsoft.NETCore.App', version };
  const runtimeOptions = { framework, configProperties: { 'System.Globalization.Invariant': true } };
  writeFileSync(join(folder, 'Main.runtimeconfig.json'), JSON.stringify({ runtimeOptions }));
  const references = readdirSync(libraries)
    .filter((name) =>
      /^System\.(Private\.CoreLib|Runtime|Console|Linq|Memory|Collections.*|Text.*|Thr.*)\.dll$/.test(name),
    )
    .map((name) => `-r:${join(libraries, name)}`);
  const compiler = join(root, 'sdk', newest('sdk'), 'Roslyn/bincore/csc.dll');
  return ['dotnet', compiler, '-nologo', '-warn:0', '-out:Main.dll', ...references, 'Main.cs'];
}

/** The programs that compile. The grammar does not know all of a compiler's rules, such as Rust's on borrowing. */
function compiled(grammar, all, folder, rejected) {
  const { file, compile, error } = RUNTIMES[grammar.language];
  for (let programs = all; ; ) {
    const text = fileToRun(grammar, programs);
    writeFileSync(join(folder, file), text);
    const result = compile && start(compile(folder), folder, 900_000);
    if (!result || result.status === 0) return programs;
    const output = result.stdout + result.stderr;
    const lines = text.split('\n');
    const bad = new Set();
    for (const [message, line] of output.matchAll(error)) {
      const ending = lines.slice(line - 1).find((one) => / end of \d+$/.test(one));
      if (ending) bad.add(Number(/\d+$/.exec(ending)));
      rejected.push(`${message}\n    ${lines[line - 1]?.trim()}`);
    }
    if (bad.size === 0 || rejected.length > all.length * 20 + 100)
      throw new Error(`The ${grammar.language} programs do not compile:\n${output.slice(0, 3000)}`);
    programs = programs.filter((_, index) => !bad.has(index));
  }
}

/** Runs each program twice, as two requests. `records` has a map from place to values for each of `programs`. */
export function run(grammar, all) {
  const folder = mkdtempSync(join(tmpdir(), 'probative-oracle-'));
  try {
    const rejected = [];
    const programs = compiled(grammar, all, folder, rejected);
    const records = programs.map(() => new Map());
    // A program that crashes the process, by a cycle or by its size, costs only itself.
    for (let next = 0; next < programs.length; ) {
      const first = next;
      const { stdout, stderr } = start(RUNTIMES[grammar.language].run(), folder, 60_000, { CANARY, FIRST: `${first}` });
      for (const [, begun, place, value] of stdout.matchAll(/^(?:@@begin (\d+)|@@(\d+) (.*))$/gm)) {
        if (begun) next = Number(begun) + 1;
        else records[next - 1].set(Number(place), [...(records[next - 1].get(Number(place)) ?? []), value]);
      }
      if (next === first) throw new Error(`The ${grammar.language} programs did not start:\n${stdout}${stderr}`);
    }
    return { programs, records, rejected };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
