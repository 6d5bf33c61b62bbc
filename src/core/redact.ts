export const MASK = '[masked]';

export interface SecretMatch {
  /** Such as `aws-access-key`. */
  kind: string;
  start: number;
  end: number;
}

/** Credentials whose issuers give them a recognisable shape. Every repeat is bounded, so a scan is linear. */
const SHAPES: Record<string, string> = {
  'aws-access-key': String.raw`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`,
  'github-token': String.raw`\b(?:gh[pousr]_[A-Za-z0-9]{30,255}|github_pat_\w{40,255})`,
  'gitlab-token': String.raw`\bglpat-[\w-]{20,255}`,
  'model-api-key': String.raw`\bsk-(?=[\w-]{0,255}\d)[\w-]{20,255}`,
  'stripe-key': String.raw`\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,255}`,
  'slack-token': String.raw`\bxox[abeprs]-[A-Za-z0-9-]{10,255}`,
  'google-api-key': String.raw`\bAIza[\w-]{35}`,
  'npm-token': String.raw`\bnpm_[A-Za-z0-9]{36}\b`,
  'huggingface-token': String.raw`\bhf_[A-Za-z0-9]{30,64}\b`,
  'sendgrid-key': String.raw`\bSG\.[\w-]{22}\.[\w-]{43}`,
  jwt: String.raw`(?<![\w-])eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{8,2000}`,
  'bearer-token': String.raw`(?<=\b[Bb]earer )(?=[\w.~+/-]{0,255}\d)[\w.~+/-]{16,2000}={0,2}`,
  'url-password': String.raw`(?<=:\/\/[\w.%+-]{0,64}:)(?![$%{<[])[^\s:/@'"\\]{3,128}(?=@[\w[])`,
  'private-key': String.raw`(?<=-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)(?:[A-Za-z0-9+/=\s]|\\[rn]){40,16000}`,
};
const KINDS = Object.keys(SHAPES);
const ANY_SHAPE = new RegExp(
  Object.values(SHAPES)
    .map((shape) => `(${shape})`)
    .join('|'),
  'g',
);
/** Most text holds none of these, and this scan is far quicker than the one with look-behinds. */
const HINT =
  /AKIA|ASIA|gh[pousr]_|github_pat_|glpat-|sk-|k_live_|k_test_|xox|AIza|npm_|hf_|SG\.|eyJ|earer |:\/\/[\w.%+-]{0,64}:[^\s/@]{3,128}@|PRIVATE KEY/;

const SECRET_NAME =
  /(?:authorization|cookie|passw(?:or)?d|passphrase|secret|(?:api|access|private|secret|subscription)[_-]?key|token|credentials?)$/i;

export function findSecrets(text: string): SecretMatch[] {
  if (!HINT.test(text)) return [];
  return Array.from(text.matchAll(ANY_SHAPE), (match) => ({
    kind: KINDS[match.findIndex((group, index) => index > 0 && group !== undefined) - 1] ?? 'secret',
    start: match.index,
    end: match.index + match[0].length,
  }));
}

/** Replaces each span with the mask, line by line, so that line numbers hold. Spans may overlap. */
export function maskSpans(text: string, spans: readonly { start: number; end: number }[]): string {
  let masked = '';
  let position = 0;
  for (const { start, end } of spans.toSorted((left, right) => left.start - right.start)) {
    if (end <= position) continue;
    masked += text.slice(position, start) + text.slice(Math.max(start, position), end).replace(/[^\n]+/g, MASK);
    position = end;
  }
  return masked + text.slice(position);
}

/** Masks recognisable secrets, and the exact values in `known`. */
export function redactText(text: string, known: readonly string[] = []): string {
  const plain = known.reduce((rest, secret) => (secret.length >= 6 ? rest.replaceAll(secret, MASK) : rest), text);
  return maskSpans(plain, findSecrets(plain));
}

/** Whether a header, query parameter or field of this name holds a credential. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** A copy of a JSON value with secrets masked, by their shape and by their field's name. */
export function redactValue<Value>(value: Value, known: readonly string[] = []): Value {
  const mask = (key: string, item: unknown): unknown => {
    if (typeof item !== 'string') return item;
    return isSecretName(key) ? MASK : redactText(item, known);
  };
  return value === undefined ? value : (JSON.parse(JSON.stringify(value, mask)) as Value);
}
