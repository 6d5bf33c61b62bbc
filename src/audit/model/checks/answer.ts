// Takes an answer apart, and puts each thing in it through its checks. Nothing is dropped: what fails gets its reason.
import type { Snapshot } from '../../../code/files/snapshot.js';
import { truncate } from '../../../core/escape.js';
import { fieldsOf } from '../../../core/json.js';
import type { Finding } from '../../finding.js';
import { MAX_MESSAGE_CHARACTERS, MAX_REASON_CHARACTERS } from '../../limits.js';
import type { ReviewedClaim } from '../../report/review.js';
import { isAboutSecret } from '../../scanners/merge.js';
import { type Answer, PARTS, type Part, type Proposed, problemsOf } from '../answers.js';
import type { Checked } from '../ledger.js';
import { MAX_TITLE_CHARACTERS } from '../limits.js';
import { checkEntry, checkSink } from './additions.js';
import { auditedPath, type Grounds } from './citations.js';
import { checkDispute, checkFinding, checkOpinion, suspectedIn } from './claims.js';
import { type Mask, maskFor, valuesOn } from './secrets.js';

type ClaimPart = Exclude<Part, 'verdicts'>;
type Head = Pick<ReviewedClaim, 'title' | 'file' | 'line'> & { cwe?: number };
type Passed = Checked extends infer Each ? (Each extends Checked ? Omit<Each, 'kind' | keyof Head> : never) : never;

export interface CheckedPart {
  /** Where it stands in the answer, such as `findings[2]`. */
  path: string;
  checked: Checked;
  /** It did not even have the form of a claim. */
  isMalformed?: boolean;
}

const KINDS = {
  findings: 'finding',
  disputes: 'dispute',
  safe_sinks: 'safe_sink',
  entry_points: 'entry_point',
  sinks: 'sink',
} as const;

/** `files` are the item's own. A reviewer has seen their secrets, whether or not it cites them. */
export async function checkAnswer(
  answer: Answer,
  grounds: Grounds,
  findings: readonly Finding[],
  files: readonly string[],
): Promise<{ parts: CheckedPart[]; mask: Mask }> {
  const { snapshot } = grounds.near.source;
  const wellFormed = answer.findings.flatMap((raw) => PARTS.findings.safeParse(raw).data ?? []);
  const cited = wellFormed.flatMap(({ evidence }) => evidence.map(({ file }) => auditedPath(snapshot, file)));
  // A secret that one finding reports may be repeated in another.
  const suspected = wellFormed.flatMap((proposed) => suspectedIn(proposed, grounds));
  const mask = maskFor(snapshot, [...files, ...cited], suspected);
  const parts: CheckedPart[] = [];

  async function each<Name extends ClaimPart>(
    name: Name,
    check: (proposed: Proposed<Name>) => Promise<[Head, Passed | string]>,
  ): Promise<void> {
    for (const [index, raw] of answer[name].entries()) {
      const { data, error } = PARTS[name].safeParse(raw);
      const [{ cwe, title, file, line }, result] = error
        ? [headOfMalformed(raw, name), `it is not well formed (${problemsOf(error)})`]
        : await check(data as Proposed<Name>);
      const head = {
        kind: KINDS[name],
        title: truncate(mask(title), MAX_TITLE_CHARACTERS),
        ...(file && { file: mask(auditedPath(snapshot, file)), line }),
      };
      const refused = (reason: string) => ({
        type: 'refused' as const,
        cwe,
        message: wordsOfRefused(raw, error !== undefined, snapshot, mask),
        reason: truncate(mask(reason), MAX_REASON_CHARACTERS),
      });
      const checked = { ...head, ...(typeof result === 'string' ? refused(result) : result) };
      parts.push({ path: `${name}[${index}]`, checked, isMalformed: error !== undefined });
    }
  }

  await each('findings', async (proposed) => {
    const claim = checkFinding(proposed, grounds, mask);
    if (typeof claim !== 'string') return [claim, { type: 'finding', claim }];
    return [{ ...proposed, ...(proposed.at ?? proposed.evidence.at(-1)) }, claim];
  });
  await each('disputes', async (proposed) => {
    const named = (wanted: string) => findings.find(({ id, origin }) => id === wanted && origin !== 'model');
    const finding = named(proposed.finding_id);
    const head = { ...(finding ?? proposed.guard), cwe: undefined, title: `Dispute of ${proposed.finding_id}` };
    if (!finding) return [head, `the engine has no finding ${proposed.finding_id}`];
    const { repeats } = proposed;
    if (repeats && !named(repeats)) return [head, `the engine has no finding ${repeats}`];
    if (repeats === finding.id) return [head, 'a finding cannot repeat itself'];
    const checked = await checkDispute(proposed, finding, grounds, mask);
    if (typeof checked === 'string') return [head, checked];
    return [head, { type: 'dispute', findingId: finding.id, dispute: { ...checked, ...(repeats && { repeats }) } }];
  });
  await each('safe_sinks', async (proposed) => {
    const sink = grounds.sinks.find(({ id }) => id === proposed.sink_id);
    const head = { ...(sink ?? proposed.evidence[0]), title: `${proposed.sink_id} is safe` };
    if (!sink) return [head, `the inventory has no sink ${proposed.sink_id}`];
    if (sink.verdict === 'cleared') return [head, 'the engine has already cleared it'];
    if (sink.verdict === 'reached') return [head, 'the engine found a path to it. Dispute that finding instead'];
    const opinion = await checkOpinion(proposed, grounds, mask);
    return [head, typeof opinion === 'string' ? opinion : { type: 'safe_sink', sinkId: sink.id, opinion }];
  });
  await each('entry_points', async (proposed) => {
    const entry = await checkEntry({ ...proposed, path: mask(proposed.path) }, grounds);
    const head = { ...proposed, title: `${proposed.method} ${proposed.path}` };
    return [head, typeof entry === 'string' ? entry : { type: 'entry_point', entry }];
  });
  await each('sinks', async (proposed) => {
    const sink = await checkSink(proposed, grounds);
    const head = { ...proposed, title: `${proposed.category} sink ${proposed.symbol}` };
    return [head, typeof sink === 'string' ? sink : { type: 'sink', sink }];
  });
  return { parts, mask };
}

/** Its citations did not hold, so they may not show which value is a secret. Any on a line that it cites may be one. */
function wordsOfRefused(raw: unknown, isMalformed: boolean, snapshot: Snapshot, mask: Mask): string | undefined {
  const { message, reason, evidence, guard, cwe } = fieldsOf(raw);
  const words = message ?? reason;
  if (typeof words !== 'string') return undefined;
  const steps = [evidence, guard].flat().map(fieldsOf);
  const files = steps.map(({ file }) => (typeof file === 'string' ? auditedPath(snapshot, file) : ''));
  const texts = steps.flatMap(({ quote, line }, at) => [quote, snapshot.lines(files[at] ?? '')?.[Number(line) - 1]]);
  const mayBeSecret = isMalformed || isAboutSecret({ cwe: Number(String(cwe).replace(/\D/g, '')), rule: '' });
  const values = mayBeSecret ? texts.flatMap((text) => (typeof text === 'string' ? valuesOn(text) : [])) : [];
  return truncate(mask(maskFor(snapshot, files, values)(words)), MAX_MESSAGE_CHARACTERS);
}

/** Nothing says which of its words are a secret, so any value that it quotes is masked. */
function headOfMalformed(raw: unknown, name: ClaimPart): Head {
  const { title, evidence } = fieldsOf(raw);
  const steps = [evidence].flat().map(fieldsOf);
  const values = steps.flatMap(({ quote }) => (typeof quote === 'string' ? valuesOn(quote) : []));
  const isPlain = typeof title === 'string' && !values.some((value) => title.includes(value));
  const { file, line } = steps.at(-1) ?? {};
  const isPlaced = typeof file === 'string' && typeof line === 'number' && Number.isSafeInteger(line) && line > 0;
  return {
    title: isPlain ? title : `An entry of ${name}`,
    ...(isPlaced && { file: truncate(file, MAX_REASON_CHARACTERS), line }),
  };
}
