// What servers say about using their tools. A client would put that in its prompt, so it goes wherever the tools go.
import { truncate } from '../core/escape.js';
import type { CatalogueTool } from '../tools/catalogue.js';
import type { Servers } from '../tools/servers.js';
import { pinnedTools } from './domains.js';
import type { Gateway } from './gateway.js';
import { MAX_INSTRUCTIONS_SHOWN } from './limits.js';
import { INSTRUCTIONS } from './own-tools.js';
import type { Session } from './session.js';

type ByServer = Record<string, string>;

/** The gateway's own, and those of the servers whose tools are listed from the start. */
export async function openingInstructions({ servers, profile, discovered }: Gateway): Promise<string> {
  if (profile === 'search') return INSTRUCTIONS;
  await discovered;
  const parts = entriesOf(servers, pinnedTools(servers, profile)).map(
    ([server, text]) => `The server ${server} says of its tools:\n${shortened(server, text)}`,
  );
  return [INSTRUCTIONS, ...parts].join('\n\n');
}

/** In full, and each time. */
export function instructionsFor(servers: Servers, tools: readonly CatalogueTool[]): ByServer | undefined {
  return unlessEmpty(entriesOf(servers, tools));
}

/** Those that this client has not been shown. Where clients share a session, nobody knows which has seen what. */
export function newInstructionsFor(session: Session, tools: readonly CatalogueTool[]): ByServer | undefined {
  const entries = entriesOf(session.gateway.servers, tools).filter(
    ([server, text]) => session.isShared || session.instructionsShown.get(server) !== text,
  );
  for (const [server, text] of entries) session.instructionsShown.set(server, text);
  return unlessEmpty(entries.map(([server, text]) => [server, shortened(server, text)]));
}

function entriesOf(servers: Servers, tools: readonly CatalogueTool[]): [server: string, text: string][] {
  return [...new Set(tools.map(({ domain }) => domain))].flatMap((server) => {
    const text = servers.instructionsOf(server);
    return text === undefined ? [] : [[server, text]];
  });
}

function shortened(server: string, text: string): string {
  if (text.length <= MAX_INSTRUCTIONS_SHOWN) return text;
  return `${truncate(text, MAX_INSTRUCTIONS_SHOWN)} [coverage_report with the domain ${server} has the rest.]`;
}

function unlessEmpty(entries: [string, string][]): ByServer | undefined {
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
