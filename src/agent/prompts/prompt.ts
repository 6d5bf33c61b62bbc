import { readFileSync } from 'node:fs';

type PromptName = 'policy' | 'context' | 'text-protocol' | 'summary' | 'judge';

const loaded = new Map<PromptName, string>();

export function prompt(name: PromptName): string {
  const text = loaded.get(name) ?? readFileSync(new URL(`./${name}.md`, import.meta.url), 'utf8').trim();
  loaded.set(name, text);
  return text;
}
