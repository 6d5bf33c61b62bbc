import { z } from 'zod';
import { isObject } from '../core/json.js';
import { DEFAULT_BUDGET_TOKENS, DEFAULT_RESULT_LENGTH, DEFAULT_TTL_SECONDS, MAX_TTL_SECONDS } from './limits.js';
import { nearestNames } from './names.js';
import { PERMISSIONS, type Permission } from './policy.js';
import type { Restriction } from './restrictions.js';

const anyCase = <const Choices extends readonly [string, ...string[]]>(choices: Choices) =>
  z.string().trim().toLowerCase().pipe(z.enum(choices));
const text = z.union([z.string(), z.number(), z.boolean()], 'Expected a string').transform(String);
const names = z.array(z.string()).nullish();
const variables = z.record(z.string(), text.nullable()).nullish();
const headers = z.record(z.string(), text).nullish();
const seconds = z.number().positive().max(MAX_TTL_SECONDS);
const policy = {
  permission: anyCase(PERMISSIONS).optional(),
  permissions: z.record(z.string(), anyCase(PERMISSIONS)).optional(),
};

const approvalMode = z.string().optional();
/** Copilot's list of wanted tools, a map of switches, or Codex's table for each tool. */
const toolSettings = z.union(
  [
    z.array(z.string()),
    z.record(
      z.string(),
      z.union([z.boolean(), z.looseObject({ enabled: z.boolean().optional(), approval_mode: approvalMode })]),
    ),
  ],
  'The gateway cannot apply this. List the tools under "includeTools" or "disabledTools".',
);
/** Keys with which other clients narrow a server. To pass over one would allow what the user forbade. */
const RESTRICTING_KEY =
  /^(?:(?:(?:dis)?allow|block|den[yi]|forbid|hid|exclu|inclu|only|disable|enable|ignore|never)\w*tools?|tools?(?:filter|allow|deny|block|white|black)\w*|(?:deny|block|black|white|allow)list|neverallow|requireapproval|sandbox(?:enabled)?)$/;

const serverFields = {
  type: z.string().trim().toLowerCase().optional(),
  command: z.union([z.string().trim().min(1), z.array(text).min(1)], 'Expected the name of a program').optional(),
  args: z.array(text).nullish(),
  env: variables,
  envFile: z.string().optional(),
  cwd: z.string().optional(),
  url: z.string().optional(),
  serverUrl: z.string().optional(),
  headers,
  oauth: z
    .looseObject({
      clientId: z.string().optional(),
      clientSecret: z.string().optional(),
      scope: z.string().optional(),
      callbackPort: z.int().min(1).max(65_535).optional(),
    })
    .optional()
    .catch(undefined),
  disabled: z.boolean().optional(),
  enabled: z.boolean().optional(),
  disabledTools: names,
  description: z.string().optional(),
  prefix: z.string().optional(),
  legacy: z.boolean().optional(),
  timeoutSeconds: seconds.optional(),
  ...policy,
  // Gemini CLI
  httpUrl: z.string().optional(),
  includeTools: names,
  excludeTools: names,
  // opencode
  environment: variables.catch(undefined),
  // Codex
  env_vars: z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])).optional(),
  http_headers: headers,
  env_http_headers: headers,
  bearer_token_env_var: z.string().optional(),
  tool_timeout_sec: seconds.optional(),
  enabled_tools: names,
  default_tools_approval_mode: approvalMode,
  tools: toolSettings.optional(),
};

const plain = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, '');
const KEY_BY_PLAIN_NAME = new Map(Object.keys(serverFields).map((key) => [plain(key), key]));

/** `Env` is `env`, and `disabled_tools` is `disabledTools`. A key that is spelt exactly wins. */
function withKnownSpelling(entry: unknown): unknown {
  if (!isObject(entry)) return entry;
  const respelt = (key: string): string => {
    const known = KEY_BY_PLAIN_NAME.get(plain(key));
    return known === undefined || Object.hasOwn(entry, known) ? key : known;
  };
  return Object.fromEntries(Object.entries(entry).map(([key, value]) => [respelt(key), value]));
}

function isSet(value: unknown): boolean {
  return Boolean(value) && (typeof value !== 'object' || Object.keys(value ?? {}).length > 0);
}

/** Another client's "allow" only lifts its own rule. It grants nothing here. */
function restrictionsOf(tools: z.output<typeof toolSettings> = {}, usualMode?: string): Restriction[] {
  const ofMode = (mode: string | undefined): Permission => (mode?.toLowerCase() === 'prompt' ? 'ask' : 'allow');
  const rules: Restriction['rules'] = [['*', ofMode(usualMode)]];
  if (Array.isArray(tools)) {
    rules.push(['*', 'deny']);
    for (const name of tools) rules.push([name, ofMode(usualMode)]);
  }
  for (const [name, setting] of Object.entries(Array.isArray(tools) ? {} : tools)) {
    const { enabled, approval_mode: mode = usualMode } = typeof setting === 'boolean' ? { enabled: setting } : setting;
    rules.push([name, enabled === false ? 'deny' : ofMode(mode)]);
  }
  return rules.some(([, permission]) => permission !== 'allow') ? [{ prefixes: [''], rules }] : [];
}

/** Other clients' keys are let through. A slip in one of ours is not, because a lost "deny" would allow the tool. */
const writtenServer = z.looseObject(serverFields).superRefine((entry, context) => {
  for (const key of Object.keys(entry).filter((name) => !Object.hasOwn(serverFields, name))) {
    const [meant] = /^(policy|allow|ask|deny)$/i.test(key) ? ['permission'] : nearestNames(key, Object.keys(policy), 1);
    if (meant) context.addIssue({ code: 'custom', path: [key], message: `Unknown key. Use "${meant}".` });
    else if (RESTRICTING_KEY.test(plain(key)) && isSet(entry[key]) && !entry.disabled && entry.enabled !== false) {
      const fix = key.startsWith('sandbox')
        ? 'Start the server in a sandbox of its own, through "command"'
        : 'Restate it as "includeTools", "disabledTools" or "permissions"';
      const message = `The gateway cannot apply this restriction. ${fix}, and remove the key.`;
      context.addIssue({ code: 'custom', path: [key], message });
    }
  }
  for (const key of ['excludeTools', 'disabledTools'] as const) {
    const message = 'The gateway cannot deny a tool for some arguments only. Name the whole tool, or set it to "ask".';
    if (entry[key]?.some((name) => /\(.*\)$/.test(name))) context.addIssue({ code: 'custom', path: [key], message });
  }
  const targets = [entry.command, entry.url ?? entry.serverUrl ?? entry.httpUrl].filter(Boolean);
  if (targets.length !== 1 && !entry.disabled && entry.enabled !== false) {
    context.addIssue({ code: 'custom', message: 'A server needs either "command" or "url".' });
  }
});

/** One server in any client's dialect, brought to one form. Its values may still name variables. */
export const serverEntry = z.preprocess(withKnownSpelling, writtenServer).transform((entry) => {
  const [command, ...leadingArgs] = [entry.command ?? []].flat();
  const token = entry.bearer_token_env_var;
  return {
    type: entry.type,
    command,
    args: [...leadingArgs, ...(entry.args ?? [])],
    env: { ...entry.environment, ...entry.env },
    /** Variables of ours that it inherits, where they are set. */
    passedVariables: entry.env_vars ?? [],
    envFile: entry.envFile,
    cwd: entry.cwd,
    url: entry.url ?? entry.serverUrl ?? entry.httpUrl,
    headers: { ...entry.http_headers, ...entry.headers, ...(token && { Authorization: `Bearer \${${token}}` }) },
    /** Headers that take the value of a variable, where it is set. */
    headerVariables: entry.env_http_headers ?? {},
    oauth: entry.oauth ?? {},
    disabled: entry.disabled === true || entry.enabled === false,
    onlyTools: entry.includeTools ?? entry.enabled_tools ?? undefined,
    disabledTools: [...(entry.disabledTools ?? []), ...(entry.excludeTools ?? [])],
    restrictions: restrictionsOf(entry.tools, entry.default_tools_approval_mode),
    description: entry.description,
    prefix: entry.prefix,
    legacy: entry.legacy ?? false,
    timeoutSeconds: entry.timeoutSeconds ?? entry.tool_timeout_sec,
    permission: entry.permission,
    permissions: entry.permissions,
  };
});
export type ServerEntry = z.output<typeof serverEntry>;

const group = z.union([
  z.array(z.string()).transform((tools) => ({ description: '', tools })),
  z.strictObject({ description: z.string().default(''), tools: z.array(z.string()) }),
]);

export const gatewaySettings = z.strictObject({
  ...policy,
  groups: z.record(z.string(), group).default({}),
  workflow: z.array(z.string()).default([]),
  budgetTokens: z.int().positive().default(DEFAULT_BUDGET_TOKENS),
  ttlSeconds: seconds.default(DEFAULT_TTL_SECONDS),
  changedTools: anyCase(['show', 'hold']).default('hold'),
  maxResultLength: z.int().min(1000).default(DEFAULT_RESULT_LENGTH),
});
export type GatewaySettings = z.output<typeof gatewaySettings>;
