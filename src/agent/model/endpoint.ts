import { ProbativeError } from '../../core/errors.js';

export const PROVIDERS = ['anthropic', 'openai', 'openai-responses', 'openai-compatible'] as const;
export type Provider = (typeof PROVIDERS)[number];

export interface Address {
  provider: Provider;
  name: string;
  baseUrl: string;
}

export interface Endpoint extends Address {
  apiKey?: string;
  /** What to tell a user whose request was refused for its key. */
  keyAdvice: string;
}

const OPENAI = { urlVariable: 'OPENAI_BASE_URL', url: 'https://api.openai.com/v1', keyVariable: 'OPENAI_API_KEY' };
const DEFAULTS: Record<Provider, { urlVariable: string; url?: string; keyVariable: string }> = {
  anthropic: { urlVariable: 'ANTHROPIC_BASE_URL', url: 'https://api.anthropic.com', keyVariable: 'ANTHROPIC_API_KEY' },
  openai: OPENAI,
  'openai-responses': OPENAI,
  'openai-compatible': { ...OPENAI, url: undefined },
};

/** Where each provider lives, and the variable that holds its key. */
const OWN_KEYS: [host: RegExp, variable: string][] = [
  [/^api\.anthropic\.com$/, 'ANTHROPIC_API_KEY'],
  [/(^|\.)api\.openai\.com$/, 'OPENAI_API_KEY'],
  [/(^|\.)deepseek\.com$/, 'DEEPSEEK_API_KEY'],
  [/^dashscope(?:-\w+)?\.aliyuncs\.com$/, 'DASHSCOPE_API_KEY'],
  [/(^|\.)openrouter\.ai$/, 'OPENROUTER_API_KEY'],
];
/** It belongs to no provider: the user sets it for whichever server `openai-compatible` is pointed at. */
const COMPATIBLE_KEY = 'OPENAI_COMPATIBLE_API_KEY';

/** Works out where a `PROVIDER/NAME` lives. Sends nothing. */
export function resolveAddress(model: string, baseUrl: string | undefined, env: NodeJS.ProcessEnv): Address {
  const provider = providerOf(model);
  const name = model.trim().split('/').slice(1).join('/');
  if (!provider || name === '') {
    const fix = `Write it as PROVIDER/NAME, where PROVIDER is one of: ${PROVIDERS.join(', ')}.`;
    throw new ProbativeError('bad_model', `"${model}" does not name a provider and a model.`, fix);
  }
  const defaults = DEFAULTS[provider];
  const url = parseBaseUrl(provider, baseUrl || env[defaults.urlVariable] || defaults.url);
  return { provider, name, baseUrl: url.href.replace(/\/+$/, '') };
}

/** The address, and its key. A key goes only to its own provider, or to the address that the user paired with it. */
export function resolveEndpoint(model: string, baseUrl: string | undefined, env: NodeJS.ProcessEnv): Endpoint {
  const address = resolveAddress(model, baseUrl, env);
  const { own, granted } = keyVariablesFor(address, env);
  const variable = [own, ...granted].find((name) => name && env[name]?.trim());
  if (variable === undefined) {
    if (own === undefined) return { ...address, keyAdvice: adviceOnPairing(address) };
    const message = `${own} is not set, and ${model} needs a key.`;
    throw new ProbativeError('missing_key', message, `Set ${own} in the environment.`);
  }
  const apiKey = env[variable]?.trim() ?? '';
  if (/[^\x20-\x7e]/.test(apiKey)) {
    const message = `${variable} holds a line break or a character that no key has.`;
    throw new ProbativeError('bad_key', message, 'Copy the key again.');
  }
  return { ...address, apiKey, keyAdvice: `Check ${variable}.` };
}

/** Every provider's key in the environment, sent or not. */
export function keysIn(env: NodeJS.ProcessEnv): string[] {
  return [COMPATIBLE_KEY, ...OWN_KEYS.map(([, variable]) => variable)].flatMap((name) => env[name]?.trim() || []);
}

/** `own` is the variable of the provider that lives at the address. `granted` are those that the user gave to it. */
function keyVariablesFor({ provider, baseUrl }: Address, env: NodeJS.ProcessEnv): { own?: string; granted: string[] } {
  const { protocol, hostname, origin } = new URL(baseUrl);
  const { urlVariable, keyVariable } = DEFAULTS[provider];
  const paired = env[urlVariable] ?? '';
  return {
    own: protocol === 'https:' ? OWN_KEYS.find(([host]) => host.test(hostname))?.[1] : undefined,
    granted: [
      ...(provider === 'openai-compatible' ? [COMPATIBLE_KEY] : []),
      ...(URL.canParse(paired) && new URL(paired).origin === origin ? [keyVariable] : []),
    ],
  };
}

function adviceOnPairing({ provider, baseUrl }: Address): string {
  const { urlVariable, keyVariable } = DEFAULTS[provider];
  const own = provider === 'openai-compatible' ? `Set ${COMPATIBLE_KEY} to this server's key. ` : '';
  return `No key was sent. ${own}${keyVariable} is sent there only with ${urlVariable}=${baseUrl} beside it.`;
}

/**
 * The address that a resume takes over from its run. Another provider's key must not go there, and another model of the
 * same provider must not fall back to a public address.
 */
export function inheritedBaseUrl(stored: { model?: string; baseUrl?: string }, model?: string): string | undefined {
  return model === undefined || providerOf(model) === providerOf(stored.model ?? '') ? stored.baseUrl : undefined;
}

function providerOf(model: string): Provider | undefined {
  const prefix = model.trim().split('/')[0]?.toLowerCase();
  return PROVIDERS.find((known) => known === prefix);
}

function parseBaseUrl(provider: Provider, text: string | undefined): URL {
  const example = 'Pass --base-url, such as http://127.0.0.1:11434/v1 for Ollama.';
  if (text === undefined) throw new ProbativeError('missing_base_url', `${provider} has no address.`, example);
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new ProbativeError('bad_base_url', 'The base URL is not an http or https address.', example);
  }
  if (url.username || url.password || url.search || url.hash) {
    const fix = 'Leave them out. The key comes from the environment.';
    throw new ProbativeError('bad_base_url', 'The base URL holds a user name, password, query or fragment.', fix);
  }
  const path = url.pathname.replace(/\/+$/, '').replace(/\/(?:chat\/completions|messages|responses)$/, '');
  // Anthropic's own clients take a base without the version; OpenAI's take one with it.
  const lacksVersion = provider === 'anthropic' ? !path.endsWith('/v1') : path === '';
  url.pathname = lacksVersion ? `${path}/v1` : path;
  return url;
}
