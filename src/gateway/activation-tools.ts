// activate_tools, activate_domain and deactivate_tools.
import { ProbativeError } from '../core/errors.js';
import type { CatalogueTool } from '../tools/catalogue.js';
import { definitionOf, tokensOf } from '../tools/definition.js';
import { domainsOf, PROFILES, type Profile, requireDomain } from './domains.js';
import { missingTool } from './finding-tools.js';
import { newInstructionsFor } from './instructions.js';
import { MAX_NAMES_SHOWN } from './limits.js';
import type { Session } from './session.js';

const FIXED_LIST_NOTE = 'The tool list stays as it is. Run these with call_tool.';
const MAX_MISSING_EXPLAINED = 10;

export function activateTools(session: Session, input: { names: string[]; ttl_seconds?: number }): object {
  const { servers } = session.gateway;
  const tools = input.names.flatMap((name) => servers.catalogue.get(name) ?? []);
  const missing = input.names.filter((name) => !servers.catalogue.get(name));
  const errors = missing.slice(0, MAX_MISSING_EXPLAINED).map((name) => missingTool(servers, name));
  const refused = errors.map(({ message, fix }) => `${message} ${fix}`.trim());
  if (tools.length === 0 && refused.length > 0) throw new ProbativeError('unknown_tool', refused.join('\n'), '');
  const instructions = newInstructionsFor(session, tools);
  return { ...activate(session, tools, input.ttl_seconds), refused: unlessEmpty(refused), instructions };
}

export function activateDomain(
  session: Session,
  input: { domain?: string; profile?: Profile; ttl_seconds?: number },
): object {
  const { servers } = session.gateway;
  // A profile's name is understood as the domain too, unless a domain has that name.
  const isDomain = domainsOf(servers).some(({ name }) => name === input.domain);
  const named = isDomain ? undefined : PROFILES.find((profile) => profile === input.domain);
  const profile = input.profile ?? named;
  const domain = input.domain && !named ? requireDomain(servers, input.domain) : undefined;
  if (!domain && !profile)
    throw new ProbativeError('bad_arguments', 'Give a domain or a profile.', 'coverage_report lists the domains.');
  if (domain?.health?.reason && domain.tools.length === 0) {
    throw new ProbativeError(
      'upstream_unavailable',
      `The server ${domain.name} is unavailable: ${domain.health.reason}.`,
      '',
    );
  }
  return {
    ...(profile && moveTo(session, profile)),
    ...(domain && activate(session, domain.tools, input.ttl_seconds)),
    instructions: newInstructionsFor(session, [...(profile ? session.pinned : []), ...(domain?.tools ?? [])]),
  };
}

export function deactivateTools(session: Session, input: { names?: string[]; domain?: string }): object {
  const { servers } = session.gateway;
  const named = (input.names ?? []).map((name) => servers.catalogue.get(name)?.name ?? name);
  const inDomain = input.domain ? requireDomain(servers, input.domain).tools : [];
  const others = input.names || input.domain ? inDomain : session.active.list();
  const wanted = new Set([...named, ...others.map(({ name }) => name)]);
  const deactivated = session.deactivate([...wanted]);
  const pinned = session.pinned.map(({ name }) => name).filter((name) => wanted.has(name));
  const inactive = named.filter((name) => !deactivated.includes(name) && !pinned.includes(name));
  return { deactivated, pinned: unlessEmpty(pinned), not_active: unlessEmpty(inactive), ...budgetOf(session) };
}

function activate(session: Session, tools: readonly CatalogueTool[], ttlSeconds: number | undefined): object {
  const { activated, evicted, overBudget, pinned } = session.activate(tools, ttlSeconds);
  const loaded = new Set(activated);
  const schemas = session.fixedList
    ? [...new Set(tools)].filter(({ name }) => loaded.has(name)).map(definitionOf)
    : undefined;
  return {
    activated,
    evicted,
    pinned: unlessEmpty(pinned),
    over_budget: unlessEmpty(overBudget),
    ...budgetOf(session),
    ttl_seconds: ttlSeconds ?? session.gateway.servers.config.settings.ttlSeconds,
    tools: schemas,
    held: unlessEmpty(tools.filter(({ changed }) => changed === 'held').map(({ name }) => name)),
    note: schemas ? FIXED_LIST_NOTE : overBudget.length > 0 ? 'call_tool runs the tools that did not fit.' : undefined,
  };
}

function moveTo(session: Session, profile: Profile): object {
  const added = session.moveTo(profile);
  const summary = { profile, pinned_tools: session.pinned.length };
  if (!session.fixedList) return summary;
  // A reply stays in the conversation for good, so it carries no more schemas than the budget would.
  let room = session.active.budgetTokens;
  const shown = added.filter((tool) => {
    room -= room < 0 ? 0 : tokensOf(tool);
    return room >= 0;
  });
  const rest = added.slice(shown.length).map(({ name }) => name);
  return { ...summary, tools: shown.map(definitionOf), without_schema: unlessEmpty(rest), note: FIXED_LIST_NOTE };
}

function budgetOf({ active }: Session): object {
  return { active_tokens: active.tokens, budget_tokens: active.budgetTokens };
}

function unlessEmpty(names: readonly string[]): string[] | undefined {
  if (names.length <= MAX_NAMES_SHOWN) return names.length > 0 ? [...names] : undefined;
  return [...names.slice(0, MAX_NAMES_SHOWN), `and ${names.length - MAX_NAMES_SHOWN} more`];
}
