import { z } from 'zod';
import { DEFAULT_BUDGET_TOKENS, DEFAULT_TTL_SECONDS, MAX_TTL_SECONDS } from './limits.js';
import { nearestNames } from './names.js';
import { PERMISSIONS } from './policy.js';

const anyCase = <const Choices extends readonly [string, ...string[]]>(choices: Choices) =>
  z.string().trim().toLowerCase().pipe(z.enum(choices));
const text = z.union([z.string(), z.number(), z.boolean()], 'Expected a string').transform(String);
const policy = {
  permission: anyCase(PERMISSIONS).optional(),
  permissions: z.record(z.string(), anyCase(PERMISSIONS)).optional(),
};

const serverFields = {
  type: z.string().optional(),
  command: z.string().min(1).optional(),
  args: z.array(text).nullish(),
  env: z.record(z.string(), text.nullable()).nullish(),
  envFile: z.string().optional(),
  cwd: z.string().optional(),
  url: z.string().optional(),
  serverUrl: z.string().optional(),
  httpUrl: z.string().optional(),
  headers: z.record(z.string(), text).nullish(),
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
  disabledTools: z.array(z.string()).optional(),
  description: z.string().optional(),
  prefix: z.string().optional(),
  legacy: z.boolean().optional(),
  timeoutSeconds: z.number().positive().max(MAX_TTL_SECONDS).optional(),
  ...policy,
};

/** Other clients' keys are let through. A slip in one of ours is not, because a lost "deny" would allow the tool. */
const server = z.looseObject(serverFields).superRefine((entry, context) => {
  for (const key of Object.keys(entry).filter((name) => !Object.hasOwn(serverFields, name))) {
    const [meant] = /^(policy|allow|ask|deny)$/i.test(key) ? ['permission'] : nearestNames(key, Object.keys(policy), 1);
    if (meant) context.addIssue({ code: 'custom', path: [key], message: `Unknown key. Use "${meant}".` });
  }
  const targets = [entry.command, entry.url ?? entry.serverUrl ?? entry.httpUrl].filter(Boolean);
  if (targets.length !== 1 && !entry.disabled && entry.enabled !== false) {
    context.addIssue({ code: 'custom', message: 'A server needs either "command" or "url".' });
  }
});
export type ServerEntry = z.output<typeof server>;

const group = z.union([
  z.array(z.string()).transform((tools) => ({ description: '', tools })),
  z.strictObject({ description: z.string().default(''), tools: z.array(z.string()) }),
]);

export const gatewaySettings = z.strictObject({
  ...policy,
  groups: z.record(z.string(), group).default({}),
  workflow: z.array(z.string()).default([]),
  budgetTokens: z.int().positive().default(DEFAULT_BUDGET_TOKENS),
  ttlSeconds: z.number().positive().max(MAX_TTL_SECONDS).default(DEFAULT_TTL_SECONDS),
  changedTools: anyCase(['show', 'hold']).default('show'),
});
export type GatewaySettings = z.output<typeof gatewaySettings>;

const servers = z.record(z.string().min(1), server).optional();

/** Claude and Cursor say `mcpServers`. VS Code says `servers`, in its settings under `mcp`. */
export const configFile = z.looseObject({
  mcpServers: servers,
  servers,
  mcp: z.looseObject({ servers }).optional(),
  projects: z.record(z.string(), z.looseObject({ mcpServers: servers })).optional(),
  gateway: gatewaySettings.prefault({}),
});
