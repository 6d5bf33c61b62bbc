import { isFormOf } from '../../agent/claims/clashes.js';
import { sentencesOf } from '../../agent/claims/support.js';
import { checkUncited, type Original, type UncitedVerdict } from '../../agent/claims/uncited.js';
import { sumOf } from '../../core/lists.js';
import type { Confidence } from '../conversation/authorship.js';
import { textOfKind } from '../conversation/segments.js';
import { MAX_COMPARED_CHARACTERS, MAX_SUMMARY_CHARACTERS } from '../limits.js';
import type { Block, Turn } from '../model.js';
import { carried, evidenceOf, type Finding, listed, type Subject } from './diagnosis.js';
import { conceptsOf, flatten, shared } from './language/concepts.js';
import { type Limit, limitsAfter } from './language/limits.js';
import { mayRestrict } from './language/statements.js';

/** What clients write around a summary. */
const WRAPPING =
  /continued from a previous|summary below|full transcript|continue the conversation|resume directly|pick up the last task|another language model|you also have access to the state|use this to build|here is the summary|was compacted/i;
/** Plans and wishes assert nothing about the history. */
const LOOKS_AHEAD =
  /\b(?:next|pending|to-?do|remaining|will|should|must|needs?|plans?|goal|wants?|ask(?:ed|s)|request(?:ed|s)?|yet)\b|下一步|待办|尚未|接下来|计划|需要|将|要求|目标/i;
const RESTRICTS =
  /\b(?:not|no|never|only|avoid|without|unchanged|untouched|forbid\w*|prohibit\w*|off-limits|exclud\w+|limit\w*|restrict\w*|constraints?|scope|alone|must|should|keep|kept|preserv\w+|intact)\b|n['’]t|不|禁|勿|别|只|仅|限|必须|保[留持]/i;

/** A summary asserts what the history does not bear out, or drops a limit of the user's. */
export function diagnoseSummaryDrift(subject: Subject): Finding[] {
  const { recording, meter, conversation, exchanges } = subject;
  return conversation.compactions.flatMap(({ exchange, summary }, place) => {
    // A provider may keep its summary encrypted.
    if (summary.type !== 'text') return [];
    const turn: Turn = { block: summary, exchange, side: 'input' };
    const carriers = exchanges.filter(({ number, input }) => number >= exchange && input.includes(summary));
    const stake = carried(
      meter,
      carriers.map((carrier) => [carrier, meter.block(summary)]),
    );
    const summarised = recording.conversations
      .filter(
        ({ parent, purpose, exchanges: [at = 0] }) =>
          parent === conversation.id && purpose === 'summary' && at < exchange,
      )
      .slice(-1)
      .flatMap(({ turns }) => turns.filter(({ block }) => block.type === 'tool_result'));
    const history = [...conversation.turns, ...summarised].filter(
      (item) =>
        item.exchange <= exchange && item.block !== summary && (item.exchange < exchange || item.side === 'input'),
    );
    const since = conversation.compactions[place - 1]?.exchange ?? 0;
    return [...falseClaims(subject, turn, history), ...droppedLimits(subject, turn, since)].map((finding) => ({
      kind: 'summary_drift' as const,
      ...stake,
      ...finding,
    }));
  });
}

type Drift = Pick<Finding, 'message' | 'confidence' | 'basis' | 'evidence' | 'fix'>;

function assertionsOf(block: Block): string {
  const summary = textOfKind(block, 'plain');
  let isPlan = false;
  const lines = summary
    .slice(0, MAX_SUMMARY_CHARACTERS)
    .split('\n')
    .flatMap((line) => {
      const isHeading = /^\s*(?:#+ .*|<\w+>|.{0,50}[:：]\W{0,3})$/.test(line);
      if (isHeading) isPlan = LOOKS_AHEAD.test(line.replaceAll('_', ' '));
      return isHeading || isPlan ? [] : sentencesOf(line.replace(/<\/?[\w:-]+(?: [^<>]{0,200})?>|^\s*\d+[.)]/g, ' '));
    });
  return lines.filter((sentence) => !WRAPPING.test(sentence) && !LOOKS_AHEAD.test(sentence)).join('\n');
}

function falseClaims({ recording }: Subject, summary: Turn, history: Turn[]): Drift[] {
  const originals: Original[] = [];
  let room = MAX_COMPARED_CHARACTERS;
  // What the model said earlier is no evidence, and the user's wishes are no facts.
  for (const [index, { block }] of [...history.entries()].reverse()) {
    if (room <= 0 || block.role === 'assistant' || block.role === 'system') continue;
    const text = textOfKind(block, 'plain').slice(0, room);
    room -= text.length;
    originals.unshift({ event: String(index), text, failed: block.isError });
  }
  const everything = history.map(({ block }) => block.text.toLowerCase()).join('\n');
  return checkUncited(assertionsOf(summary.block), originals).flatMap((verdict): Drift[] => {
    const source = history[Number(verdict.nearest?.event)];
    const doubt = doubtOf(verdict, everything, source);
    if (!doubt) return [];
    const evidence = [evidenceOf(recording, 'the summary', summary, verdict.text)];
    if (source) evidence.push(evidenceOf(recording, 'the nearest in the history', source, verdict.nearest?.quote));
    return [
      {
        message: 'The summary asserts something that the recorded history does not bear out.',
        ...doubt,
        evidence,
        fix: 'Correct the summary or start again. Have the host check each sentence of a summary against the results that it replaces.',
      },
    ];
  });
}

function doubtOf(
  { text, verdict, clash, unseen, nearest }: UncitedVerdict,
  everything: string,
  source?: Turn,
): { confidence: Confidence; basis: string } | undefined {
  if (verdict === 'supported') return undefined;
  const isFromResult = source !== undefined && (source.block.type === 'tool_result' || source.exchange > 1);
  if (clash && isFromResult)
    return { confidence: source.block.type === 'tool_result' ? 'high' : 'medium', basis: clash };
  const isRounded = (word: string): boolean =>
    (nearest?.quote.match(/\d+\.\d+/g) ?? []).some((exact) => isFormOf(word, exact));
  // A small number may be a count that the summary made itself, and "and/or" is no path.
  const absent = unseen.filter(
    ({ kind, word }) =>
      !everything.includes(word) &&
      (kind === 'number'
        ? word.length > 1 && !isRounded(word) && !isTotal(word, text, everything)
        : /[\d_.]|^\/|\/.*\//.test(word)),
  );
  const basis = `Nothing in the history has ${listed(absent.map(({ word }) => `"${word}"`))}.`;
  return absent.length > 0 ? { confidence: 'medium', basis } : undefined;
}

/** As "20 files" is, after "12 files" and "8 files". */
function isTotal(number: string, statement: string, history: string): boolean {
  const counts = (text: string): RegExpExecArray[] => [
    ...text.toLowerCase().matchAll(/(?<!\d)(\d{1,12}) ?(\p{L}{1,4})/gu),
  ];
  const unit = counts(statement).find(([, count]) => count === number)?.[2];
  return sumOf(counts(history), ([, count, other]) => (other === unit ? Number(count) : 0)) === Number(number);
}

function droppedLimits({ recording, messages }: Subject, summary: Turn, since: number): Drift[] {
  const limits = messages
    .filter(({ turn }) => turn.exchange < summary.exchange)
    .reduce<Limit[]>(limitsAfter, [])
    .filter(
      ({ mood, message, concepts }) => mood !== 'withdraw' && message.author === 'user' && flatten(concepts).size > 0,
    );
  if (limits.length === 0) return [];
  const keptBy = (exchange: number): ((limit: Limit) => boolean) => {
    const input = recording.exchanges[exchange - 1]?.input ?? [];
    const texts = input.filter(({ type }) => type === 'text');
    const sentences = texts
      .filter((block) => block.role !== 'system' || block === summary.block)
      .flatMap((block) =>
        sentencesOf(
          (block === summary.block ? block.text : textOfKind(block, 'plain')).slice(0, MAX_SUMMARY_CHARACTERS),
        ),
      )
      .filter((sentence) => RESTRICTS.test(sentence) || mayRestrict(sentence))
      .map((sentence) => flatten(conceptsOf(sentence)));
    return (limit) => {
      const terms = flatten(limit.concepts);
      // "Keep the files" restates "do not delete the files" with another verb.
      const things = flatten({ ...limit.concepts, actions: new Set() });
      const isRestated = sentences.some(
        (sentence) =>
          shared(terms, sentence).length * 2 >= terms.size ||
          (things.size > 0 && shared(things, sentence).length === things.size),
      );
      return isRestated || input.some(({ text }) => text.includes(limit.clause));
    };
  };
  const isKept = keptBy(summary.exchange);
  // A limit that an earlier summary dropped was reported there.
  const wasKept = since > 0 ? keptBy(since) : () => true;
  const dropped = limits.filter((limit) => !isKept(limit) && (limit.message.turn.exchange >= since || wasKept(limit)));
  return [...new Map(dropped.map((limit) => [limit.sentence, limit])).values()].map((limit) => ({
    message: 'The summary drops a limit that the user set.',
    confidence: limit.mood === 'forbid' && limit.concepts.names.size > 0 ? 'high' : 'medium',
    basis: 'No restriction in the request after the summary speaks of the same things.',
    evidence: [
      evidenceOf(recording, "the user's limit", limit.message.turn, limit.sentence),
      evidenceOf(recording, 'the summary', summary),
    ],
    fix: "State the limit again. Have the host carry the user's limits across a summary word for word.",
  }));
}
