// A declaration may give its value lines after its name, as a Terraform variable or a CloudFormation parameter does.
import { MAX_LIST_CHARACTERS } from './limits.js';
import { literalAt } from './literals.js';
import { leadOf, matchAt, type Span } from './span.js';

const OPENS_BLOCK = /["']?(?: ?(?::|=>?)? ?[{[]|:)[ \t]{0,40}\r?\n/y;
const LINE = /(?<indent>[ \t]{0,200})(?<content>[^\r\n]{0,4096})\r?\n?/y;
const VALUE_FIELD = /^["']?(?:default(?:_?value)?|value)["']?[ \t]{0,40}(?::|=>?)[ \t]{0,40}/i;
/** In YAML only. After `=`, or before a comma, a word is a variable. */
const PLAIN_VALUE = /(?<=: {1,40})[^\s!&*|>[{(][^\s()]{0,400}(?<![,;])(?=[ \t]{1,40}#|[ \t]{0,40}(?:\r?\n|$))/y;

/** The value in the `default` or `value` field of the block that the name opens. */
export function declaredValue(text: string, name: Span): Span | undefined {
  const opening = matchAt(OPENS_BLOCK, text, name.end)?.[0];
  if (!opening) return undefined;
  const nameDepth = leadOf(text, name.start).search(/\S|$/);
  let fieldDepth: number | undefined;
  let offset = name.end + opening.length;
  while (offset < Math.min(text.length, name.end + MAX_LIST_CHARACTERS)) {
    const line = matchAt(LINE, text, offset);
    const { indent = '', content = '' } = line?.groups ?? {};
    if (content !== '') {
      if (indent.length <= nameDepth) break;
      fieldDepth ??= indent.length;
      const field = indent.length === fieldDepth ? VALUE_FIELD.exec(content)?.[0] : undefined;
      if (field) return valueAt(text, offset + indent.length + field.length, !/[{[]/.test(opening));
    }
    offset += line?.[0].length ?? 1;
  }
  return undefined;
}

function valueAt(text: string, start: number, isYaml: boolean): Span | undefined {
  const word = isYaml ? matchAt(PLAIN_VALUE, text, start)?.[0] : undefined;
  return literalAt(text, start) ?? (word === undefined ? undefined : { start, end: start + word.length });
}
