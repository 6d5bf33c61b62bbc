const SCRIPT_GLOBAL =
  /^(?:self|top|parent|window|document|location|history|navigator|global|globalThis|process|(?:local|session)Storage)$/;

/** A template that is no JavaScript has none of its globals. With `$` in front, a name is looked up in the context alone. */
export function apartFromGlobals(name: string): string {
  return SCRIPT_GLOBAL.test(name) ? `$${name}` : name;
}
