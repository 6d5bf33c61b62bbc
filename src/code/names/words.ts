const MAX_REMEMBERED = 20_000;

/** A name in one spelling for every language: `apiKey`, `API-KEY` and `$api_key` all give `api_key`. */
export const wordsOf = remembering((name) =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/([A-Z])([A-Z][a-z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_')
    .replace(/^_|_$/g, ''),
);

/** A project uses few names, many times each. */
export function remembering<Result>(compute: (name: string) => Result): (name: string) => Result {
  const known = new Map<string, Result>();
  return (name) => {
    const found = known.get(name);
    if (found !== undefined || known.has(name)) return found as Result;
    if (known.size >= MAX_REMEMBERED) known.clear();
    const result = compute(name);
    known.set(name, result);
    return result;
  };
}
