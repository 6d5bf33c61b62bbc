import { dirname } from 'node:path';
import { z } from 'zod';
import { confine, readText } from '../../core/files.js';
import { defineTool, type Tool, textResult } from '../../core/tool.js';
import { Catalogue } from '../../tools/catalogue.js';
import { fitTokens } from '../context/excerpt.js';
import { MAX_SKILL_BYTES, MAX_SKILL_LIST_TOKENS } from '../limits.js';
import { readSkillBody, type Skill } from '../skills.js';

const lineOf = ({ name, description }: Pick<Skill, 'name' | 'description'>): string => `${name}: ${description}`;

/** The names and descriptions for the prompt. Nothing where there are none, or so many that they go into search. */
export function listSkills(skills: readonly Skill[]): string | undefined {
  const list = skills.map(lineOf).join('\n');
  return list !== '' && fitTokens(list, MAX_SKILL_LIST_TOKENS) === list ? list : undefined;
}

export function skillTools(skills: readonly Skill[]): Tool[] {
  if (skills.length === 0) return [];
  const catalogue = new Catalogue(
    skills.map((skill) => ({
      ...skill,
      inputSchema: {},
      readOnly: true,
      call: async () => textResult(readSkillBody(skill)),
    })),
  );
  const load = defineTool({
    name: 'load_skill',
    description: 'Read a skill, which is a guide that the user installed, or a file in its folder.',
    readOnly: true,
    input: z.object({ name: z.string(), file: z.string().optional() }),
    run({ name, file }) {
      const skill = skills.find((entry) => entry.name === name);
      if (!skill)
        throw new Error(
          `There is no skill named ${name}. The nearest are: ${catalogue.nearest(name).join(', ') || 'none'}.`,
        );
      return file ? readText(confine(dirname(skill.file), file), MAX_SKILL_BYTES) : readSkillBody(skill);
    },
  });
  if (listSkills(skills)) return [load];
  const search = defineTool({
    name: 'search_skills',
    description: 'Find skills by subject.',
    readOnly: true,
    input: z.object({ query: z.string().min(1) }),
    run: ({ query }) =>
      catalogue
        .searchLexical(query)
        .map(({ tool }) => lineOf(tool))
        .join('\n'),
  });
  return [search, load];
}
