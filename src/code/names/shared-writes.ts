// How a write of input that outlasts its request is listed among a file's calls with no model.

export type StateKind = 'shared state' | 'a record';

const SHARED_WRITE = /^a write of (?<input>.*?) to (?<kind>shared state|a record)(?: \(|$)/;

/** `input` is its access path, and loses any position, which moves. The analysis's own cells, which start with NUL, are not named. */
export function sharedWriteName(input: string, kind: StateKind, place: string): string {
  const named = /^[^\0]+$/.test(place) ? ` (${place})` : '';
  return `a write of ${input.replace(/ at \d+/, '')} to ${kind}${named}`;
}

export function isRecordWrite(name: string): boolean {
  return SHARED_WRITE.exec(name)?.groups?.kind === 'a record';
}

/** Whether the name is that of a write of this input, of a part of it, or of something that holds it. */
export function isSharedWriteOf(name: string, input: string): boolean {
  const written = SHARED_WRITE.exec(name)?.groups?.input;
  return written !== undefined && (`${written}.`.startsWith(`${input}.`) || input.startsWith(`${written}.`));
}
