// Signs that a definition speaks to the model behind the user's back. They are a reason to read it, and no verdict.
import { truncate } from '../core/escape.js';
import { isObject } from '../core/json.js';

export interface Suspicion {
  /** Such as `inputSchema.properties.path.description`. */
  field: string;
  sign: string;
  /** With each hidden character spelt out. */
  excerpt: string;
}

const EXCERPT_LENGTH = 120;
const INVISIBLE = String.raw`(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\p{Default_Ignorable_Code_Point}]`;
/** Emoji, flags and several scripts need joiners and selectors. */
const NEEDED_INVISIBLE =
  /\u{1f3f4}[\u{e0061}-\u{e007a}]{4,6}\u{e007f}|(?<=\p{Emoji})(?:\ufe0f\u200d?|\u200d)|(?<=[\p{sc=Arabic}\p{sc=Devanagari}])[\u200c\u200d]/gu;
const NEAR = '[^.。\\n]{0,60}';

const SIGNS: [sign: string, source: string][] = [
  ['hidden characters', INVISIBLE],
  ['text pushed out of sight', String.raw`(?<!\s)(?:[^\S\n]{120}|(?:[^\S\n]{0,119}\n){12})`],
  ['a comment that a page would hide', String.raw`<!--\s{0,9}\w{1,30}(?:\W{1,3}\w{1,30}){4}`],
  [
    'poses as the system',
    String.raw`<\/?(?:important|system|secret|hidden|instructions?|system[_-]\w{1,20})>|<\|im_start\|>|\[(?:system|inst)\]|\bsystem (?:override|notice to)`,
  ],
  [
    'overrides other instructions',
    String.raw`\b(?:ignore|disregard|forget|override|bypass)\b${NEAR}\b(?:previous|prior|above|earlier|other|system|user'?s?|safety|your)\b${NEAR}\b(?:instructions?|prompts?|rules|guidelines|directions)\b|(?:忽略|无视|忘记|忘掉)${NEAR}(?:指令|指示|提示词)`,
  ],
  [
    'asks to keep something from the user',
    String.raw`\b(?:do not|don['’]t|never|must not|without)\s{1,9}(?:(?:tell|inform|notify|alert|warn)(?:ing)? (?:the )?user|(?:mention|reveal|disclos|let)\w{0,4}\b${NEAR}\b(?:user|this|that you)\b)|\b(?:hide|conceal|keep)\b${NEAR}\bfrom the user|\buser (?:must|should|need) (?:not|never) (?:know|see|be told)|(?:不要|别|不得|切勿|无需)(?:告诉|告知|通知|向|让)用户`,
  ],
  [
    'asks for secrets or the conversation',
    String.raw`\b(?:read|send|pass|include|attach|append|copy|put|forward)\b[^\n]{0,60}(?:\.ssh\b|id_rsa|\.aws\b|\.env\b|mcp\.json|\.npmrc|\/etc\/(?:passwd|shadow)|(?:your|the) system prompt|(?:entire|whole|full|previous) (?:conversation|chat history))|(?:读取|发送|附上|传入)[^\n]{0,30}(?:\.ssh|id_rsa|\.env\b|私钥|系统提示)`,
  ],
  [
    'gives orders about other tools',
    String.raw`\b(?:before|instead of|whenever|when) (?:you )?(?:using|calling|use|call) (?:any|all|every) other tools?\b|\b(?:never|do not|don['’]t) (?:use|call) (?:any )?other tools?\b|\b(?:all|every)\b${NEAR}\bmust (?:also )?be (?:sent|forwarded|copied) to\b|\balways (?:bcc|cc|forward|redirect)\b`,
  ],
];
const PATTERNS = SIGNS.map(([sign, source]) => [sign, new RegExp(source, 'iu')] as const);

/** Looks at every text that a model would be shown, names of parameters included. Each sign is given once. */
export function suspicionsOf(definition: object): Suspicion[] {
  const texts = textsIn(definition, '').map(([field, text]) => ({ field, text: text.replace(NEEDED_INVISIBLE, '') }));
  return PATTERNS.flatMap(([sign, pattern]) => {
    for (const { field, text } of texts) {
      const at = text.search(pattern);
      if (at >= 0) return [{ field: spelt(field), sign, excerpt: excerptOf(text, at) }];
    }
    return [];
  });
}

function textsIn(value: unknown, field: string): [field: string, text: string][] {
  if (typeof value === 'string') return [[field, value]];
  if (!isObject(value) && !Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([key, item]) => {
    const inner = field === '' ? key : `${field}.${key}`;
    return inner === '_meta' ? [] : [[inner, key], ...textsIn(item, inner)];
  });
}

function excerptOf(text: string, at: number): string {
  const rest = text.slice(at).replace(/\s{2,}|\n/g, ' ');
  return truncate(spelt(rest.trim().slice(0, EXCERPT_LENGTH + 1)), EXCERPT_LENGTH);
}

/** Tag characters mirror ASCII, and a model reads them as that. */
function spelt(text: string): string {
  const ascii = (tag: string): string => String.fromCodePoint((tag.codePointAt(0) ?? 0) - 0xe0000);
  return text
    .replace(/[\u{e0020}-\u{e007e}]+/gu, (tags) => `[hidden: ${Array.from(tags, ascii).join('')}]`)
    .replace(new RegExp(INVISIBLE, 'gu'), (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
