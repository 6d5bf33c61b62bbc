import fc from 'fast-check';

type Files = Record<string, string>;

const edit = fc.record({ at: fc.nat(), removed: fc.nat(12), added: fc.constantFrom('', ...'(){}[]<>.,;:"\'@=$?') });

/** One of the projects, with a few pieces of each file cut out or replaced by punctuation. */
export function damaged(projects: Files[]): fc.Arbitrary<Files> {
  return fc
    .tuple(fc.constantFrom(...projects), fc.array(edit, { minLength: 1, maxLength: 4 }))
    .map(([files, edits]) => {
      const damage = (source: string): string =>
        edits.reduce((text, { at, removed, added }) => {
          const start = at % (text.length + 1);
          return text.slice(0, start) + added + text.slice(start + removed);
        }, source);
      return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, damage(text)]));
    });
}
