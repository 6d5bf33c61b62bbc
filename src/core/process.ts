import { type ChildProcess, execFile, type SpawnOptions, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { hostname, uptime } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import crossSpawn from 'cross-spawn';
import { messageOf, ProbativeError, systemCodeOf } from './errors.js';

export interface StartOptions extends Pick<SpawnOptions, 'cwd' | 'env' | 'stdio'> {
  /** For an interactive program: it stays in our process group, so it keeps the terminal and gets Ctrl-C. */
  foreground?: boolean;
}

const GRACE_MS = 2000;
const POLL_MS = 20;
const WINDOWS = process.platform === 'win32';

/** Each line is the whole list of targets. Its input ends when we do, even by SIGKILL, which no handler could see. */
const WATCHDOG_SCRIPT = `while read -r line; do targets=$line; done
[ -n "$targets" ] || exit 0
kill -s TERM -- $targets; sleep ${GRACE_MS / 1000}; kill -s KILL -- $targets`;

/** What to signal for each child: its group as a negative number, or its own id. */
const targets = new Map<ChildProcess, number>();
let watchdog: ChildProcess | undefined;
let exitHookAdded = false;

/**
 * Starts a program without a shell, finding `npx.cmd` and its kind on Windows. Neither it nor its process group
 * outlives us, and what it leaves in its group when it exits is ended too.
 */
export async function startProcess(
  command: string,
  args: readonly string[],
  { foreground = false, ...options }: StartOptions = {},
): Promise<ChildProcess> {
  const ownGroup = !WINDOWS && !foreground;
  try {
    const child = crossSpawn(command, args, { ...options, detached: ownGroup, windowsHide: !foreground });
    if (child.pid !== undefined) watch(child, ownGroup ? -child.pid : child.pid);
    await once(child, 'spawn');
    // A child that exits without reading its input is not our failure: its exit says what happened.
    child.stdin?.on('error', () => {});
    return child;
  } catch (error) {
    throw cannotStart(command, error);
  }
}

/** The one kind of process that outlives us: it has no terminal, nobody watches it, and it must end by itself. */
export async function startInBackground(
  command: string,
  args: readonly string[],
  options: Pick<SpawnOptions, 'cwd' | 'env'> = {},
): Promise<ChildProcess> {
  try {
    const child = spawn(command, args, { ...options, detached: true, stdio: 'ignore', windowsHide: true });
    await once(child, 'spawn');
    child.unref();
    return child;
  } catch (error) {
    throw cannotStart(command, error);
  }
}

function cannotStart(command: string, error: unknown): ProbativeError {
  const missing = systemCodeOf(error) === 'ENOENT';
  const reason = missing ? 'it, or its working folder, was not found' : (systemCodeOf(error) ?? messageOf(error));
  const fix = missing ? 'Install it, or give its full path.' : 'Check that it is a program that you may run.';
  return new ProbativeError('cannot_start', `Cannot start ${command}: ${reason}.`, fix, { cause: error });
}

/** Asks a child and all that descends from it to end, and kills whatever is left after `graceMs`. */
export async function endProcessTree(child: ChildProcess, graceMs: number = GRACE_MS): Promise<void> {
  const target = targets.get(child);
  if (target === undefined) return;
  const running = child.exitCode === null && child.signalCode === null;
  const exited = running ? new Promise((resolve) => child.once('exit', resolve)) : undefined;
  if (WINDOWS) {
    if (running) killWindowsTree(target);
  } else {
    // A descendant may have left the group, as browsers do. Only its living parent still leads to it.
    const descendants = running ? descendantsOf(Math.abs(target), await listProcesses()) : [];
    const victims = target > 0 && !running ? [] : [target, ...descendants];
    for (const victim of victims) signal(victim, 'SIGTERM');
    const deadline = Date.now() + graceMs;
    while (Date.now() < deadline && (await anyAlive(victims))) await delay(POLL_MS);
    for (const victim of victims) signal(victim, 'SIGKILL');
  }
  await exited;
  targets.delete(child);
  tellWatchdog();
}

/** Whether a process with this id exists, whoever owns it. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) === 'EPERM';
  }
  // On Linux, a killed process that nobody has reaped still takes signals.
  return process.platform !== 'linux' || !/^\d+ [ZX] /.test(lineFromProc(String(pid)) ?? '');
}

/** Which process works on a run. */
export interface ProcessName {
  pid: number;
  host: string;
}

export function thisProcess(): ProcessName {
  return { pid: process.pid, host: hostname() };
}

/** Whether the process that had this id at the time `since` still runs. After a restart of the machine, the id is another's. */
export function hasRunSince(pid: number, since: number): boolean {
  return since > Date.now() - uptime() * 1000 && isRunning(pid);
}

function watch(child: ChildProcess, target: number): void {
  targets.set(child, target);
  child.once('exit', () => void endProcessTree(child));
  if (WINDOWS && !exitHookAdded) {
    exitHookAdded = true;
    process.once('exit', () => targets.forEach(killWindowsTree));
  }
  tellWatchdog();
}

function tellWatchdog(): void {
  if (WINDOWS) return;
  if (!watchdog) {
    watchdog = spawn('/bin/sh', ['-c', WATCHDOG_SCRIPT], { stdio: ['pipe', 'ignore', 'ignore'], detached: true });
    watchdog.on('error', () => {}).unref();
    (watchdog.stdin as Socket | null)?.on('error', () => {}).unref();
  }
  watchdog.stdin?.write(`${[...targets.values()].join(' ')}\n`);
}

function killWindowsTree(pid: number): void {
  spawnSync('taskkill', ['/pid', String(pid), '/T', '/F'], { stdio: 'ignore', windowsHide: true });
}

function signal(target: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(target, name);
  } catch {
    return false;
  }
}

/** A zombie that nobody reaps, as in a container with no init, still takes signals. It does not count. */
async function anyAlive(victims: readonly number[]): Promise<boolean> {
  if (!victims.some((victim) => signal(victim, 0))) return false;
  const living = await listProcesses();
  return living.length === 0 || living.some(({ pid, group }) => victims.includes(pid) || victims.includes(-group));
}

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
}

function descendantsOf(root: number, rows: readonly ProcessRow[]): number[] {
  const found = new Set([root]);
  for (const parent of found) for (const row of rows) if (row.parent === parent) found.add(row.pid);
  return [...found].slice(1);
}

/** The living processes, or none where they cannot be listed. */
async function listProcesses(): Promise<ProcessRow[]> {
  const lines = await (process.platform === 'linux' ? linesFromProc() : linesFromPs()).catch(() => []);
  return lines.flatMap((line) => {
    const [pid, state, parent, group] = line.trim().split(/\s+/, 4);
    return !state || state.startsWith('Z') ? [] : [{ pid: Number(pid), parent: Number(parent), group: Number(group) }];
  });
}

/** Slim Linux images have no `ps`. */
async function linesFromProc(): Promise<string[]> {
  const ids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  return ids.flatMap((pid) => lineFromProc(pid) ?? []);
}

function lineFromProc(pid: string): string | undefined {
  try {
    const status = readFileSync(`/proc/${pid}/stat`, 'latin1');
    return pid + status.slice(status.lastIndexOf(')') + 1);
  } catch {
    return undefined;
  }
}

async function linesFromPs(): Promise<string[]> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=', '-o', 'stat=', '-o', 'ppid=', '-o', 'pgid=']);
  return stdout.split('\n');
}
