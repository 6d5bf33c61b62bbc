// A request's headers as they are typed: `Name: value`, one on each line.

const HEADER = /^\s*([^:\s]+)\s*:\s*(.*?)\s*$/;
const linesOf = (text = ''): string[] => text.split('\n').filter((line) => line.trim() !== '');

export function headersOf(text?: string): Record<string, string> {
  return Object.fromEntries(linesOf(text).map((line) => HEADER.exec(line)?.slice(1) ?? [line, '']));
}

/** Throws for a line that the request would not carry. */
export function checkHeaders(text?: string): void {
  const seen = new Set<string>();
  for (const line of linesOf(text)) {
    const name = HEADER.exec(line)?.[1]?.toLowerCase();
    if (!name) throw { message: `"${line}" is not a header.`, fix: 'Write Name: value, one on each line.' };
    if (seen.has(name)) throw { message: `The header ${name} is given twice.`, fix: 'Put its values on one line.' };
    seen.add(name);
  }
}
