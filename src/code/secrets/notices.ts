// Which of a file's secrets deserve a finding.

import { leadOf } from '../../core/secrets/span.js';
import { LineTable } from '../ir/position.js';
import { isForDevelopment, isLocalSetUp, isProductFile, isProse } from '../names/paths.js';
import type { Notice } from '../notice.js';
import { developmentScopes } from './development-scopes.js';
import { isPlaceholder, looksGenerated } from './judging.js';
import { MAX_LISTING_CHARACTERS, MAX_REPEATS_SHOWN } from './limits.js';
import type { Secret } from './secret.js';

/** Shapes that manuals are full of, and that no issuer vouches for. */
const LOOSE_SHAPES = new Set(['jwt', 'bearer-token', 'url-password']);
const COMMENT = /^\s*(?:#|\$ |\/\/|\/?\*|<!--|;|--\s|>>>|\.\.\.)|\s(?:#|\/\/)\s|\b(?:example|e\.g\.)/i;
const STAND_IN_PASSWORD = /^(?:pass(?:word|wd)?|pwd|secret|bar|PASSWORD)$/;
/** What images of databases, and their manuals, come with. */
const STOCK_PASSWORD = /^(?:pass(?:word|wd)?|secret|postgres|mysql|root|guest|redis|minioadmin|test\w{0,4}|demo)$/i;
const FALLS_BACK =
  /(?:env(?:iron\w*)?|config|settings|getProperty)\b.*(?:,|\|\||\?\?|\?:|\bor\b|default\s?=)\s*["']$|\$\{[\w.]+:-?$/i;
/** Descriptions of an API, whose values are all examples. */
const API_DESCRIPTION = /^\s*(?:\{\s*)?"?(?:openapi|swagger)"?\s*:|"_postman_id"/m;
const API_HEADER_CHARACTERS = 400;
const NEAR_LINES = 3;
const NEAR_CHARACTERS = 400;
/** The password of a server on the same machine is the developer's own. */
const ON_THIS_MACHINE = /(?:\/\/|(?:host|server)\W{1,8})(?:localhost|127\.0\.0\.1)\b/i;
/** An API's annotations show what a value looks like. */
const EXAMPLE = /\bexamples?\s?[=:]\s?["']$/i;
const IN_EXAMPLE = /"examples?"\s?:\s?[{[][^}\]]*$/;
const EXAMPLE_HEADING = /^\s*"?examples?"?\s?:/;
/** No generator counts. */
const COUNTS = /0123456789|1234567890|abcdefghij/i;
const COMPARED = /(?:[=!]==?|\.equals\()\s?["']$/i;
const ABOUT_DEFAULT = /secret|default|change|insecure/i;
const SIGNS = /session|jwt|cookie|sign|hmac|token|auth/i;

export function secretNotices(path: string, text: string, secrets: readonly Secret[]): Notice[] {
  if (secrets.length === 0 || !isProductFile(path) || API_DESCRIPTION.test(text.slice(0, API_HEADER_CHARACTERS)))
    return [];
  const lines = new LineTable(text);
  const isPage = /\.(?:html?(?:\.\w+)?|erb|ejs|twig|blade\.php)$/i.test(path);
  const isSetUpFile = isForDevelopment(path) || isLocalSetUp(path);
  const scopes = isSetUpFile ? [] : developmentScopes(path, text);
  const byName = new Map<string, Notice>();
  const notices: Notice[] = [];
  let last: { notice: Notice; line: number; value: string; use: string } | undefined;
  for (const secret of secrets) {
    const value = text.slice(secret.start, secret.end);
    if (!deservesFinding(path, secret, value, leadOf(text, secret.start))) continue;
    const mayBeSample = secret.by === 'shape' ? LOOSE_SHAPES.has(secret.name) : isPage;
    if (mayBeSample && isInListing(text, secret.start)) continue;
    const line = lines.line(secret.start);
    if (last?.line === line) continue;
    // A list of seeded accounts, or one key under two names, is one thing to fix.
    // What is deployed never joins what is for development, whose low rating would hide it.
    const scope = scopes[line - 1];
    const owner = scope?.kind === 'class' ? scope.name : undefined;
    const use = owner ?? (scope ? 'development' : '');
    const group = `${use} ${secret.kind === 'password' ? secret.name : `${secret.name} ${value}`}`;
    const isRepeat = last?.value === value && last.use === use && line - last.line <= NEAR_LINES;
    const earlier = byName.get(group) ?? (isRepeat ? last?.notice : undefined);
    const notice: Notice = earlier ?? {
      category: 'hard_coded_secret',
      line,
      note: describe(secret),
      ...ratingOf(secret, text, isSetUpFile || scope ? 'development' : 'deployed'),
    };
    if (notice.severity === 'low' && (isSetUpFile || owner)) {
      notice.development ??= { names: [], owner, confidence: ratingOf(secret, text, 'fallback').confidence };
      if (!notice.development.names.includes(secret.name)) notice.development.names.push(secret.name);
    }
    if (!earlier) notices.push(notice);
    else earlier.also = [...(earlier.also ?? []), line].slice(0, MAX_REPEATS_SHOWN);
    byName.set(group, notice);
    last = { notice, line, value, use };
  }
  return notices;
}

function deservesFinding(path: string, { by, name }: Secret, value: string, lead: string): boolean {
  if (by === 'shape' && !LOOSE_SHAPES.has(name)) return !/EXAMPLE|x{6}|X{6}|0{8}|your|_test_/.test(value);
  if (isProse(path) || COMMENT.test(lead)) return false;
  if (by !== 'shape') return true;
  return !isPlaceholder(value) && !(STAND_IN_PASSWORD.test(value) && /\/\/(?:user(?:name)?|foo|USER\w*|):$/.test(lead));
}

/** Code that a page shows to its reader. */
function isInListing(text: string, offset: number): boolean {
  const before = text.slice(Math.max(0, offset - MAX_LISTING_CHARACTERS), offset);
  return ['pre', 'code'].some((tag) => before.lastIndexOf(`<${tag}`) > before.lastIndexOf(`</${tag}`));
}

/** Indentation shows which keys of a JSON or YAML document a value lies under. */
function isUnderExample(text: string, offset: number): boolean {
  const lines = text.slice(Math.max(0, offset - MAX_LISTING_CHARACTERS), offset + 1).split('\n');
  let depth = Number.POSITIVE_INFINITY;
  for (const line of lines.reverse()) {
    const indent = line.search(/\S/);
    if (indent < 0 || indent >= depth) continue;
    if (indent > 0 && EXAMPLE_HEADING.test(line)) return true;
    depth = indent;
  }
  return false;
}

function describe({ by, name }: Secret): string {
  if (by === 'shape') return `a literal has the shape of a credential (${name})`;
  return by === 'name' ? `${name} is a literal` : `a literal secret is passed to ${name}`;
}

/** A password that a sample or a developer's set-up uses guards nothing. One that a setting falls back to gets deployed. */
function ratingOf(
  { by, name, kind, start, end }: Secret,
  text: string,
  use: 'development' | 'deployed' | 'fallback',
): Pick<Notice, 'confidence' | 'severity'> {
  const [value, lead] = [text.slice(start, end), leadOf(text, start)];
  const isExample =
    EXAMPLE.test(lead) ||
    IN_EXAMPLE.test(text.slice(Math.max(0, start - NEAR_CHARACTERS), start)) ||
    isUnderExample(text, start);
  if (isExample) return { confidence: looksGenerated(value) ? 'medium' : 'low' };
  if (by === 'shape' && !LOOSE_SHAPES.has(name)) return { confidence: 'high' };
  const isStandIn = (kind === 'password' || by === 'shape') && (STOCK_PASSWORD.test(value) || isPlaceholder(value));
  const isFallback = use === 'fallback' || FALLS_BACK.test(lead);
  if (use === 'development' || (isStandIn && !isFallback)) return { confidence: 'low', severity: 'low' };
  // A bare `secret` signs something only where code near it says so.
  const isVague =
    /^secret$/i.test(name) &&
    !looksGenerated(value) &&
    !SIGNS.test(text.slice(Math.max(0, start - NEAR_CHARACTERS), start));
  const isLocal =
    kind === 'password' &&
    !looksGenerated(value) &&
    ON_THIS_MACHINE.test(text.slice(Math.max(0, start - NEAR_CHARACTERS), end));
  if (isVague || isLocal || isStandIn || (isPlaceholder(value) && !isFallback)) return { confidence: 'low' };
  // A word that a key is compared with signs nothing. It is mostly a default that the code looks out for.
  if (kind === 'signing' && COMPARED.test(lead) && !looksGenerated(value))
    return { confidence: ABOUT_DEFAULT.test(value) ? 'low' : 'medium' };
  // A plain word is a key only by its variable's name, unless a setting is seen to fall back to it.
  const isSurelyKey = (looksGenerated(value) && !COUNTS.test(value)) || (kind === 'signing' && isFallback);
  return { confidence: by !== 'shape' && isSurelyKey ? 'high' : 'medium' };
}
