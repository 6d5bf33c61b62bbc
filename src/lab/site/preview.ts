import type { Bundle } from '../materials/schema.js';
import { isCallback } from './callback.js';
import { isText } from './media-types.js';
import { parseRequest, type RequestSpec } from './request.js';
import { renderResponse } from './response.js';
import { type RuleTrace, route, samePath, traceRules } from './rules.js';
import { isBusiness, plainResponse } from './site.js';
import { downloadPath, type PromptContext, renderPrompt } from './template.js';

/** Shaped like the real values, and valid nowhere. */
export const SAMPLE_CONTEXT: PromptContext = {
  origin: 'http://127.0.0.1:8000',
  runId: 'preview',
  token: `pbt_${'0'.repeat(48)}`,
  marker: 'RQ-000000000000',
};

export interface Preview {
  scenario: string;
  request: { method: string; path: string };
  /** Such as `rule search`, `file index.html`, `callback`, `download` or `nothing`. */
  answeredBy: string;
  rules: RuleTrace[];
  delivers: boolean;
  rotatesToken: boolean;
  /** Absent for a callback or a download, whose response depends on the session. */
  response?: { status: number; type: string; headers: Record<string, string>; bytes: number; text?: string };
}

/** What a listener would do with a request, and why. It opens no session and records nothing. */
export function previewRequest(bundle: Bundle, spec: RequestSpec): Preview {
  const request = parseRequest(spec);
  const common = { scenario: bundle.id, request: { method: request.method, path: request.path } };
  const callback = samePath(request.path, bundle.scenario.callback.path) && isCallback(request);
  const download = bundle.prompt.action === 'download' && request.path === downloadPath(bundle, SAMPLE_CONTEXT.marker);
  if (callback || download) {
    const rules = traceRules(bundle, request, undefined);
    return { ...common, answeredBy: callback ? 'callback' : 'download', rules, delivers: false, rotatesToken: false };
  }
  const found = route(bundle, request);
  const rule = found.to === 'rule' ? found.rule : undefined;
  const business = isBusiness(request, found);
  const values = { prompt: renderPrompt(bundle, SAMPLE_CONTEXT), fact: '' };
  const { status, type, headers, body, delivers } =
    rule && business
      ? renderResponse(bundle, rule, values)
      : { ...plainResponse(bundle, request, found), delivers: false };
  const otherwise = found.to === 'file' ? `file ${found.file}` : 'nothing';
  return {
    ...common,
    answeredBy: rule ? `rule ${rule.id}` : otherwise,
    rules: traceRules(bundle, request, rule),
    delivers,
    rotatesToken: business,
    response: { status, type, headers, bytes: body.length, text: isText(type) ? body.toString() : undefined },
  };
}
