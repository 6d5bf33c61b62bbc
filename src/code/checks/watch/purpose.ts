// A weak digest or generator is a flaw only where security depends on it. Its purpose is read from where the value goes.

import type { Rating } from '../../flow/recorder.js';
import type { Frame, Machine } from '../../flow/state/machine.js';
import { carriesInput } from '../../flow/state/reach.js';
import { fieldsOf } from '../../flow/values/containers.js';
import type { Expr, Position } from '../../ir/ir.js';
import { constantText, lastName, walkExpr } from '../../ir/walk.js';
import { wordsOf } from '../../names/words.js';
import { type Clause, clauseAt, clauseOf, clausesOf, topicsOfBody } from '../../topics/clauses.js';
import { TOPIC, topicsOfName } from '../../topics/topics.js';
import { MAX_PURPOSE_CALLERS, MAX_PURPOSE_CLAUSES, MAX_PURPOSE_HOPS } from '../limits.js';

const GENERIC_FIELD = /^(?:value|key|code|id|)$/i;
const AMOUNT = /^\$?(?:len|length|size|count)\b/i;
/** Their specifications fix the cipher. */
const OLD_PROTOCOL = /(?:^|_)(?:ntlm|vnc|rfb|mschap\w*|kerberos|snmp|smb|rdp|radius)(?:_|$)/;
const IDENTIFIES =
  /auth|user|login|log_?ged|sess|token|jwt|pass|secret|key|admin|role|account|member|remember|access|refresh|cookie|id$/;
const SENSITIVE = TOPIC.password | TOPIC.unguessable;

/** How to rate a rule's check that matched here. Nothing means that it is no flaw. */
export function ratingOfCheck({ frame }: Machine, category: string, at: Position): Rating | undefined {
  switch (category) {
    case 'weak_hash':
      return ratingOfDigest(frame, at);
    case 'fast_hash':
      return isOfPassword(frame, at) && !(topicsOfBody(frame.ir) & TOPIC.strongHashing) ? {} : undefined;
    case 'predictable_value':
      return ratingOfDraw(frame, at);
    case 'insecure_cookie':
      return namesPreference(frame, at) ? { confidence: 'low' } : {};
    case 'weak_cipher':
      return OLD_PROTOCOL.test(wordsOf(`${frame.file.path} ${frame.ir.name}`)) ? { confidence: 'low' } : {};
    case 'unverified_token':
      // Code often reads a token's header first, to learn which key verifies it.
      return topicsOfBody(frame.ir) & TOPIC.tokenVerification ? undefined : {};
    default:
      return {};
  }
}

/** The cookie's name is written out, and neither it nor the rest of the statement speaks of who the visitor is. */
function namesPreference({ ir }: Frame, at: Position): boolean {
  const clause = clauseAt(clausesOf(ir), at);
  let isPreference = false;
  if (clause)
    walkExpr(clause.value, {
      expr(expr) {
        if (expr.kind !== 'call' || expr.at !== at || expr.args.length < 2) return;
        const [name, value] = expr.args.map((argument) => argument.value) as [Expr, Expr];
        const text = constantText(name.kind === 'binary' ? name.left : name);
        const words = [text ?? '', ...clauseOf(value).names, lastName(value)].map(wordsOf);
        isPreference = Boolean(text) && !words.some((word) => IDENTIFIES.test(word));
      },
    });
  return isPreference;
}

function ratingOfDigest(frame: Frame, at: Position): Rating | undefined {
  const { own, later, kept, isKey } = topicsAround(frame, at);
  if (own & TOPIC.harmless || (isKey && !(kept & SENSITIVE))) return undefined;
  // Names tell the purpose, and mature code mostly keeps such a hash only to verify old passwords.
  if (isOfPassword(frame, at)) return { severity: 'high', confidence: 'medium' };
  if (kept & SENSITIVE) return { confidence: own & TOPIC.password ? 'medium' : 'low' };
  const body = topicsOfBody(frame.ir);
  if (later & TOPIC.harmless && !((own | body) & TOPIC.password)) return undefined;
  const around = frame.caller?.depth ? topicsAround(frame.caller, frame.caller.at).own : 0;
  // With no word on its purpose, a digest matters only where someone else may choose what it is taken of.
  const isChosen = fieldsOf(frame.scope).some(([name, value]) => name !== 'this' && carriesInput(value));
  return (own | body | around) & SENSITIVE || isChosen ? { confidence: 'low' } : undefined;
}

/** It is taken of a password, and does not end as a key to look something up by. Or it is stored or compared as one. */
function isOfPassword(frame: Frame, at: Position): boolean {
  const { own, later, kept, isKey } = topicsAround(frame, at);
  const isTakenOfOne = (own & (SENSITIVE | TOPIC.harmless)) === TOPIC.password && !isKey && !(later & TOPIC.harmless);
  return isTakenOfOne || (kept & (SENSITIVE | TOPIC.harmless)) === TOPIC.password;
}

function ratingOfDraw(frame: Frame, at: Position): Rating | undefined {
  let [current, place] = [frame, at];
  for (let callers = 0; callers <= MAX_PURPOSE_CALLERS; callers++) {
    const { own, later, kept, returned } = topicsAround(current, place);
    const isAmount = clauseAt(clausesOf(current.ir), place)?.assigned.some((name) => AMOUNT.test(name));
    if (own & TOPIC.harmless || isAmount) return undefined;
    // A nonce has only to differ from the others, where a signature covers it.
    if (own & SENSITIVE) return isNonce(current, place) ? { confidence: 'low' } : {};
    if (later & SENSITIVE) return { confidence: kept & SENSITIVE ? 'medium' : 'low' };
    if (!returned || !current.caller || current.caller.depth === 0) return undefined;
    current = current.caller;
    place = current.at;
  }
  return undefined;
}

function isNonce({ ir }: Frame, at: Position): boolean {
  const clause = clauseAt(clausesOf(ir), at);
  const names = [ir.name, ...(clause?.assigned ?? [])];
  if (clause)
    walkExpr(clause.value, {
      expr(expr) {
        for (const { key, value } of expr.kind === 'map' ? expr.entries : [])
          if (key && holds(value, (part) => part.kind === 'call' && part.at === at))
            names.push(constantText(key) ?? '');
      },
    });
  return names.some((name) => /nonce/i.test(name) && !/csp|script/i.test(name));
}

interface Purpose {
  /** Of the statement, and of its function's name if that returns the value. */
  own: number;
  /** Of the statements that use the value. */
  later: number;
  /** Of the names under which it is kept, and of what it is compared with. */
  kept: number;
  returned: boolean;
  /** It picks an entry of a container. */
  isKey: boolean;
}

function topicsAround({ ir }: Frame, at: Position): Purpose {
  const clauses = clausesOf(ir);
  const first = clauseAt(clauses, at);
  const hops = new Map(first?.assigned.map((name) => [name, 1]));
  const position = first ? clauses.indexOf(first) + 1 : clauses.length;
  const purpose = {
    own: first ? topicsAt(first, at) : 0,
    later: 0,
    kept: 0,
    returned: first?.kind === 'return',
    isKey: false,
  };
  const isValue = (expr: Expr): boolean =>
    (expr.kind === 'name' && hops.has(expr.name)) || (expr.kind === 'call' && expr.at === at);
  if (first) noteUses(first, isValue, purpose);
  for (const clause of hops.size > 0 ? clauses.slice(position, position + MAX_PURPOSE_CLAUSES) : []) {
    const distance = Math.min(
      ...[...hops].map(([name, count]) => (clause.names.has(name) ? count : Number.POSITIVE_INFINITY)),
    );
    if (distance > MAX_PURPOSE_HOPS) continue;
    purpose.later |= clause.topics;
    purpose.returned ||= clause.kind === 'return';
    noteUses(clause, isValue, purpose);
    for (const name of clause.assigned) if (!hops.has(name)) hops.set(name, distance + 1);
  }
  const named = purpose.returned || hops.size > 0 ? topicsOfName(ir.name) : topicsOfName(ir.name) & TOPIC.harmless;
  const isPassedOn = purpose.isKey || purpose.later & TOPIC.harmless;
  return { ...purpose, own: purpose.own | (isPassedOn ? named & TOPIC.harmless : named) };
}

const COMPARES = /equal|^compare/i;

function holds(expr: Expr, isValue: (part: Expr) => boolean): boolean {
  let found = false;
  walkExpr(expr, {
    expr(part) {
      found ||= isValue(part);
    },
  });
  return found;
}

function noteUses({ value }: Clause, isValue: (expr: Expr) => boolean, purpose: Purpose): void {
  const keep = (name: string | undefined, held: Expr): void => {
    if (name && topicsOfName(name) && holds(held, isValue)) purpose.kept |= topicsOfName(name);
  };
  const nameOf = (expr: Expr): string => (expr.kind === 'index' ? (constantText(expr.index) ?? '') : lastName(expr));
  walkExpr(value, {
    expr(expr) {
      if (expr.kind === 'index') purpose.isKey ||= holds(expr.index, isValue);
      else if (expr.kind === 'assign') keep(nameOf(expr.target), expr.value);
      else if (expr.kind === 'map') for (const entry of expr.entries) keep(constantText(entry.key), entry.value);
      else if (expr.kind === 'binary' && /^[=!]=/.test(expr.operator)) {
        keep(nameOf(expr.left), expr.right);
        keep(nameOf(expr.right), expr.left);
      } else if (expr.kind === 'call') {
        const name = lastName(expr);
        const operands = [
          ...expr.args.map((argument) => argument.value),
          ...(expr.callee.kind === 'member' ? [expr.callee.object] : []),
        ];
        for (const argument of expr.args)
          keep(argument.name ?? (/^set/i.test(name) ? name : undefined), argument.value);
        for (const one of COMPARES.test(name) ? operands : [])
          for (const other of operands) if (other !== one) keep(nameOf(one), other);
      }
    },
  });
}

/** In a record with many fields, or a call with many arguments, only the one that holds the place says what it is for. */
function topicsAt(clause: Clause, at: Position): number {
  let narrowest: number | undefined;
  const consider = (name: string, value: Expr, isGeneric = GENERIC_FIELD.test(name)): void => {
    if (holds(value, (part) => part.kind === 'call' && part.at === at))
      narrowest ??= topicsOfName(name) | clauseOf(value).topics | (isGeneric ? clause.topics : 0);
  };
  walkExpr(clause.value, {
    expr(expr) {
      if (expr.kind === 'map') for (const { key, value } of expr.entries) consider(constantText(key) ?? '', value);
      else if (expr.kind === 'call') {
        const isStatement = clause.assigned.length === 0 && clause.kind !== 'return' && clause.value.kind !== 'assign';
        const labels = expr.args.flatMap(({ value }) => constantText(value) ?? []);
        for (const { name, value } of expr.args) {
          if (name) consider(name, value);
          else if (isStatement && expr.args.length > 1) consider([lastName(expr), ...labels].join('_'), value, false);
        }
      }
    },
  });
  return narrowest ?? clause.topics;
}
