import { join } from 'node:path';
import { fieldsOf } from '../../core/json.js';
import { stringOf } from '../wire/json.js';
import { type Client, homeOf, readSettings } from './client.js';
import { PROVIDERS } from './providers.js';

const OWN_COMMANDS = new Set(['install', 'remove', 'uninstall', 'update', 'list', 'config']);

/** It reads base URLs only from `models.json`, but an extension named on the command line may replace them. */
export const pi: Client = {
  name: 'pi',
  program: /^pi(?:-coding-agent)?$/,
  silence: 'Give its provider a baseUrl in models.json.',
  point({ args, env, through, scratchFile }) {
    if (OWN_COMMANDS.has(args[0] ?? '')) return {};
    const folder = env.PI_CODING_AGENT_DIR || join(homeOf(env), '.pi', 'agent');
    const configured = fieldsOf(readSettings(join(folder, 'models.json')).providers);
    const lines = [...new Set([...Object.keys(configured), ...Object.keys(PROVIDERS)])].flatMap((name) => {
      const own = fieldsOf(configured[name]);
      const upstream = stringOf(own.baseUrl) ?? PROVIDERS[name]?.url;
      if (!upstream) return [];
      const baseUrl = through(name, upstream, name === 'anthropic' || own.api === 'anthropic-messages' ? '' : '/v1');
      return [`  pi.registerProvider(${JSON.stringify(name)}, ${JSON.stringify({ baseUrl })});\n`];
    });
    const extension = scratchFile('probative-tap.js', `export default function (pi) {\n${lines.join('')}}\n`);
    return { args: ['--extension', extension, ...args] };
  },
};
