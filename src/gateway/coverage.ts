import { tokensOf } from '../tools/definition.js';
import { summaryOf } from '../tools/signature.js';
import { type Domain, domainsOf, requireDomain, topicsOf } from './domains.js';
import { instructionsFor } from './instructions.js';
import { MAX_NAMES_SHOWN } from './limits.js';
import type { Session } from './session.js';

/** coverage_report: what is in view and what exists, or the tools of one domain. */
export function coverageReport(session: Session, input: { domain?: string }): object {
  const { servers } = session.gateway;
  if (input.domain) {
    const domain = requireDomain(servers, input.domain);
    const tools = domain.tools
      .slice(0, MAX_NAMES_SHOWN)
      .map(({ name, description, changed }) => ({ name, description: summaryOf(description, 80), changed }));
    return {
      ...overviewOf(domain),
      tools,
      not_shown: domain.tools.length - tools.length || undefined,
      instructions: instructionsFor(servers, domain.tools),
    };
  }
  const domains = domainsOf(servers);
  const topics = topicsOf(domains);
  const held = [...servers.withheld].filter(([, { reason }]) => reason === 'held').map(([name]) => name);
  const changed = servers.changes.length - held.length;
  return {
    profile: session.profile,
    search: servers.catalogue.vectors ? 'hybrid' : 'lexical',
    tools: servers.catalogue.tools.length,
    pinned_tools: session.pinned.length,
    pinned_tokens: session.pinned.reduce((sum, tool) => sum + tokensOf(tool), 0),
    active_tokens: session.active.tokens,
    budget_tokens: session.active.budgetTokens,
    active: session.active.list().map(({ name, tokens, expiresAt }) => ({
      name,
      tokens,
      expires_at: new Date(expiresAt).toISOString(),
      seconds_left: Math.max(0, Math.round((expiresAt - Date.now()) / 1000)),
    })),
    domains: domains.map((domain, index) => ({ ...overviewOf(domain), topics: topics[index]?.join(' ') || undefined })),
    held: held.length > 0 ? held : undefined,
    changed_definitions: changed || undefined,
  };
}

function overviewOf({ name, kind, description, tools, health }: Domain): object {
  const usable = health === undefined || health.state === 'ready' || health.state === 'idle';
  return {
    name,
    group: kind === 'group' || undefined,
    description: summaryOf(description, 120) || undefined,
    tools: tools.length,
    state: usable ? undefined : health.state,
    reason: health?.reason,
  };
}
