import { join } from 'node:path';
import { ProbativeError } from '../../core/errors.js';
import { probativeHome } from '../../core/home.js';
import { parseProxy, proxyFor } from '../../core/proxy.js';
import { isRealKey, redactText } from '../../core/redact.js';
import { SETTINGS_FILE } from '../../core/settings.js';
import { NO_SPEND, NO_USAGE, type Spend } from '../../core/usage.js';
import { FIRST_RETRY_DELAY_MS } from '../limits.js';
import { cutPromptOf } from './cut-prompt.js';
import { type Endpoint, keysIn, resolveAddress, resolveEndpoint } from './endpoint.js';
import { failureOf } from './failure.js';
import type { Attempt, Model, ModelFailure, ModelReply, ModelRequest, Pricing, SendOptions } from './model.js';
import type { Price, PriceOverrides } from './prices.js';
import { isSigned, withValidReasoning } from './reasoning.js';
import { type Client, loadClient, toCallOptions } from './sdk.js';
import { ReplyReader } from './stream.js';
import { readCallsInText, toTextProtocol } from './text-protocol.js';

export interface ModelOptions {
  /** `PROVIDER/NAME`. */
  model: string;
  baseUrl?: string;
  /** `text` is for a model with no tool calls of its own. */
  toolProtocol?: 'native' | 'text';
  /** The most tokens in one reply. */
  outputTokens?: number;
  /** This model's price. It outranks `prices`. */
  price?: Price;
  /** By default, the `prices` of the working folder's `probative.yaml` and of the user's own. */
  prices?: PriceOverrides;
  /** Where keys and default addresses come from. */
  env?: NodeJS.ProcessEnv;
  firstRetryDelayMs?: number;
}

/** Checks the name, address and key, and loads that provider's client. It sends nothing. */
export async function connectModel(options: ModelOptions): Promise<Model> {
  const env = options.env ?? process.env;
  const endpoint = resolveEndpoint(options.model, options.baseUrl, env);
  // A proxy that cannot be used is bad input, and no fault of the network.
  const proxy = proxyFor(new URL(endpoint.baseUrl), env);
  if (proxy) parseProxy(proxy);
  const [client, { costUnderLimit, ...pricing }] = await Promise.all([loadClient(endpoint, env), priceModel(options)]);
  const keys = keysIn(env).filter(isRealKey);
  const pricedBy = (costOf: Pricing['costOf']): Model => {
    const model: Model = {
      ...pricing,
      costOf,
      firstRetryDelayMs: options.firstRetryDelayMs ?? FIRST_RETRY_DELAY_MS,
      keys,
      mask: (text) => redactText(text, keys),
      send: (request, sendOptions = {}) => send({ model, client, endpoint, options }, request, sendOptions),
      underCostLimit() {
        if (costUnderLimit(NO_USAGE) !== null) return pricedBy(costUnderLimit);
        throw unpriced(pricing.id, costOf(NO_USAGE) !== null);
      },
    };
    return model;
  };
  return pricedBy(pricing.costOf);
}

/** Needs the model's name and address, and no key. */
export async function priceModel(
  options: ModelOptions,
): Promise<Pricing & Pick<Model, 'contextWindow'> & { costUnderLimit: Pricing['costOf'] }> {
  const address = resolveAddress(options.model, options.baseUrl, options.env ?? process.env);
  const id = `${address.provider}/${address.name}`;
  const prices = await import('./prices.js');
  const given = options.price ? { [id]: options.price } : options.prices;
  const tables = given ? { own: given, folder: {} } : prices.loadPriceTables();
  return { id, contextWindow: prices.contextWindowOf(address), ...prices.costsOf(address, tables) };
}

function unpriced(id: string, isPricedByFolder: boolean): ProbativeError {
  const aside = isPricedByFolder ? ` The working folder's ${SETTINGS_FILE} cannot set one for a limit.` : '';
  const fix = `Pass --price INPUT,OUTPUT, give it under \`prices\` in ${join(probativeHome(), SETTINGS_FILE)}, or limit tokens instead.`;
  return new ProbativeError('unpriced', `${id} has no known price, so a limit on cost cannot hold.${aside}`, fix);
}

interface Connection {
  model: Model;
  client: Client;
  endpoint: Endpoint;
  options: ModelOptions;
}

async function send(connection: Connection, request: ModelRequest, { signal, onText }: SendOptions): Promise<Attempt> {
  const { model, client, endpoint, options } = connection;
  const protocol = options.toolProtocol ?? 'native';
  const valid = withValidReasoning(protocol === 'text' ? toTextProtocol(request) : request, model.id);
  const reader = new ReplyReader(onText);
  const startedAt = performance.now();
  let streaming = false;
  let failure: ModelFailure | undefined;
  try {
    const call = toCallOptions(valid.request, client, options.outputTokens);
    const { stream } = await client.doStream({ ...call, abortSignal: signal });
    streaming = true;
    await reader.read(stream);
  } catch (error) {
    failure = signal?.aborted
      ? { kind: 'aborted', message: 'The request was stopped.' }
      : failureOf(error, endpoint, streaming, model.mask);
  }
  const reply = reader.reply();
  if (!failure && reader.finish?.unified === 'content-filter') {
    failure = { kind: 'refusal', message: `The model refused. ${model.mask(reply.text).slice(0, 400)}`.trim() };
  }
  failure ??= reader.usage && cutPromptOf(valid.request, reader.usage.input, new URL(endpoint.baseUrl).host);
  const mayBeBilled = streaming || failure?.kind === 'aborted' || failure?.kind === 'cut';
  const partial = reader.isComplete ? undefined : 1;
  const spend: Spend = reader.usage
    ? { ...reader.usage, requests: 1, unreported: 0, partial, cost: model.costOf(reader.usage) }
    : { ...NO_SPEND, requests: 1, unreported: Number(mayBeBilled), cost: mayBeBilled ? model.costOf(NO_SPEND) : 0 };
  const milliseconds = Math.round(performance.now() - startedAt);
  if (failure) return { failure: { ...failure, message: model.mask(failure.message) }, spend, milliseconds };
  const reasoning = reply.reasoning.map((part) => (isSigned(part) ? { ...part, prefix: valid.prefix } : part));
  const read = readCallsInText({ ...reply, reasoning }, request.tools ?? [], protocol);
  return { reply: withCutCall(read), spend, milliseconds };
}

/** The call in which a reply was cut off may parse and still lack most of its arguments. */
function withCutCall(reply: ModelReply): ModelReply {
  const last = reply.calls.at(-1);
  if (!reply.cutOff || !last || last.parseError) return reply;
  const parseError = 'the reply was cut off at the limit on output tokens';
  return { ...reply, calls: reply.calls.with(-1, { ...last, input: {}, parseError }) };
}
