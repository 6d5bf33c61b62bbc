import { join, resolve } from 'node:path';
import { readText } from '../../core/files.js';
import { type Fields, fieldsOf } from '../../core/json.js';
import { MAX_CLIENT_SETTINGS_BYTES } from '../limits.js';
import { stringOf } from '../wire/json.js';
import {
  type Client,
  homeOf,
  parseSettings,
  proxiesIn,
  readSettings,
  type Surroundings,
  takeOption,
} from './client.js';

/** Its settings files beat the environment, and `--settings` beats both. */
export const claudeCode: Client = {
  name: 'claude-code',
  program: /^claude(?:-code)?$/,
  silence: 'Managed settings beat the tap, and Bedrock, Vertex and Foundry logins do not use ANTHROPIC_BASE_URL.',
  detours: (surroundings) => filesOf(surroundings).flatMap(({ env }) => proxiesIn((name) => fieldsOf(env)[name])),
  point(surroundings) {
    const { args, env, cwd, through, scratchFile } = surroundings;
    const { values, rest } = takeOption(args, '--settings');
    const given = values.at(-1) ?? '{}';
    const isInline = given.trimStart().startsWith('{');
    const own = isInline
      ? parseSettings(given, '--settings')
      : parseSettings(readText(resolve(cwd, given), MAX_CLIENT_SETTINGS_BYTES, 'settings file'), given);
    const configured = [own, ...filesOf(surroundings), { env }].map((layer) =>
      stringOf(fieldsOf(layer.env).ANTHROPIC_BASE_URL),
    );
    const pointed = {
      ANTHROPIC_BASE_URL: through('anthropic', configured.find(Boolean) ?? 'https://api.anthropic.com'),
    };
    const settings = JSON.stringify({ ...own, env: { ...fieldsOf(own.env), ...pointed } });
    // The user's own settings may hold keys, which must not appear in the list of processes.
    const argument = values.length > 0 ? scratchFile('settings.json', settings) : settings;
    return { args: ['--settings', argument, ...rest], env: pointed };
  },
};

function filesOf({ args, env, project }: Surroundings): Fields[] {
  const sources = takeOption(args, '--setting-sources').values.at(-1) ?? 'user,project,local';
  return Object.entries({
    local: join(project, '.claude', 'settings.local.json'),
    project: join(project, '.claude', 'settings.json'),
    user: join(env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude'), 'settings.json'),
  }).flatMap(([source, path]) => (sources.includes(source) ? [readSettings(path)] : []));
}
