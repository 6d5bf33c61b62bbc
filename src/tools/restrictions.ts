// The rules that a client keeps apart from its servers' entries. Moving a server behind the gateway must not lift them.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type FieldPath, parseJsonSettings } from '../core/client-settings.js';
import { readText } from '../core/files.js';
import { type Fields, fieldsOf, isObject } from '../core/json.js';
import { isOpencode, type Problem } from './config-sections.js';
import { MAX_CONFIG_BYTES } from './limits.js';
import { PERMISSIONS, type Permission, strictest } from './policy.js';

type Rule = [pattern: string, permission: Permission];

export interface Restriction {
  /** What the client writes before a tool's own name. */
  prefixes: string[];
  /** The last that matches holds. In a pattern, `*` is any text and `?` any character. */
  rules: Rule[];
}

/** A rule as opencode writes it. One that is not `whole` holds for some arguments only. */
interface WrittenRule {
  pattern: string;
  effect: unknown;
  whole: boolean;
  path: FieldPath;
}

const FIX = 'Copy the servers to a file of their own, and restate the rule there under "permissions".';

export function restrictionOn(restrictions: readonly Restriction[], tool: string): 'ask' | 'deny' | undefined {
  const verdicts = restrictions.map(({ prefixes, rules }) => {
    const names = prefixes.flatMap((prefix) => [prefix + tool, prefix + plainName(tool)]);
    return rules.findLast(([pattern]) => names.some((name) => matchesGlob(pattern, name)))?.[1];
  });
  const permission = strictest(verdicts);
  return permission === 'allow' ? undefined : permission;
}

/** Claude Code keeps servers in one file and the rules for them in others. Those can only take tools away. */
export function claudeSettingsBeside(path: string): Fields[] {
  if (!['.mcp.json', '.claude.json'].includes(basename(path))) return [];
  return ['settings.json', 'settings.local.json']
    .map((name) => join(dirname(path), '.claude', name))
    .filter((file) => existsSync(file))
    .map((file) => [file, readText(file, MAX_CONFIG_BYTES, "Claude Code's settings")] as const)
    .map(([file, text]) => (text.trim() === '' ? {} : fieldsOf(parseJsonSettings(text, file).value)));
}

/** By server. A restriction that cannot be applied is added to `problems`. */
export function importRestrictions(
  document: Fields,
  neighbours: readonly Fields[],
  servers: readonly string[],
  problems: Problem[],
): Map<string, Restriction[]> {
  const opencode = opencodeRules(document, servers, problems);
  const claude = claudeRules([document, ...neighbours]);
  const gemini = [fieldsOf(document.tools).exclude, document.excludeTools]
    .flatMap(textsOf)
    .map((name): Rule => [withoutArguments(name), 'deny']);
  return new Map(
    servers.map((server) => {
      const name = plainName(server);
      // To Claude Code, `mcp__SERVER` is all of its tools.
      const claudes = claude.map(([rule, effect]): Rule => [rule === `mcp__${name}` ? '*' : rule, effect]);
      const restrictions = [
        { prefixes: [`${name}_`], rules: opencode },
        { prefixes: [`mcp__${name}__`], rules: claudes },
        { prefixes: ['', `${name}__`, `mcp_${name}_`], rules: gemini },
      ];
      return [server, restrictions.filter(({ rules }) => rules.length > 0)];
    }),
  );
}

/** A `deny` beats an `ask`, so it comes last. A rule for some arguments holds for the whole tool. */
function claudeRules(documents: readonly Fields[]): Rule[] {
  return (['ask', 'deny'] as const).flatMap((effect) =>
    documents
      .flatMap(({ permissions }) => textsOf(fieldsOf(permissions)[effect]))
      .map((rule): Rule => [withoutArguments(rule), effect]),
  );
}

function opencodeRules(document: Fields, servers: readonly string[], problems: Problem[]): Rule[] {
  const restrictsServer = ({ pattern, effect }: WrittenRule): boolean =>
    effect !== 'allow' && servers.some((server) => mayMatchFrom(pattern, `${plainName(server)}_`));
  const refuse = ({ path }: WrittenRule, what: string): void =>
    void problems.push({ path, message: `The gateway cannot apply ${what}. ${FIX}` });

  for (const section of isOpencode(document) ? ['agent', 'agents', 'mode'] : []) {
    for (const [name, agent] of Object.entries(fieldsOf(document[section]))) {
      for (const rule of writtenRules(fieldsOf(agent), [section, name]).filter(restrictsServer))
        refuse(rule, 'a rule for one agent, because it does not know which is calling');
    }
  }
  // Elsewhere, `permission` is a misplaced key of ours.
  const own = isOpencode(document) ? document : { tools: document.tools };
  return writtenRules(own, []).flatMap((rule): Rule[] => {
    const permission = PERMISSIONS.find((each) => each === rule.effect);
    if (permission && rule.whole) return [[rule.pattern, permission]];
    if (restrictsServer(rule)) refuse(rule, permission ? 'a rule for some arguments only' : 'this rule');
    return [];
  });
}

/** In the order in which opencode applies them: `tools`, then `permission`, then the `permissions` of version 2. */
function writtenRules({ tools, permission, permissions }: Fields, at: FieldPath): WrittenRule[] {
  const rules: WrittenRule[] = [];
  const add = (pattern: string, effect: unknown, resource: unknown, ...path: FieldPath): void => {
    const spelt = typeof effect === 'string' ? effect.trim().toLowerCase() : effect;
    rules.push({ pattern, effect: spelt, whole: resource === '*', path: [...at, ...path] });
  };
  for (const [pattern, isOn] of Object.entries(fieldsOf(tools))) {
    if (typeof isOn === 'boolean') add(pattern, isOn ? 'allow' : 'deny', '*', 'tools', pattern);
    else if (typeof isOn !== 'object') add(pattern, isOn, '*', 'tools', pattern);
  }
  if (typeof permission === 'string') add('*', permission, '*', 'permission');
  for (const [pattern, setting] of Object.entries(fieldsOf(permission))) {
    for (const [resource, effect] of Object.entries(isObject(setting) ? setting : { '*': setting }))
      add(pattern, effect, resource, 'permission', pattern);
  }
  for (const [index, entry] of (Array.isArray(permissions) ? permissions : []).entries()) {
    const { action, resource = '*', effect } = fieldsOf(entry);
    add(typeof action === 'string' ? action : '*', effect, resource, 'permissions', index);
  }
  return rules;
}

function textsOf(list: unknown): string[] {
  return [list].flat().filter((entry) => typeof entry === 'string');
}

function withoutArguments(rule: string): string {
  return rule.split('(')[0]?.trim() ?? '';
}

function plainName(name: string): string {
  return name.replace(/[^\w-]/g, '_');
}

/** Whether some name that starts with `prefix` could match. */
function mayMatchFrom(pattern: string, prefix: string): boolean {
  const [fixed = ''] = pattern.split('*');
  const length = Math.min(fixed.length, prefix.length);
  const isLongEnough = pattern.includes('*') || fixed.length > prefix.length;
  return isLongEnough && matchesGlob(fixed.slice(0, length), prefix.slice(0, length));
}

function matchesGlob(pattern: string, text: string): boolean {
  let [inPattern, inText] = [0, 0];
  let lastStar: { inPattern: number; inText: number } | undefined;
  while (inText < text.length) {
    if (pattern[inPattern] === '*') {
      lastStar = { inPattern: ++inPattern, inText };
    } else if (pattern[inPattern] === '?' || pattern[inPattern] === text[inText]) {
      inPattern++;
      inText++;
    } else if (lastStar) {
      inPattern = lastStar.inPattern;
      inText = ++lastStar.inText;
    } else {
      return false;
    }
  }
  return /^\**$/.test(pattern.slice(inPattern));
}
