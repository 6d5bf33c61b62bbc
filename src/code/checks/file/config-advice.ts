// What to write instead in a file that is not code, where no language's examples apply.

const OPPOSITES = [
  ['true', 'false'],
  ['1', '0'],
  ['on', 'off'],
  ['yes', 'no'],
] as const;

const SAFE_VALUES = new Map<string, string>([
  ...OPPOSITES.flatMap(([on, off]) => [[on, off] as const, [off, on] as const]),
  ['always', 'never'],
  ['*', 'health'],
  ['none', 'RS256'],
  ['cert_none', 'CERT_REQUIRED'],
  ['verify_none', 'VERIFY_PEER'],
]);

/** By the file's name. The first that fits is taken. */
const SECRET_ADVICE: [RegExp, string][] = [
  // biome-ignore-start lint/suspicious/noTemplateCurlyInString: these files' own syntax
  [/compose[^/]*\.ya?ml$|\.(?:ba|z)?sh$/i, 'Write `${SECRET_KEY:?}` as the value, which fails if it is not set.'],
  [/(?:^|\/)(?:application|bootstrap)[^/]*\.(?:properties|ya?ml)$/i, 'In Spring, write `${SECRET_KEY}` as the value.'],
  // biome-ignore-end lint/suspicious/noTemplateCurlyInString: these files' own syntax
  [
    /(?:^|\/)config\/(?:database|secrets|storage)\.yml$/,
    "In Rails, write `<%= ENV.fetch('SECRET_KEY') %>` as the value.",
  ],
  [/(?:^|\/)appsettings[^/]*\.json$/i, 'Remove the entry, and set a variable named like `Section__Key` in its place.'],
  [/(?:^|\/)Dockerfile[^/]*$/i, 'Pass it with `docker run --env`, or to a build with `RUN --mount=type=secret`.'],
  [/(?:^|\/)\.env[^/]*$/, 'Take this file out of the repository, and name it in `.gitignore`.'],
];

export function settingAdvice(key: string, value: string, category: string): string {
  if (category === 'open_cors' && (value === '*' || /origins?$/i.test(key)) && !/all[_-]?origins$/i.test(key))
    return `Set \`${key}\` to your own origins, such as \`https://app.example.com\`.`;
  const safe = SAFE_VALUES.get(value.toLowerCase());
  if (!safe) return `Remove \`${key}\`.`;
  // curl checks the host's name only at 2.
  const written = /verifyhost$/i.test(key) ? '2' : safe;
  const isCapitalised = /^[A-Z][a-z]/.test(value);
  return `Set \`${key}\` to \`${isCapitalised ? written.charAt(0).toUpperCase() + written.slice(1) : written}\`.`;
}

export function secretAdvice(path: string): string | undefined {
  return SECRET_ADVICE.find(([name]) => name.test(path))?.[1];
}
