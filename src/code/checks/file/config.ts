// Unsafe settings in files that are not code.
import type { Notice } from '../notice.js';
import { isForDevelopment, isSettingsFile } from '../paths.js';
import { mayBeUnsafe, unsafeSetting } from './unsafe-settings.js';

const ENTRY = /^([ \t]{0,80})(?:- ["']?|export |ENV )?([\w.-]{1,120})[ \t]{0,20}[=:][ \t]{0,20}["']?([^\s"'#]{0,40})/;
const DEPLOYED_SETTINGS = /(?:^|\/)(?:\.env|Dockerfile|[^/]*(?:compose|application|config|settings|php|prod)[^/]*)$/i;
const DEBUG_BUILD = /<compilation\s[^>]{0,200}debug="true"/i;
const WEB_CONFIG = /(?:^|\/)web\.config$/i;

export function hasConfigChecks(path: string): boolean {
  return !isForDevelopment(path) && (WEB_CONFIG.test(path) || (isSettingsFile(path) && DEPLOYED_SETTINGS.test(path)));
}

export function configNotices(path: string, text: string): Notice[] {
  if (!hasConfigChecks(path)) return [];
  if (WEB_CONFIG.test(path)) {
    const line = text.split('\n').findIndex((written) => DEBUG_BUILD.test(written)) + 1;
    return line > 0 ? [{ category: 'debug_mode', line, note: 'debug is true' }] : [];
  }
  const notices: Notice[] = [];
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
    // A lower-case `debug` in a settings file mostly sets how much is logged.
    const setting = name === 'debug' || isForDevelopment(within) ? undefined : unsafeSetting(name, [value], within);
    if (setting) {
      const { category, cwe } = setting;
      notices.push({ category, cwe, line: index + 1, note: `${key} is ${value}`, confidence: 'medium' });
    }
  }
  return notices;
}
