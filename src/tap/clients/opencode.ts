import { join } from 'node:path';
import { type Fields, fieldsOf } from '../../core/json.js';
import { stringOf } from '../wire/json.js';
import {
  type Client,
  foldersUp,
  homeOf,
  parseSettings,
  readSettings,
  type Surroundings,
  takeOption,
} from './client.js';
import { PROVIDERS } from './providers.js';

/** `OPENCODE_CONFIG_CONTENT` is merged over its files. */
export const opencode: Client = {
  name: 'opencode',
  program: /^opencode(?:-ai)?$/,
  silence: 'Give its provider a baseURL in opencode.json, or name the model with --model PROVIDER/NAME.',
  detours: (surroundings) =>
    layersOf(surroundings)
      .flatMap((layer) => Object.values(fieldsOf(layer.provider)))
      .flatMap((provider) => Object.values(fieldsOf(fieldsOf(provider).models)))
      .flatMap((model) => stringOf(fieldsOf(fieldsOf(model).provider).api) ?? [])
      .map((url) => expanded(url, surroundings.env)),
  point(surroundings) {
    const { args, env, through } = surroundings;
    const layers = layersOf(surroundings);
    const [inline = {}] = layers;
    const models = [...takeOption(args, '-m', '--model').values, ...layers.map(({ model }) => stringOf(model) ?? '')];
    // Naming a provider in the settings turns it on, so only those in use are named.
    const names = new Set([
      ...layers.flatMap((layer) => Object.keys(fieldsOf(layer.provider))),
      ...models.map((model) => model.replace(/\/.*/, '')),
      ...Object.entries(PROVIDERS).flatMap(([name, { key }]) => (env[key] ? [name] : [])),
    ]);
    const provider: Fields = { ...fieldsOf(inline.provider) };
    for (const name of names) {
      const entries = layers.map((layer) => fieldsOf(fieldsOf(layer.provider)[name]));
      const urls = [...entries.map(({ options }) => fieldsOf(options).baseURL), ...entries.map(({ api }) => api)];
      const configured = expanded(urls.map(stringOf).find(Boolean) ?? '', env);
      const upstream = configured || env[`${name.toUpperCase()}_BASE_URL`] || PROVIDERS[name]?.url;
      if (!upstream) continue;
      const own = fieldsOf(provider[name]);
      const baseURL = through(name, upstream, name === 'google' ? '/v1beta' : '/v1');
      provider[name] = { ...own, options: { ...fieldsOf(own.options), baseURL } };
    }
    return { env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...inline, provider }) } };
  },
};

/** The strongest first. */
function layersOf({ env, project }: Surroundings): Fields[] {
  const inline = parseSettings(env.OPENCODE_CONFIG_CONTENT ?? '', 'OPENCODE_CONFIG_CONTENT');
  const inFolder = (folder: string): string[] => [join(folder, 'opencode.jsonc'), join(folder, 'opencode.json')];
  const paths = [
    ...(env.OPENCODE_CONFIG_DIR ? inFolder(env.OPENCODE_CONFIG_DIR) : []),
    ...foldersUp(project).flatMap((folder) => [...inFolder(join(folder, '.opencode')), ...inFolder(folder)]),
    ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
    ...inFolder(join(env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), 'opencode')),
  ];
  return [inline, ...paths.map(readSettings)];
}

function expanded(text: string, env: NodeJS.ProcessEnv): string {
  return text.replace(/\{env:(\w+)\}/g, (_match, variable) => env[variable] ?? '');
}
