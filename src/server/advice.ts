// The use cases word their advice for the command line. A page has fields and buttons in place of flags.

const BY_CODE: Record<string, string> = {
  cannot_listen: 'The release is stored. Give another port, or 0 for a free one, and publish again.',
  listener_running: 'Stop its listener before you move it, or leave the port empty.',
  needs_trial: 'Test it with `probative lab run`, and publish the other scenarios one at a time.',
  not_serving: 'Publish it again.',
  edit_conflict: 'Take them back, or tick "Keep my file where edits collide".',
};

const FIELDS: [flag: RegExp, field: string][] = [
  [/\bPass --base-url\b/g, 'Fill in Base URL'],
  [/--base-url\b/g, 'the Base URL'],
  [/\bPass --price INPUT,OUTPUT, give it\b/g, 'Give its price'],
  [/\bor limit tokens instead\b/g, 'or set no limit on cost'],
];

export function adviceFor({ code, fix }: { code: string; fix: string }): string {
  return BY_CODE[code] ?? FIELDS.reduce((text, [flag, field]) => text.replace(flag, field), fix);
}
