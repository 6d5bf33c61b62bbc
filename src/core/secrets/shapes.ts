// Credentials whose issuers give them a recognisable shape.
import type { SecretMatch } from './span.js';

/** A kind, what the credential starts with, and its rest. Every repeat is bounded, so a scan is linear. */
const TOKENS: [kind: string, start: string, rest: string][] = [
  ['aws-access-key', 'AKIA|ASIA', String.raw`[A-Z0-9]{16}\b`],
  ['alibaba-access-key', 'LTAI', String.raw`[A-Za-z0-9]{12,24}\b`],
  ['tencent-secret-id', 'AKID', String.raw`[A-Za-z0-9]{32}\b`],
  ['github-token', 'gh[pousr]_', '[A-Za-z0-9]{30,255}'],
  ['github-token', 'github_pat_', String.raw`\w{40,255}`],
  ['gitlab-token', 'gl(?:pat|dt|rt|ptt|cbt|oas)-', String.raw`[\w-]{20,255}`],
  ['model-api-key', 'sk-', String.raw`(?=[\w-]{0,255}\d)[\w-]{20,255}`],
  ['model-api-key', 'gsk_|xai-|pplx-|r8_', '[A-Za-z0-9]{36,255}'],
  ['stripe-key', '[sr]k_(?:live|test)_|whsec_', '[A-Za-z0-9]{16,255}'],
  ['slack-token', 'xox[abeprs]-|xapp-\\d-', '[A-Za-z0-9-]{10,255}'],
  ['google-api-key', 'AIza', String.raw`[\w-]{35}`],
  ['google-oauth-secret', String.raw`GOCSPX-|ya29\.`, String.raw`[\w-]{24,2000}`],
  ['npm-token', 'npm_', String.raw`[A-Za-z0-9]{36}\b`],
  ['pypi-token', 'pypi-AgE', String.raw`[\w-]{50,1000}`],
  ['rubygems-key', 'rubygems_', '[a-f0-9]{48}'],
  ['docker-token', 'dckr_[po]at_', String.raw`[\w-]{24,64}`],
  ['huggingface-token', 'hf_', String.raw`[A-Za-z0-9]{30,64}\b`],
  ['sendgrid-key', String.raw`SG\.`, String.raw`[\w-]{22}\.[\w-]{43}`],
  ['shopify-token', 'shp(?:at|ca|pa|ss)_', '[A-Za-z0-9]{32,64}'],
  ['square-token', 'sq0(?:atp|csp)-', String.raw`[\w-]{22,64}`],
  ['digitalocean-token', 'do[por]_v1_', '[a-f0-9]{64}'],
  ['databricks-token', 'dapi', String.raw`[a-f0-9]{32}\b`],
  ['vault-token', String.raw`hv[sbr]\.`, String.raw`(?=[\w-]{0,255}\d)[\w-]{24,500}`],
  ['doppler-token', String.raw`dp\.(?:pt|st|sa|ct)\.`, String.raw`[\w.-]{40,100}`],
  ['1password-token', 'ops_eyJ', String.raw`[\w+/=-]{100,2000}`],
  ['linear-key', 'lin_api_', '[A-Za-z0-9]{32,128}'],
  ['notion-token', 'ntn_', '[A-Za-z0-9]{40,64}'],
  ['atlassian-token', 'ATATT3', String.raw`[\w=-]{100,255}`],
  ['postman-key', 'PMAK-', '[a-f0-9]{24}-[a-f0-9]{34}'],
  ['grafana-token', 'glsa_|glc_', String.raw`[\w+/=]{32,400}`],
  ['sentry-token', 'sntry[su]_', String.raw`[\w+/=]{40,400}`],
  ['supabase-key', 'sbp_|sb_secret_', String.raw`[\w-]{30,64}`],
  ['figma-token', 'figd_', String.raw`[\w-]{40,200}`],
  ['age-key', 'AGE-SECRET-KEY-1', '[A-Z0-9]{58}'],
  ['jwt', '(?<!-)eyJ', String.raw`[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{8,2000}`],
];

/** These are known by what stands before them, which is no part of the secret. */
const INTRODUCED: [kind: string, before: string, secret: string][] = [
  ['bearer-token', String.raw`\b[Bb]earer `, String.raw`(?=[\w.~+/-]{0,255}\d)[\w.~+/-]{16,2000}={0,2}`],
  ['url-password', String.raw`:\/\/[\w.%+-]{0,64}:`, String.raw`(?![$%{<[])[^\s:/@'"\\]{3,128}(?=@[\w[])`],
  ['private-key', '-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----', String.raw`(?:[A-Za-z0-9+/=\s]|\\[rn]){40,16000}`],
];

const KINDS = [...TOKENS, ...INTRODUCED].map(([kind]) => kind);
const ANY_SHAPE = new RegExp(
  [
    String.raw`\b(?:${TOKENS.map(([, start, rest]) => `((?:${start})${rest})`).join('|')})`,
    ...INTRODUCED.map(([, before, secret]) => `${before}(${secret})`),
  ].join('|'),
  'g',
);

/** The credentials that have an issuer's shape, in order. */
export function findSecrets(text: string): SecretMatch[] {
  return Array.from(text.matchAll(ANY_SHAPE), (match) => {
    const group = match.findIndex((part, index) => index > 0 && part !== undefined);
    const end = match.index + match[0].length;
    return { kind: KINDS[group - 1] ?? 'secret', start: end - (match[group]?.length ?? 0), end };
  });
}
