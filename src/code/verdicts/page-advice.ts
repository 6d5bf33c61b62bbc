// Places in a page that HTML escaping does not make safe. To advise escaping there would mend nothing.

/** By what the defence lets through. The first that fits is taken. */
const ADVICE: [RegExp, string][] = [
  [
    /javascript: address/,
    'Escaping does not make an address safe. Accept it only if it starts with `https://` or `http://`, or put fixed text before it, as in `href="/go/…"`.',
  ],
  [/attribute with no quotes/, 'Put the attribute\'s value in double quotes, as in `title="…"`, and escape it.'],
  [
    /inside a tag/,
    'Keep the names of tags and attributes constant, and write the value escaped between quotes, as in `title="…"`.',
  ],
  [
    /in a script|in code|string of code|template string|decodes and then runs|brings its own quotes/,
    'Keep the value out of the script. Write it escaped into `data-value="…"`, and read `element.dataset.value`.',
  ],
  [/page of a frame/, 'Serve the page from an address of its own, or give the frame `sandbox=""`.'],
];

export function pageAdvice(gap: string): string | undefined {
  return ADVICE.find(([place]) => place.test(gap))?.[1];
}
