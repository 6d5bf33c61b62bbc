import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { parseYaml } from '../core/document.js';
import { messageOf, ProbativeError } from '../core/errors.js';
import { readText } from '../core/files.js';
import { MAX_SKILL_BYTES, MAX_SKILLS } from './limits.js';

/** A folder with a SKILL.md. Only the name and description are held; the body is read when a model asks for it. */
export interface Skill {
  name: string;
  description: string;
  file: string;
}

const MAX_DEPTH = 3;
const FRONT_MATTER = /^(\s*---[ \t]*\n[\s\S]*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const frontMatter = z.looseObject({
  name: z.coerce.string().max(128).optional(),
  description: z.string().trim().min(1).max(4096),
});

/** Each folder is a skill, or holds some. A skill that cannot be read is left out with a warning; the first of a name wins. */
export function findSkills(folders: readonly string[], warn: (message: string) => void = () => {}): Skill[] {
  const skills = new Map<string, Skill>();
  for (const folder of folders) {
    if (!isFolder(folder)) {
      throw new ProbativeError('path_not_found', `${folder} is not a folder.`, 'Name a folder that holds skills.');
    }
    for (const file of skillFilesUnder(resolve(folder), MAX_DEPTH)) {
      if (skills.size === MAX_SKILLS) {
        throw new ProbativeError('too_large', `There are more than ${MAX_SKILLS} skills.`, 'Name fewer folders.');
      }
      try {
        const skill = readSkill(file);
        if (skills.has(skill.name)) warn(`${file} is left out: another skill is named ${skill.name}.`);
        else skills.set(skill.name, skill);
      } catch (error) {
        warn(`A skill is left out. ${messageOf(error)}`);
      }
    }
  }
  return [...skills.values()];
}

export function readSkillBody({ file }: Skill): string {
  return readText(file, MAX_SKILL_BYTES, 'skill').replace(FRONT_MATTER, '').trim();
}

function readSkill(file: string): Skill {
  const head = FRONT_MATTER.exec(readText(file, MAX_SKILL_BYTES, 'skill'))?.[1];
  if (head === undefined) throw new Error(`${file} does not start with a name and description between two --- lines.`);
  // People write "Name:", and leave a colon in a description unquoted, which other agents accept.
  const lenient = head
    .replaceAll('\u00a0', ' ')
    .replace(/^(?:name|description)(?=\s*:)/gim, (key) => key.toLowerCase())
    .replace(
      /^description:[ \t]+([^\s"'|>].*: .*)$(?!\n[ \t]+\S)/m,
      (_line, text: string) => `description: ${JSON.stringify(text)}`,
    );
  const { name, description } = parseYaml(lenient, file, frontMatter);
  return { name: name?.trim() || basename(dirname(file)), description: description.replace(/\s+/g, ' '), file };
}

function* skillFilesUnder(folder: string, depth: number): Generator<string> {
  const names = readdirSync(folder).sort();
  const own = names.find((name) => name.toLowerCase() === 'skill.md');
  if (own) yield join(folder, own);
  if (own || depth === 0) return;
  for (const name of names.filter((entry) => entry !== 'node_modules' && entry !== '.git')) {
    if (isFolder(join(folder, name))) yield* skillFilesUnder(join(folder, name), depth - 1);
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
