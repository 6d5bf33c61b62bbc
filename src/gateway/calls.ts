import { INVALID_PARAMS, ProtocolError } from '@modelcontextprotocol/server';
import { messageOf, ProbativeError } from '../core/errors.js';
import { truncate } from '../core/escape.js';
import { plainNumbers, stringifyExactJson } from '../core/exact-json.js';
import { parseJsonExactly } from '../core/json.js';
import { errorResult, type JsonSchema, type ToolResult, textOf, textResult } from '../core/tool.js';
import type { CatalogueTool } from '../tools/catalogue.js';
import type { Definition } from '../tools/definition.js';
import { SEPARATOR, validCharacters } from '../tools/names.js';
import { failureResult, type Servers } from '../tools/servers.js';
import { signatureOf } from '../tools/signature.js';
import type { Caller } from '../tools/upstream/caller.js';
import { checkArguments, describeProblems } from '../tools/validation.js';
import { activateDomain, activateTools, deactivateTools } from './activation-tools.js';
import { objectionTo } from './approval.js';
import { coverageReport } from './coverage.js';
import type { CallEvent, CallOutcome } from './events.js';
import { describeTool, missingTool, routeTool, searchTools } from './finding-tools.js';
import { READ_RESULT } from './long-results.js';
import { CALLABLE_TOOLS } from './own-tools.js';
import type { Session } from './session.js';

/** Each takes arguments that have passed its schema in own-tools.json. */
const HANDLERS: Record<string, (session: Session, input: never) => object | Promise<object>> = {
  search_tools: searchTools,
  describe_tool: describeTool,
  route_tool: routeTool,
  activate_tools: activateTools,
  activate_domain: activateDomain,
  deactivate_tools: deactivateTools,
  coverage_report: coverageReport,
};

/** The errors after which a call is known not to have run. */
const UNSENT: Record<string, CallOutcome> = {
  tool_held: 'held',
  upstream_unavailable: 'unavailable',
  scope_missing: 'unavailable',
  roots_unknown: 'unavailable',
};

interface Ending {
  outcome: CallOutcome;
  result: ToolResult;
  tool?: CatalogueTool;
  /** Thrown to the client in place of the result. */
  error?: ProtocolError;
}

/** The one path to every tool, whether it is called by its own name or through `call_tool`. */
export async function callTool(
  session: Session,
  called: string,
  given: Record<string, unknown>,
  caller: Caller,
): Promise<ToolResult> {
  const started = performance.now();
  const wrapped = called === 'call_tool' && typeof given.name === 'string';
  const route: CallEvent['route'] = wrapped ? 'call_tool' : 'direct';
  const [name, input] = wrapped ? [String(given.name), unwrap(given.arguments)] : [called, given];
  const own = CALLABLE_TOOLS.find((tool) => tool.name === name);
  const { outcome, result, tool, error } = own
    ? await callOwn(session, own, input)
    : await callCatalogue(session, name, input, caller);
  const durationMs = Number((performance.now() - started).toFixed(1));
  session.gateway.journal.recordCall({
    session: session.id,
    tool: tool?.name ?? name,
    domain: tool?.domain,
    route,
    outcome,
    durationMs,
    arguments: input,
    result,
  });
  if (error) throw session.gateway.longResults.shortenError(error);
  // The protocol makes an unknown tool an error of the request. As an argument of `call_tool`, it is the model's to mend.
  if (outcome === 'unknown_tool' && !wrapped) throw new ProtocolError(INVALID_PARAMS, textOf(result));
  if (own) return result;
  return session.gateway.longResults.shorten(result, wrapped ? undefined : tool?.details?.outputSchema);
}

/** Models often send an object of free shape as JSON text. */
function unwrap(input: unknown): unknown {
  return typeof input === 'string' ? (parseJsonExactly(input) ?? input) : (input ?? {});
}

function badArguments(
  { name, inputSchema }: { name: string; inputSchema: JsonSchema },
  input: unknown,
): Ending | undefined {
  const problems = checkArguments(inputSchema, input);
  if (problems.length === 0) return undefined;
  const message = `Bad arguments for ${name}, which was not run.\n${describeProblems(problems)}\nIt takes ${signatureOf(inputSchema)}`;
  return { outcome: 'bad_arguments', result: errorResult(message) };
}

async function callOwn(session: Session, tool: Definition, input: unknown): Promise<Ending> {
  const refusal = badArguments(tool, input);
  if (refusal) return refusal;
  if (tool.name === 'call_tool')
    return { outcome: 'bad_arguments', result: errorResult('call_tool cannot call itself. Name the tool to run.') };
  try {
    const plain = plainNumbers(input) as never;
    if (tool === READ_RESULT) return { outcome: 'ok', result: session.gateway.longResults.read(plain) };
    await session.gateway.catchUp();
    return { outcome: 'ok', result: textResult(stringifyExactJson(await HANDLERS[tool.name]?.(session, plain))) };
  } catch (error) {
    return { outcome: 'error', result: failureResult(error) };
  }
}

async function callCatalogue(session: Session, name: string, input: unknown, caller: Caller): Promise<Ending> {
  const { servers, journal, resources } = session.gateway;
  let tool: CatalogueTool | undefined;
  let failure: CallOutcome = 'unavailable';
  try {
    tool = servers.catalogue.get(name);
    await startOwner(session, name);
    tool = servers.catalogue.get(name);
    if (!tool) return refuse(servers, name);
    if (tool.changed === 'held') throw servers.heldError(tool.name);
    const refusal = badArguments(tool, input);
    if (refusal) return { ...refusal, tool };

    failure = 'unanswered';
    const objection = await objectionTo(session.gateway, tool, input, caller);
    if (objection) return { outcome: objection.outcome, result: errorResult(objection.message), tool };
    caller.signal?.throwIfAborted();

    failure = 'failed';
    session.use(tool.name);
    journal.recordDispatch({ session: session.id, tool: tool.name, domain: tool.domain }, input);
    const result = await servers.invoke(tool, input, caller);
    const upstream = servers.upstream(tool.domain);
    if (upstream) resources.rememberLinks(upstream, result.content);
    return { outcome: result.isError ? 'error' : 'ok', result, tool };
  } catch (error) {
    if (caller.signal?.aborted) return { outcome: 'cancelled', result: errorResult('The call was cancelled.'), tool };
    if (failure === 'failed' && error instanceof ProtocolError) {
      return { outcome: 'error', result: errorResult(messageOf(error)), tool, error };
    }
    const unsent = error instanceof ProbativeError ? UNSENT[error.code] : undefined;
    return { outcome: unsent ?? failure, result: failureResult(error), tool };
  }
}

/** A cached definition may be out of date, and an unknown name may be new, so the server that could have it is started. */
async function startOwner({ gateway }: Session, name: string): Promise<void> {
  const { servers } = gateway;
  servers.noticeAcceptances();
  if (servers.withheld.get(name)?.reason === 'denied') return;
  const prefixed = servers.upstreams.find(({ config }) => name.startsWith(validCharacters(config.prefix) + SEPARATOR));
  if (!prefixed && !servers.catalogue.get(name)) await gateway.discovered;
  const known = servers.catalogue.get(name);
  await (known ? servers.upstream(known.domain) : prefixed)?.ready();
}

function refuse(servers: Servers, name: string): Ending {
  const withheld = servers.withheld.get(name);
  const onDeniedServer = servers.config.servers.some(
    (server) => !servers.upstream(server.name) && name.startsWith(validCharacters(server.prefix) + SEPARATOR),
  );
  if (withheld || onDeniedServer) {
    return {
      outcome: 'denied',
      result: errorResult(`${truncate(name, 100)} is denied by the user's settings.`),
      tool: withheld?.tool,
    };
  }
  return { outcome: 'unknown_tool', result: failureResult(missingTool(servers, name)) };
}
