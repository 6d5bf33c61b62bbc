// JSON that is only passing through must leave as it came. `JSON.parse` would turn the id 1234567890123456789 into
// …800, 1e400 into Infinity, and 1.0, which is no integer to Python, into 1. It would also move a key such as "2" to the front.
// `JSON.rawJSON` cannot serve: Node 20 has it only behind a flag, where it garbles text that is not Latin-1.
// The console's page reads JSON with this too, so it imports nothing of Node's.

type Entry = [key: string, item: unknown];
type Replacer = (this: Record<string, unknown>, key: string, item: unknown) => unknown;

const MARK = `number-${crypto.randomUUID()}:`;
/** Its quotes are escaped where a library has put JSON text inside a JSON string. */
const MARKED = new RegExp(String.raw`\\{0,7}"${MARK}([-+.\deE]+)\\{0,7}"`, 'g');
const KEY_MARK = `key-${crypto.randomUUID()}:`;
const INDEX_KEY = /"(?:\d|\\u003\d){1,10}"\s*:/y;
/** The proxies that `inOrder` made. */
const reordered = new WeakSet<object>();
let timesWrittenPlainly = 0;

/** A number that JavaScript would write differently, such as `1234567890123456789`, `1.0` or `-0`. */
export class ExactNumber {
  constructor(readonly text: string) {}

  /** The nearest JavaScript number. */
  valueOf(): number {
    return Number(this.text);
  }

  toString(): string {
    return this.text;
  }

  /** Plain `JSON.stringify` cannot write it. Where digits could be lost, it gets them as a string. */
  toJSON(): number | string {
    timesWrittenPlainly++;
    return /^-?[\d.]{1,15}$/.test(this.text) ? this.valueOf() : this.text;
  }
}

/**
 * `JSON.parse`, with an `ExactNumber` for each number that would not be written back as it came. Even `1.0` is one,
 * so pass what you mean to check or compute with through `plainNumbers`. Keys keep their order.
 */
export function parseExactJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  const marked = sealJson(text);
  return marked === text ? value : unseal(JSON.parse(marked));
}

/** `JSON.stringify`, with each `ExactNumber` written as it came. The replacer sees it as that object. */
export function stringifyExactJson(value: unknown, replacer?: Replacer, indent?: number): string {
  if (!replacer) {
    // A replacer makes `JSON.stringify` several times slower, and few values need one.
    const before = timesWrittenPlainly;
    const text = JSON.stringify(value, undefined, indent);
    if (timesWrittenPlainly === before) return text;
  }
  const marking: Replacer = function (key, item) {
    const given = this[key] instanceof ExactNumber ? this[key] : item;
    const written = replacer ? replacer.call(this, key, given) : given;
    return written instanceof ExactNumber ? MARK + written.text : written;
  };
  const text: string | undefined = JSON.stringify(value, marking, indent);
  return text && unsealJson(text);
}

/** A copy of JSON data, with whatever the replacer changes. */
export function copyJson<Value>(value: Value, replacer?: Replacer): Value {
  return parseExactJson(stringifyExactJson(value, replacer)) as Value;
}

/** The value as `JSON.parse` would have given it. Parts that hold no `ExactNumber` are shared, not copied. */
export function plainNumbers<Value>(value: Value): Value {
  return rebuild(value, (number) => number.valueOf(), Object.fromEntries) as Value;
}

// A library that calls `JSON` itself is handed each such number or key as a marked string, which nobody outside can forge.
// Outwards: `seal` on the value, then `unsealJson` on the text that the library wrote.
// Inwards: `sealJson` on the text, then `unseal` on the value that the library read.

/** Parts with nothing to seal are shared, not copied. The value's depth must have been checked. */
export function seal<Value>(value: Value): Value {
  return rebuild(value, (number) => MARK + number.text, withSealedKeys) as Value;
}

/** Seals the keys of one object, and nothing below it. */
export function sealKeys(holder: object): object {
  return hasFrailKeys(holder) ? withSealedKeys(Object.entries(holder)) : holder;
}

export function unsealJson(text: string): string {
  return (text.includes(MARK) ? text.replace(MARKED, '$1') : text).replaceAll(KEY_MARK, '');
}

export function sealJson(text: string): string {
  const token = /"|-?\d[-+.\deE]*/g;
  let marked = '';
  let copied = 0;
  for (let found = token.exec(text); found; found = token.exec(text)) {
    const [written] = found;
    if (written === '"') {
      INDEX_KEY.lastIndex = found.index;
      if (INDEX_KEY.test(text)) {
        marked += text.slice(copied, token.lastIndex) + KEY_MARK;
        copied = token.lastIndex;
      }
      token.lastIndex = endOfString(text, token.lastIndex);
    } else if (String(Number(written)) !== written) {
      marked += `${text.slice(copied, found.index)}"${MARK}${written}"`;
      copied = token.lastIndex;
    }
  }
  return copied === 0 ? text : marked + text.slice(copied);
}

/** Changes `value` in place, so use only what is returned. It does not recurse: nobody has checked the depth yet. */
export function unseal<Value>(value: Value): Value {
  const root = { value };
  const holders: Record<string, unknown>[] = [root];
  for (let holder = holders.pop(); holder; holder = holders.pop()) {
    for (const [key, item] of Object.entries(holder)) {
      if (typeof item === 'string' && item.startsWith(MARK)) holder[key] = new ExactNumber(item.slice(MARK.length));
      if (typeof item !== 'object' || item === null) continue;
      if (!Array.isArray(item) && Object.keys(item).some((name) => name.startsWith(KEY_MARK)))
        holder[key] = inOrder(Object.entries(item).map(([name, each]) => [name.replace(KEY_MARK, ''), each]));
      holders.push(holder[key] as Record<string, unknown>);
    }
  }
  return root.value;
}

function endOfString(text: string, from: number): number {
  for (let quote = text.indexOf('"', from); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

/** An object lists keys such as "2" first, whenever they were added. Only a proxy can list them otherwise. */
function inOrder(entries: Entry[]): object {
  const plain = Object.fromEntries(entries);
  const order = [...new Set(entries.map(([key]) => key))];
  if (Object.keys(plain).every((key, index) => key === order[index])) return plain;
  const proxy = new Proxy(plain, {
    ownKeys: () => [...new Set([...order.filter((key) => Object.hasOwn(plain, key)), ...Reflect.ownKeys(plain)])],
  });
  reordered.add(proxy);
  return proxy;
}

/** A copy would lose their order, and a library's schemas drop `__proto__`. */
function hasFrailKeys(holder: object): boolean {
  return reordered.has(holder) || Object.hasOwn(holder, '__proto__');
}

function withSealedKeys(entries: Entry[]): object {
  const keepsOrder = !reordered.has(inOrder(entries));
  const isFrail = (key: string): boolean => key === '__proto__' || (!keepsOrder && /^\d+$/.test(key));
  return Object.fromEntries(entries.map(([key, item]) => [isFrail(key) ? KEY_MARK + key : key, item]));
}

function rebuild(
  value: unknown,
  change: (number: ExactNumber) => unknown,
  join: (entries: Entry[]) => object,
): unknown {
  if (value instanceof ExactNumber) return change(value);
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  const entries = Object.entries(value);
  const items = entries.map(([, item]) => rebuild(item, change, join));
  if (!hasFrailKeys(value) && entries.every(([, item], index) => Object.is(item, items[index]))) return value;
  return Array.isArray(value) ? items : join(entries.map(([key], index) => [key, items[index]]));
}
