// A mark's key is its access path from the source, and a guard vouches for a key. One path may mean many values, as
// `items.[]` and `reader.readLine()` do, so each such read adds a serial number that tells it from the others.

/** A serial is this and two more characters. Only whether two are equal matters, so none reaches a result. */
const SERIAL = '\u0001';
const SERIALS = new RegExp(`\\.?${SERIAL}..`, 'g');
const [FIRST_DIGIT, DIGITS] = [0x4e00, 0x4000];
/** In a guard's key, it stands for every item. */
const EVERY = `.${SERIAL}**`;
/** In a mark's key, it stands for items that are no longer told apart. */
const SOME = `${SERIAL}++`;

let count = 0;

function serialOf(number: number): string {
  const high = Math.floor(number / DIGITS) % DIGITS;
  return SERIAL + String.fromCharCode(FIRST_DIGIT + (number % DIGITS), FIRST_DIGIT + high);
}

export function newSerial(): string {
  count = (count + 1) % DIGITS ** 2;
  return serialOf(count);
}

export function hasSerial(key: string): boolean {
  return key.includes(SERIAL);
}

export function plainKey(key: string): string {
  return hasSerial(key) ? key.replace(SERIALS, '') : key;
}

/** The start that all reads of this path share. */
export function headOf(key: string): string {
  const end = key.indexOf(SERIAL);
  return end < 0 ? key : key.slice(0, end - 1);
}

/** One key for two reads of the same path, or nothing if their paths differ. */
export function mergedKey(left: string, right: string): string | undefined {
  if (left.length !== right.length || !hasSerial(left)) return undefined;
  const [first = '', ...pieces] = left.split(SERIAL);
  let merged = first;
  if (!right.startsWith(first)) return undefined;
  for (const piece of pieces) {
    const other = right.slice(merged.length, merged.length + piece.length + 1);
    if (other[0] !== SERIAL || other.slice(3) !== piece.slice(2)) return undefined;
    merged += other.slice(1) === piece ? other : SOME + piece.slice(2);
  }
  return merged;
}

/** The key of a guard that held of every item, from its key for the item with this serial. */
export function forEveryItem(key: string, serial: string): string | undefined {
  return key.includes(`.${serial}`) ? key.replaceAll(`.${serial}`, EVERY) : undefined;
}

/** The steps that lead from a guard's key to a mark's, or nothing if the mark lies elsewhere. */
export function stepsSince(guarded: string, key: string): string | undefined {
  if (!guarded.includes(EVERY)) return key.startsWith(guarded) ? atStep(key.slice(guarded.length)) : undefined;
  let rest = key;
  for (const [index, piece] of guarded.split(EVERY).entries()) {
    if (index > 0 && rest.startsWith(`.${SERIAL}`)) rest = rest.slice(EVERY.length);
    if (!rest.startsWith(piece)) return undefined;
    rest = rest.slice(piece.length);
  }
  return atStep(rest);
}

function atStep(rest: string): string | undefined {
  return rest === '' || rest[0] === '.' ? rest : undefined;
}

/** Steps with no brackets that the engine's own operations on text add. */
const TEXT_STEP = /^\.(?:[~!]|(?:split|replace|match|character|repeated|number|arithmetic|written)\b)/;
const PICKING_CALL = /^\.(?:get\w*|first|last|at|fetch|dig|pop|shift|next|keys|values|items|entries)\(/i;

/** Whether the steps start by taking an item or a field, so that what they start from was no text. */
export function picksPart(steps: string): boolean {
  const plain = plainKey(steps);
  return plain !== '' && !TEXT_STEP.test(plain) && (!/^\.[\w$?!]*\(/.test(plain) || PICKING_CALL.test(plain));
}

/** Library methods that move on, so that a second call gives another value. */
const ADVANCES =
  /^(?:next|previous|read|poll|pop|take|shift|remove|dequeue|recv|receive|scan|f?gets|fetch(?:one|_|$)|strtok|(?:text|bytes)$)/i;

export function advances(name: string): boolean {
  return ADVANCES.test(name);
}
