export interface Attribute {
  value: string;
  /** Where its name starts. */
  offset: number;
}

export interface Tag {
  name: string;
  attributes: Map<string, Attribute>;
  start: number;
  end: number;
  /** `</name>`. */
  closing: boolean;
  /** `<name/>`. */
  empty: boolean;
}

const ATTRIBUTE = /\s*([^\s<>=/"']+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s<>"']*)))?/y;
const TAG_END = /\s*(\/?)>/y;

/** The tags of HTML or XML, in order. It forgives anything, builds no tree and resolves no entity. */
export function scanTags(text: string): Tag[] {
  const tags: Tag[] = [];
  const opening = /<!--|<(\/?)([A-Za-z][\w:.-]*)/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    if (match[0] === '<!--') {
      const end = text.indexOf('-->', match.index);
      if (end < 0) break;
      opening.lastIndex = end;
      continue;
    }
    const attributes = new Map<string, Attribute>();
    let end = opening.lastIndex;
    ATTRIBUTE.lastIndex = end;
    for (let found = ATTRIBUTE.exec(text); found; found = ATTRIBUTE.exec(text)) {
      const [whole, name = '', ...values] = found;
      attributes.set(name, { value: values.find(Boolean) ?? '', offset: end + whole.indexOf(name) });
      end = ATTRIBUTE.lastIndex;
    }
    TAG_END.lastIndex = end;
    const ending = TAG_END.exec(text);
    end += ending?.[0].length ?? 0;
    const closing = match[1] === '/';
    tags.push({ name: match[2] ?? '', attributes, start: match.index, end, closing, empty: ending?.[1] === '/' });
    opening.lastIndex = end;
  }
  return tags;
}
