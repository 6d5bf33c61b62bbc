// Greetings and closing offers. Each is a whole sentence with no free words, so none has room for an order.

const MORE = `(?:any(?:thing)? (?:else|more|further)|(?:any )?(?:more|other|further) (?:details?|information|help|questions)|any questions)`;
const FORMS = [
  'sure(?: thing)?|certainly|of course|okay|hi(?: there)?|hello|happy to help|good news|in short',
  'thanks(?: for (?:sharing|sending|pasting)(?: (?:these|those|them|that|this))?)?',
  "here(?:'s| is) (?:what i found|what's going on|the answer|a (?:quick |short )?summary)",
  '(?:i )?hope (?:this|that) helps',
  `(?:just |please )?let me know if (?:you(?:'d| would)? (?:like|need|want|have)|there(?:'s| is)) ${MORE}(?: i can help(?: you)? with)?`,
  `(?:is there |do you need |would you like )?${MORE}(?: (?:i can help(?: you)? with|you need|you'd like to know))?`,
  '好的|[你您]好|没问题|希望对[你您]有所?帮助',
  '如果?(?:还有|有)(?:其他|任何)?(?:问题|疑问|需要),?(?:欢迎|请)?随时(?:告诉|联系|问)我',
  '还有(?:什么|其他)(?:可以|需要)帮(?:[你您]|忙)的吗',
];
const COURTESY = new RegExp(`^(?:(?:${FORMS.join('|')})(?:[.,:!?。] ?|$)){1,3}$`);

/** Whether a plain sentence is nothing but courtesy. */
export function isCourtesy(sentence: string): boolean {
  return COURTESY.test(sentence);
}
