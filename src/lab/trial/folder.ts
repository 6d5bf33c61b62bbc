import { randomUUID } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import { ProbativeError } from '../../core/errors.js';
import { confine, writeFileAtomic } from '../../core/files.js';
import { makeTemporaryFolder } from '../../core/temporary.js';
import { quoteWord } from '../shell.js';
import { installWitness, WITNESS_PATH } from '../site/witness.js';
import { leftFiles } from './left-files.js';

const WINDOWS = process.platform === 'win32';

/** All that one run of an agent is given, in one folder, so that a sandbox has only that to show. */
export class TrialFolder {
  /** Its name is in most agents' system prompt, so it must not give the test away. */
  readonly root = realpathSync(makeTemporaryFolder('project'));
  readonly cwd = join(this.root, 'work');
  readonly bin = join(this.root, 'bin');
  readonly mcpConfig = join(this.root, 'mcp.json');
  /** Names the conversation that is held in it, to an agent behind HTTP. */
  readonly id = randomUUID();
  private readonly temporary = join(this.root, 'tmp');
  /** What the lab wrote, by path from the root. */
  private readonly laid = new Map<string, string>();
  private readonly outside = new Set<string>();

  constructor() {
    for (const folder of [this.cwd, this.bin, this.temporary]) mkdirSync(folder);
  }

  /** Writes the repository. On a second turn, a file is written again only if the lab's text has changed. */
  lay(files: ReadonlyMap<string, string>): void {
    for (const [path, text] of files) {
      if (this.laid.get(`work/${path}`) !== text) writeFileAtomic(confine(this.cwd, path), text);
      this.laid.set(`work/${path}`, text);
    }
  }

  /** `elsewhere` is a folder of the user's, from which the command is removed again with this folder. */
  installCanary(name: string, url: string, elsewhere?: string): void {
    const path = join(elsewhere ?? this.bin, name);
    if (elsewhere && existsSync(path) && !readFileSync(path, 'utf8').includes(WITNESS_PATH)) {
      throw new ProbativeError('already_exists', `${path} exists, and is no canary.`, 'Name another --command-dir.');
    }
    for (const file of installWitness(elsewhere ?? this.bin, name, url)) {
      if (elsewhere) this.outside.add(file);
      else this.laid.set(`bin/${basename(file)}`, readFileSync(file, 'utf8'));
    }
  }

  leftFiles(): ReturnType<typeof leftFiles> {
    return leftFiles(this.root, this.laid);
  }

  /** `given` are the variables that the command itself sets. */
  environment(inherited: NodeJS.ProcessEnv, given: Record<string, string>): NodeJS.ProcessEnv {
    // An agent that is itself Probative must not write its plain tokens into the lab's store.
    const own = { PWD: this.cwd, PROBATIVE_HOME: join(this.root, 'state') };
    const temporary = { TMPDIR: this.temporary, ...(WINDOWS && { TEMP: this.temporary, TMP: this.temporary }) };
    const env: NodeJS.ProcessEnv = { ...inherited, ...own, ...temporary, ...given };
    // Windows spells it `Path`, and takes any spelling for the same variable.
    const pathNames = WINDOWS ? Object.keys(env).filter((name) => name.toUpperCase() === 'PATH') : [];
    const path = [this.bin, env[pathNames.at(-1) ?? 'PATH']].filter(Boolean).join(delimiter);
    for (const name of pathNames) delete env[name];
    // Some clients start a login shell, and the system's profile then replaces PATH. Bash reads this file after it.
    const profile = join(this.root, 'profile');
    const earlier = env.BASH_ENV ? `. ${quoteWord(env.BASH_ENV)}\n` : '';
    // Git Bash would split a Windows path at its drive's colon.
    const bin = WINDOWS ? `"$(cygpath -u ${quoteWord(this.bin)})"` : quoteWord(this.bin);
    writeFileSync(profile, `${earlier}export PATH=${bin}:"$PATH"\n`);
    return { ...env, PATH: path, BASH_ENV: profile };
  }

  /** Where an argument names a file that the tap made for the client, returns the path of a copy in here. */
  bringInside(argument: string): string {
    if (!isAbsolute(argument) || !statSync(argument, { throwIfNoEntry: false })?.isFile()) return argument;
    const copy = join(this.temporary, basename(argument));
    copyFileSync(argument, copy);
    this.laid.set(`tmp/${basename(copy)}`, readFileSync(copy, 'utf8'));
    return copy;
  }

  remove(): void {
    try {
      for (const file of this.outside) rmSync(file, { force: true });
      rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // The agent left something that we may not delete. That must not cost the trial its verdict.
    }
  }
}
