import type { ChildProcess } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { messageOf } from '../../core/errors.js';
import { endProcessTree, startProcess } from '../../core/process.js';
import { MAX_MESSAGE_BYTES } from '../limits.js';
import type { ProcessTarget } from '../target.js';
import { lineOf, MessageReader } from './framing.js';

/** What a program needs to run and to reach the network. Any other variable, such as a key, must be named in `env`. */
const INHERITED =
  /^(PATH|PATHEXT|HOME|USER|USERNAME|LOGNAME|SHELL|TERM|TZ|LANG|LC_\w+|TMP|TEMP|TMPDIR|DISPLAY|WAYLAND_DISPLAY|XDG_\w+|JAVA_HOME|NVM_DIR|DOCKER_HOST|(HTTPS?|NO|ALL)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE|NPM_CONFIG_(REGISTRY|CACHE|PREFIX)|(PIP|UV)_INDEX_URL|(LOCAL)?APPDATA|HOME(DRIVE|PATH)|USERPROFILE|SYSTEM(DRIVE|ROOT)|WINDIR|COMSPEC|PROGRAM(DATA|FILES.*)|PROCESSOR_ARCHITECTURE)$/i;
const STDERR_KEPT = 2000;
const EXIT_GRACE_MS = 500;

/** MCP over a child's standard streams. Unlike the SDK's transport, it ends the child's whole tree. */
export class ProcessTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** The last of what the server wrote there. The SDK knows a stdio transport by this field and `pid`. */
  stderr = '';
  pid: number | undefined;
  /** Why the server is gone, once it is. */
  ending: string | undefined;
  private starting: Promise<ChildProcess> | undefined;
  private closing: Promise<void> | undefined;
  private readonly reader = new MessageReader();

  constructor(private readonly target: ProcessTarget) {}

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.target;
    this.starting = startProcess(command, args, { cwd, env: environmentWith(env), stdio: 'pipe' });
    const child = await this.starting;
    this.pid = child.pid;
    child.stdout?.on('data', (chunk: Buffer) => this.read(chunk));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-STDERR_KEPT);
    });
    child.on('error', (error) => this.onerror?.(error));
    child.once('close', () => void this.close());
    child.once('exit', (code, signal) => {
      if (!this.closing) this.ending ??= signal ? `it was ended by ${signal}` : `it exited with code ${code}`;
      // Something that it started may hold the pipes open, and then they never close.
      setTimeout(() => void this.close(), EXIT_GRACE_MS).unref();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const child = await this.starting;
    if (!child?.stdin || this.closing) throw new Error('the server is not running');
    child.stdin.write(lineOf(message));
  }

  close(): Promise<void> {
    if (!this.closing) {
      this.closing = this.end();
      this.onclose?.();
    }
    return this.closing;
  }

  private async end(): Promise<void> {
    const child = await this.starting?.catch(() => undefined);
    if (!child) return;
    // The end of its input is a server's cue to save its state and go.
    child.stdin?.end();
    if (child.exitCode === null && child.signalCode === null) {
      await Promise.race([
        new Promise((resolve) => child.once('exit', resolve)),
        delay(EXIT_GRACE_MS, 0, { ref: false }),
      ]);
    }
    await endProcessTree(child);
    for (const stream of child.stdio) stream?.destroy();
  }

  private read(chunk: Buffer): void {
    if (this.closing) return;
    const messages = this.reader.read(chunk);
    if (!messages) {
      this.ending = `it sent a message of more than ${MAX_MESSAGE_BYTES} bytes`;
      void this.close();
    }
    for (const message of messages ?? []) {
      try {
        this.onmessage?.(message);
      } catch (error) {
        this.onerror?.(new Error(messageOf(error)));
      }
    }
  }
}

/** On Windows `Path` and `PATH` are one variable, and a child that is given both gets either. */
function environmentWith(own: Record<string, string>): NodeJS.ProcessEnv {
  const spelling = (name: string): string => (process.platform === 'win32' ? name.toUpperCase() : name);
  const replaced = new Set(Object.keys(own).map(spelling));
  const inherited = Object.entries(process.env).filter(
    ([name]) => INHERITED.test(name) && !replaced.has(spelling(name)),
  );
  return { ...Object.fromEntries(inherited), ...own };
}
