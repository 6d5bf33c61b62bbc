import { type Command, Option } from 'commander';
import {
  DOWNLOAD_SIZE,
  type GatewaySources,
  gatewayToken,
  installStandardSearch,
  startGateway,
} from '../../app/gateway.js';
import {
  acceptChanges,
  allowTools,
  inspectGateway,
  revokeTools,
  type ServerReport,
} from '../../app/gateway-inspect.js';
import { signInToServer, signOutOfServer } from '../../app/gateway-sign-in.js';
import { EXIT } from '../../core/errors.js';
import { escapeLine } from '../../core/escape.js';
import { PROFILES, type Profile } from '../../gateway/domains.js';
import { withStore } from '../../store/store.js';
import { interruption } from '../interrupt.js';
import { formatOption, wholeNumber } from '../options.js';
import { emit, note, toJson } from '../output.js';
import { changesText, inspectionText } from './gateway-text.js';

interface Options extends GatewaySources {
  profile?: Profile;
  embeddings?: string;
  port?: number;
}

export function define(command: Command): void {
  command
    .configureHelp({ showGlobalOptions: true })
    .option('--config <file>', 'MCP settings, as Claude, Cursor, VS Code, Codex, Gemini CLI or opencode writes them')
    .addOption(
      new Option('--profile <profile>', 'which tools are listed from the start (default: search)').choices(PROFILES),
    )
    .option(
      '--embeddings <model>',
      'standard (the default, once installed), a Hugging Face name, a folder, URL#MODEL, or off',
    )
    .option('--audit <path>', "add this folder's code tools and audit results as the domain `audit`")
    .option('--port <number>', 'serve HTTP on this loopback port instead of stdio', wholeNumber(0, 65_535))
    .action(serve);
  const options = (): Options => command.opts<Options>();

  command
    .command('inspect')
    .description('Show what each profile lists and costs, and which tools look alike or suspicious')
    .addOption(formatOption('text', 'json'))
    .action(async ({ format }: { format: string }) => {
      const inspection = await withStore((store) => inspectGateway(store, options()));
      emit(format === 'json' ? toJson(inspection) : inspectionText(inspection, options().profile));
      if (inspection.servers.some(wasNotSeen)) process.exitCode = EXIT.incomplete;
    });
  command
    .command('changes')
    .description('Show the tool definitions that changed since they were first seen')
    .addOption(formatOption('text', 'json'))
    .action(async ({ format }: { format: string }) => {
      const { changes, servers } = await withStore((store) => inspectGateway(store, options()));
      emit(format === 'json' ? toJson({ changes }) : changesText(changes) || 'No definition has changed.');
      for (const { name, reason } of servers.filter(wasNotSeen)) note(`${name} was not checked: ${reason}.`);
      if (servers.some(wasNotSeen)) process.exitCode = EXIT.incomplete;
    });
  command
    .command('accept')
    .description('Accept changed definitions, as they were last shown')
    .argument('[names...]', 'servers or tools; all if none is named')
    .action(async (names: string[]) => {
      const accepted = await withStore((store) => acceptChanges(store, options(), names));
      emit(
        accepted.length > 0
          ? `${changesText(accepted)}\n\nAccepted: ${accepted.length}.`
          : 'There is nothing to accept.',
      );
    });
  command
    .command('allow')
    .description('Let tools run without a question')
    .argument('<tools...>', 'as SERVER__TOOL')
    .action(async (names: string[]) => {
      const allowed = await withStore((store) => allowTools(store, options(), names));
      emit(`Allowed: ${allowed.join(', ')}.`);
    });
  command
    .command('revoke')
    .description('Take back what `allow`, or "Always allow" at a prompt, allowed')
    .argument('[tools...]', 'all if none is named')
    .action(async (names: string[]) => {
      const revoked = await withStore((store) => revokeTools(store, options(), names));
      emit(revoked.length > 0 ? escapeLine(`Revoked: ${revoked.join(', ')}.`) : 'There is nothing to revoke.');
    });
  command
    .command('install-search')
    .description(`Download search by meaning, for English and Chinese (${DOWNLOAD_SIZE}), and use it from now on`)
    .action(async () => {
      const folder = await withStore((store) => installStandardSearch(store.home, note));
      emit(`Search by meaning is installed in ${folder}. Restart a running gateway to use it.`);
    });
  command
    .command('login')
    .description('Sign in to an HTTP server with OAuth')
    .argument('<server>')
    .action(async (name: string) => {
      const show = (page: URL): void => note(`Open this page to sign in to ${name}:\n${page.href}`);
      await withStore((store) => signInToServer(store, options(), name, show));
      note(`Signed in to ${name}.`);
    });
  command
    .command('logout')
    .description("Forget a server's tokens")
    .argument('<server>')
    .action(async (name: string) => {
      const signedIn = await withStore((store) => signOutOfServer(store, options(), name));
      note(signedIn ? `Signed out of ${name}.` : `You were not signed in to ${name}.`);
    });
}

function wasNotSeen({ state }: ServerReport): boolean {
  return state !== 'ready' && state !== 'denied';
}

function serve(options: Options): Promise<void> {
  return withStore(async (store) => {
    const signalled = interruption().then(() => 'interrupted');
    // A client that goes away may close this pipe first, and the children must still be ended in good order.
    process.stderr.on('error', () => {});
    const gateway = await startGateway(store, { ...options, warn: note });
    if (gateway.url)
      note(`Listening on ${gateway.url}\nClients send the token in ${gatewayToken(store).source} as a Bearer token.`);
    else if (process.stdin.isTTY)
      note('Waiting for an MCP client on standard input. To look around, run: probative gateway inspect');
    await gateway.close(await Promise.race([signalled, gateway.ended.then(() => 'closed')]));
    // A model that is still downloading must not keep the process alive.
    setTimeout(() => process.exit(), 1000).unref();
  });
}
