// Unsafe settings in files that are not code.

import { isForDevelopment, isSettingsFile } from '../../names/paths.js';
import type { Notice, SeenSetting } from '../../notice.js';
import { settingAdvice } from './config-advice.js';
import { mayBeUnsafe, seenSetting, unsafeSetting } from './unsafe-settings.js';

const ENTRY = /^([ \t]{0,80})(?:- ["']?|export |ENV )?([\w.-]{1,120})[ \t]{0,20}[=:][ \t]{0,20}["']?([^\s"'#]{0,40})/;
const DEPLOYED_SETTINGS = /(?:^|\/)(?:\.env|Dockerfile|[^/]*(?:compose|application|config|settings|php|prod)[^/]*)$/i;
const DEBUG_BUILD = /<compilation\s[^>]{0,200}debug="(true|false)"/i;
const WEB_CONFIG = /(?:^|\/)web\.config$/i;

export function hasConfigChecks(path: string): boolean {
  return !isForDevelopment(path) && (WEB_CONFIG.test(path) || (isSettingsFile(path) && DEPLOYED_SETTINGS.test(path)));
}

export function checkConfig(path: string, text: string): { notices: Notice[]; settings: SeenSetting[] } {
  const notices: Notice[] = [];
  const settings: SeenSetting[] = [];
  const see = (name: string, value: string, within: string, line: number): void => {
    const seen = seenSetting(name, [value], within, [value]);
    if (seen) settings.push({ ...seen, line });
  };
  if (!hasConfigChecks(path)) return { notices, settings };
  if (WEB_CONFIG.test(path)) {
    for (const [index, written] of text.split('\n').entries()) {
      const value = DEBUG_BUILD.exec(written)?.[1]?.toLowerCase();
      if (value) see('debug', value, 'compilation', index + 1);
      if (value === 'true' && notices.length === 0)
        notices.push({
          category: 'debug_mode',
          line: index + 1,
          note: 'debug is true',
          advice: settingAdvice('debug', value, 'debug_mode'),
        });
    }
    return { notices, settings };
  }
  const sections: { indent: number; name: string }[] = [];
  for (const [index, written] of text.split('\n').entries()) {
    const [, spaces = '', key, value = ''] = ENTRY.exec(written) ?? [];
    if (!key) continue;
    while ((sections.at(-1)?.indent ?? -1) >= spaces.length) sections.pop();
    if (value === '') sections.push({ indent: spaces.length, name: key });
    const parts = key.split('.');
    const name = parts.pop() ?? key;
    if (!mayBeUnsafe(name)) continue;
    const within = ['file', ...sections.map((section) => section.name), ...parts].join('.');
    see(name, value, within, index + 1);
    // A lower-case `debug` in a settings file mostly sets how much is logged.
    const setting = name === 'debug' || isForDevelopment(within) ? undefined : unsafeSetting(name, [value], within);
    if (setting) {
      const { category, cwe } = setting;
      const advice = settingAdvice(key, value, category);
      notices.push({ category, cwe, line: index + 1, note: `${key} is ${value}`, advice, confidence: 'medium' });
    }
  }
  return { notices, settings };
}
