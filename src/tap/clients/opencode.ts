import { join } from 'node:path';
import { type Fields, fieldsOf } from '../../core/json.js';
import { stringOf } from '../wire/json.js';
import { type Client, foldersUp, homeOf, parseSettings, readSettings, takeOption } from './client.js';
import { PROVIDERS } from './providers.js';

/** `OPENCODE_CONFIG_CONTENT` is merged over its files. */
export const opencode: Client = {
  name: 'opencode',
  program: /^opencode(?:-ai)?$/,
  silence: 'Give its provider a baseURL in opencode.json, or name the model with --model PROVIDER/NAME.',
  point({ args, env, project, through }) {
    const inline = parseSettings(env.OPENCODE_CONFIG_CONTENT ?? '', 'OPENCODE_CONFIG_CONTENT');
    const inFolder = (folder: string): string[] => [join(folder, 'opencode.jsonc'), join(folder, 'opencode.json')];
    const paths = [
      ...(env.OPENCODE_CONFIG_DIR ? inFolder(env.OPENCODE_CONFIG_DIR) : []),
      ...foldersUp(project).flatMap((folder) => [...inFolder(join(folder, '.opencode')), ...inFolder(folder)]),
      ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
      ...inFolder(join(env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), 'opencode')),
    ];
    const layers = [inline, ...paths.map(readSettings)];
    const models = [...takeOption(args, '-m', '--model').values, ...layers.map(({ model }) => stringOf(model) ?? '')];
    // Naming a provider in the settings turns it on, so only those in use are named.
    const names = new Set([
      ...layers.flatMap((layer) => Object.keys(fieldsOf(layer.provider))),
      ...models.map((model) => model.replace(/\/.*/, '')),
      ...Object.entries(PROVIDERS).flatMap(([name, { key }]) => (env[key] ? [name] : [])),
    ]);
    const provider: Fields = { ...fieldsOf(inline.provider) };
    for (const name of names) {
      const configured = layers
        .map((layer) => stringOf(fieldsOf(fieldsOf(fieldsOf(layer.provider)[name]).options).baseURL))
        .find(Boolean)
        ?.replace(/\{env:(\w+)\}/g, (_match, variable) => env[variable] ?? '');
      const upstream = configured || env[`${name.toUpperCase()}_BASE_URL`] || PROVIDERS[name]?.url;
      if (!upstream) continue;
      const own = fieldsOf(provider[name]);
      const baseURL = through(name, upstream, name === 'google' ? '/v1beta' : '/v1');
      provider[name] = { ...own, options: { ...fieldsOf(own.options), baseURL } };
    }
    return { env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...inline, provider }) } };
  },
};
