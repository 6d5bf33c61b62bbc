import { join } from 'node:path';
import { fieldsOf } from '../../core/json.js';
import { stringOf } from '../wire/json.js';
import { type Client, homeOf, proxiesIn, readSettings, takeOption, variableOf } from './client.js';

const SYSTEM_SETTINGS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/QwenCode/settings.json',
  win32: 'C:\\ProgramData\\qwen-code\\settings.json',
};

/** An entry under `modelProviders` beats the environment. System settings beat the user's, and their path can be set. */
export const qwenCode: Client = {
  name: 'qwen-code',
  program: /^qwen(?:-code)?$/,
  silence: 'Qwen OAuth does not use OPENAI_BASE_URL: run it with --auth-type openai.',
  detours: (surroundings) => proxiesIn((name) => variableOf(name, surroundings, '.qwen')),
  point(surroundings) {
    const { args, env, project, through, scratchFile } = surroundings;
    const systemPath = env.QWEN_CODE_SYSTEM_SETTINGS_PATH ?? SYSTEM_SETTINGS[process.platform];
    const system = readSettings(systemPath ?? '/etc/qwen-code/settings.json');
    const folders = [join(project, '.qwen'), env.QWEN_HOME || join(homeOf(env), '.qwen')];
    const layers = [system, ...folders.map((folder) => readSettings(join(folder, 'settings.json')))];
    const { values, rest } = takeOption(args, '--openai-base-url');
    const upstream =
      values.at(-1) ??
      variableOf('OPENAI_BASE_URL', surroundings, '.qwen') ??
      layers.map(({ security }) => stringOf(fieldsOf(fieldsOf(security).auth).baseUrl)).find(Boolean) ??
      'https://dashscope.aliyuncs.com/compatible-mode/v1';
    const pointed: Record<string, string> = { OPENAI_BASE_URL: through('OPENAI_API_KEY', upstream, '/v1') };
    const modelProviders = layers.find((layer) => layer.modelProviders)?.modelProviders;
    if (modelProviders) {
      const expanded = (text: string): string =>
        text.replace(/\$\{?(\w+)\}?/g, (whole, name) => variableOf(name, surroundings, '.qwen') ?? whole);
      const redirect = (_key: string, entry: unknown): unknown => {
        const { baseUrl, envKey } = fieldsOf(entry);
        const url = expanded(stringOf(baseUrl) ?? '');
        if (!URL.canParse(url)) return entry;
        return { ...fieldsOf(entry), baseUrl: through(stringOf(envKey) ?? 'OPENAI_API_KEY', url, '/v1') };
      };
      const settings = JSON.stringify({ ...system, modelProviders }, redirect);
      pointed.QWEN_CODE_SYSTEM_SETTINGS_PATH = scratchFile('settings.json', settings);
    }
    return { args: rest, env: pointed };
  },
};
