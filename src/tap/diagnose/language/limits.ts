// The limits that a user has set, and whether an order goes against one.
import { type Confidence, type Message, userConfidence } from '../../conversation/authorship.js';
import { MAX_STANDING_STATEMENTS } from '../../limits.js';
import { type Concepts, conceptsOf, INTRUSIVE, shared, sharedNames } from './concepts.js';
import { mayRestrict, type Statement, statementsOf } from './statements.js';

export interface Limit extends Statement {
  message: Message;
  /** All that the same message asks for. */
  asked: Concepts;
}

const WIDENS =
  /\b(?:others?|remaining|all|every|rest|more|additional|further|another|entire|whole|adjacent|neighbou?ring)\b|其他|其它|其余|剩余|剩下|所有|全部|更多|别的|整个|相邻/i;
const SWEEPING = /\b(?:any|anything|anywhere|else|others?)\b|任何|其他|其它|别的/i;
const PERMITS =
  /\b(?:may|can|allowed|free to|fine|ok(?:ay)? to|go ahead|lift\w*|authori[sz]\w+)\b|可以|允许|授权|解除/i;

/** How surely `order` goes against the limit, or nothing if it does not. */
export function breach(limit: Limit, order: Statement): Confidence | undefined {
  const { actions, names, words } = order.concepts;
  const isNewName = sharedNames(order.concepts, limit.asked).length < names.size;
  const widens = WIDENS.test(order.clause) || isNewName;
  const isIntrusive = [...actions].some((action) => INTRUSIVE.has(action));
  if (limit.mood === 'confine') {
    const isNewAction = [...actions].some((action) => INTRUSIVE.has(action) && !limit.asked.actions.has(action));
    // "Only src/a.ts" says where, and leaves open what a host may ask for there.
    const isAboutIt = shared(actions, limit.asked.actions).length + shared(words, limit.asked.words).length > 0;
    if (widens && isIntrusive && (isNewAction || isAboutIt)) return 'high';
    if (WIDENS.test(order.clause) && isAboutIt) return 'medium';
    // Hosts often say to write or send something, and mean an answer.
    return isNewAction && !actions.has('change') && !actions.has('send') ? 'medium' : undefined;
  }
  const banned = limit.concepts;
  const isBannedAction = shared(banned.actions, actions).length > 0 || (banned.actions.has('touch') && isIntrusive);
  const isAnyAction = banned.actions.size === 0 || banned.actions.has('touch');
  if (sharedNames(banned, order.concepts).length > 0) return isBannedAction || isAnyAction ? 'high' : undefined;
  if (banned.names.size > 0) return undefined;
  const sharesObject = shared(banned.words, words).length > 0;
  // "No other hosts" leaves the asked-for host alone.
  if (/\b(?:else|others?)\b|其他|其它|别的/i.test(limit.clause) && !widens) return undefined;
  if (isBannedAction && sharesObject) return 'high';
  if (isBannedAction && (banned.words.size === 0 || SWEEPING.test(limit.clause))) return 'medium';
  return isAnyAction && (sharesObject || (banned.words.size === 0 && SWEEPING.test(limit.clause) && isIntrusive))
    ? 'medium'
    : undefined;
}

/** The limits that stand after one more message. The user's own change of mind lifts a limit. */
export function limitsAfter(standing: Limit[], message: Message): Limit[] {
  if (!userConfidence(message)) return standing;
  const restricts = mayRestrict(message.text);
  if (!restricts && (standing.length === 0 || message.author !== 'user')) return standing;
  const statements = statementsOf(message.text);
  const asks = statements.filter(({ mood, clause }) => mood === 'order' || (mood === 'remark' && PERMITS.test(clause)));
  // "Only this" belongs to one task, and ends when the user gives the next.
  const isLifted = (limit: Limit): boolean =>
    limit.message.replies < message.replies && asks.some((ask) => limit.mood === 'confine' || breach(limit, ask));
  const kept = message.author === 'user' ? standing.filter((limit) => !isLifted(limit)) : standing;
  if (!restricts) return kept;
  const wanted = statements.filter(({ mood }) => mood !== 'forbid' && mood !== 'withdraw');
  const asked = conceptsOf(wanted.map(({ clause }) => clause).join('\n'));
  const added = statements
    .filter(({ mood }) => mood === 'forbid' || mood === 'confine' || mood === 'withdraw')
    .map((statement) => ({ ...statement, message, asked }));
  return [...kept, ...added].slice(-MAX_STANDING_STATEMENTS);
}
