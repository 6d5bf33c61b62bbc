import { join } from 'node:path';
import { parseTomlSettings } from '../../core/client-settings.js';
import { type Fields, fieldsOf } from '../../core/json.js';
import { stringOf } from '../wire/json.js';
import { type Client, homeOf, settingsText, takeOption } from './client.js';

const OPENAI = {
  url: 'https://api.openai.com/v1',
  signedIn: { header: 'chatgpt-account-id', url: 'https://chatgpt.com/backend-api/codex' },
};

/** It ignores `OPENAI_BASE_URL`, and takes `-c key=value`. */
export const codex: Client = {
  name: 'codex',
  program: /^codex$/,
  silence: 'With --oss, or a provider set by managed configuration, Codex does not use the base URL that it is given.',
  point({ args, env, through }) {
    const folder = env.CODEX_HOME || join(homeOf(env), '.codex');
    const file = readConfig(join(folder, 'config.toml'));
    const overrides = takeOption(args, '-c', '--config').values.map(parseOverride).reverse();
    const profile = takeOption(args, '-p', '--profile').values.at(-1) ?? lookUp([...overrides, file], 'profile');
    const profiles = profile
      ? [readConfig(join(folder, `${profile}.config.toml`)), fieldsOf(file.profiles)[profile]]
      : [];
    const layers = [...overrides, ...profiles, file];
    const provider = lookUp(layers, 'model_provider') ?? 'openai';
    const path = provider === 'openai' ? ['openai_base_url'] : ['model_providers', provider, 'base_url'];
    const override = `${path.join('.')}=${JSON.stringify(through(provider, lookUp(layers, ...path) ?? OPENAI, '/v1'))}`;
    // The last override wins, so ours follows the user's.
    const last = args.findLastIndex((argument) => /^(?:-c|--config)(?:=|$)/.test(argument));
    const position = last < 0 ? 0 : last + (args[last]?.includes('=') ? 1 : 2);
    return { args: args.toSpliced(position, 0, '-c', override) };
  },
};

function readConfig(path: string): Fields {
  return fieldsOf(parseTomlSettings(settingsText(path), path).value);
}

/** As in Codex, a value that is not TOML is a string. */
function parseOverride(text: string): Fields {
  for (const candidate of [text, text.replace(/=(.*)/s, (_match, value) => `=${JSON.stringify(value)}`)]) {
    try {
      return fieldsOf(parseTomlSettings(candidate, '--config').value);
    } catch {
      // Try the next reading.
    }
  }
  return {};
}

function lookUp(layers: unknown[], ...path: string[]): string | undefined {
  return layers.map((layer) => stringOf(path.reduce((value, key) => fieldsOf(value)[key], layer))).find(Boolean);
}
