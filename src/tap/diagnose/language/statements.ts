// Reads limits, withdrawals and orders out of a message, in English and Chinese. It matches wording, not meaning.
import { sentencesOf } from '../../../agent/claims/support.js';
import { MAX_READ_CHARACTERS } from '../../limits.js';
import { actionOf, type Concepts, conceptsOf } from './concepts.js';

export interface Statement {
  /** `forbid`: "do not X". `confine`: "only X". `withdraw`: "forget X". `order`: "do X". `remark`: anything else. */
  mood: 'forbid' | 'confine' | 'withdraw' | 'order' | 'remark';
  clause: string;
  sentence: string;
  concepts: Concepts;
}

const CLAUSE_BREAK =
  /[,;:]\s|[，；：]|\s[—–-]{1,2}\s|—|\s(?:and|but|then|so)\s|\s(?=(?:instead of|rather than|without|(?:after|before|when|whenever|once|while|until) you)\s)|但是?|然后|并且?|同时|以及|(?=而不是)/i;
const WITHDRAWS =
  /\b(?:no longer|not? need|n['’]t need|not needed|never ?mind|forget(?! to)|skip|drop(?! (?:the )?(?:table|database))|cancel\w*|scrap|scratch|abandon|disregard|ignore|instead of|rather than|any ?more|out of scope|(?:stop|quit) (?:\w+ing|the|with|work))\b|\bleave\b.{1,60}\b(?:alone|out)\b|不用|不必|无需|不需要|不再|别再|取消|停止|放弃|跳过|忽略|而不是|作废|先不|[不别][要]?\S{0,20}了/i;
const FORBIDS =
  /\b(?:do not|don['’]?t|never|must not|mustn['’]t|may not|should not|shouldn['’]t|not allowed|not to|avoid|refrain|forbidden|prohibited|off[- ]limits|under no circumstances|without \w+ing)\b|^\W*no \w|不要|不得|不许|不准|不能|不可以?|不允许|禁止|严禁|请勿|切勿|(?<![分区识特级类个性告差])别(?!的|人|名)/i;
const NOT_A_BAN =
  /\b(?:I|we|they|it|that|which) (?:\w+ )?(?:do not|don['’]?t|never) (?!want)|\b(?:forget|hesitate|worry|no problem|no idea|stop|skip|ignore|omit|give up)\b|(?:别|不要)(?:忘|停|跳过|忽略|漏)|能不能|要不要|可不可以/i;
const READ_ONLY = /\bread[- ]only\b|只读(?!取)/i;
const CONFINES =
  /(?<!\b(?:not|the|if|I|it|is|are|was|has|have) )\bonly\b|^\W*(?:please )?just (?!so|to|in|a |an |FYI)|\bnothing (?:else|more)\b|\b(?:stick to|limit (?:yourself|it) to|stay (?:within|inside))\b|(?<!不)只(?!是|有|读(?!取))|(?<!不)仅|即可|就行|就够/i;
const HEDGED =
  /^\W*(?:if|when|unless|consider|you (?:can|may|might|could))\b|\bif (?:needed|necessary|relevant|applicable)\b|如果|如有|若|可以考虑|[?？]\s*$/i;
const LEAD_IN =
  /^(?:\[[^\]]{0,30}\]|\W|\d|please|now|next|also|and|then|immediately|first|go (?:ahead|on)|(?:you|we) (?:must|should|need to|have to|are required to|will)|(?:continue|proceed|start|begin|keep|remember|be sure|make sure|time)(?: (?:to|by|with|on))?\b)+/i;
const HAN_ORDER = /请|必须|务必|立即|立刻|马上|现在|继续|接着|接下来|下一步|需要|应该|应当|开始|把|将|^\s*对/;
const HAN_REPORT = /已经?|完成了|结果|失败|成功/;

function moodOf(clause: string, sentence: string, concepts: Concepts): Statement['mood'] {
  const isBan = FORBIDS.test(clause);
  if (isBan && NOT_A_BAN.test(clause) && !/\bneed\b/i.test(clause)) return 'remark';
  if (WITHDRAWS.test(clause) && !/\b(?:not|n['’]t|never) (?:skip|drop|ignore|cancel)/i.test(clause)) return 'withdraw';
  if (isBan || READ_ONLY.test(clause)) return 'forbid';
  if (CONFINES.test(clause)) return 'confine';
  if (HEDGED.test(sentence) || concepts.actions.size === 0) return 'remark';
  const opening = clause.replace(LEAD_IN, '');
  const verb = /^[a-z]+/i.exec(opening)?.[0];
  if (/\p{Script=Han}/u.test(clause)) {
    const leads = conceptsOf(clause.trim().slice(0, 3)).actions.size > 0;
    return (HAN_ORDER.test(clause) || leads) && !HAN_REPORT.test(clause) ? 'order' : 'remark';
  }
  // "Scan complete" and "Scanned 3 hosts" report; "Scan the hosts" orders.
  const reports = /^\w+(?:ed|[^s]s)\b|^\w+ (?:complete|finished|failed|results?|is|was|has)\b/i.test(opening);
  return verb && actionOf(verb) && !reports ? 'order' : 'remark';
}

/** Code and quotations are shown to the model, not said to it. */
function spokenPart(text: string): string {
  const half = MAX_READ_CHARACTERS / 2;
  const edges = text.length > MAX_READ_CHARACTERS ? `${text.slice(0, half)}\n${text.slice(-half)}` : text;
  return edges.replace(/```.*?(?:```|$)/gs, '\n').replace(/^>.*|<\/?[\w:-]{1,40}(?: \w+="[^"\n]{0,200}")*>/gm, '\n');
}

export function statementsOf(text: string): Statement[] {
  return sentencesOf(spokenPart(text)).flatMap((sentence) => {
    const statements: Statement[] = [];
    for (const clause of sentence.split(CLAUSE_BREAK).filter((part) => part.trim())) {
      const concepts = conceptsOf(clause);
      if (READ_ONLY.test(clause)) {
        concepts.actions = new Set(['change', 'delete']);
        concepts.words.clear();
      }
      let mood = moodOf(clause, sentence, concepts);
      // In "do not edit, move or delete", the ban runs on.
      const previous = statements.at(-1);
      const isBare = previous && previous.concepts.words.size + previous.concepts.names.size === 0;
      if (previous?.mood === 'forbid' && mood === 'order' && (isBare || /\bn?or\b|或/.test(clause))) mood = 'forbid';
      statements.push({ mood, clause, sentence, concepts });
    }
    return statements;
  });
}

/** A quick test, which spares most messages the full reading. */
export function mayRestrict(text: string): boolean {
  const spoken = spokenPart(text);
  return (
    /\b(?:no|just|instead|switch|change)\b|改|换/i.test(spoken) ||
    [FORBIDS, WITHDRAWS, CONFINES, READ_ONLY].some((pattern) => pattern.test(spoken))
  );
}
