// The rows of parts/agent.mjs about memory and skills.
import { join } from 'node:path';
import * as agent from '../../dist/agent/limits.js';
import { characters, count, load, prose, run, size, thenDone, tokens, withStore } from './agent-trials.mjs';
import { isRefused, probative, writeFiles } from './support.mjs';

/** Fills the memory behind the product's back, since each real addition is a transaction of its own. */
async function withMemories(length, work) {
  const { addUserMemory } = await load('app/agent/memory');
  return withStore((store) => {
    const { id } = addUserMemory(store, { text: 'The service alpha listens on port 80' });
    const first = store.records.get('memory', id);
    store.transaction(() => {
      for (let at = 1; at < length; at++)
        store.records.put('memory', `m-${at}`, {
          ...first,
          id: `m-${at}`,
          text: `The service s${at} listens on port 80`,
        });
    });
    return work(store, addUserMemory);
  });
}

async function skillsIn(scratch, files) {
  const warnings = [];
  const skills = (await load('agent/skills')).findSkills([writeFiles(join(scratch, 'skills'), files)], (text) =>
    warnings.push(text),
  );
  return { skills, warning: warnings.join() };
}

const skill = (head = 'description: Triage') => `---\n${head}\n---\n`;
const manySkills = (length) => Object.fromEntries(Array.from({ length }, (_, at) => [`s${at}/SKILL.md`, skill()]));
const leftOut = (cause, fileOf) => async (length, scratch) => {
  const { skills, warning } = await skillsIn(scratch, fileOf(length));
  return skills.length === 0 && cause.test(warning);
};
const LEFT_OUT = 'The skill is left out, with a warning';

export const knowledgeLimits = [
  {
    name: 'Memories',
    ...count(agent.MAX_MEMORIES),
    past: 'Expired ones are deleted. If there are none, the new one is refused',
    usual: 200,
    isLimited: (length) =>
      withMemories(length - 1, (store, add) =>
        isRefused(/memory holds/, () => add(store, { text: 'The cache is Redis 7' })),
      ),
  },
  {
    name: 'A memory, with its subject',
    ...characters(agent.MAX_CLAIM_CHARACTERS),
    past: 'Refused',
    isLimited: (length) =>
      withMemories(1, (store, add) => isRefused(/A memory has/, () => add(store, { text: 'm'.repeat(length) }))),
  },
  {
    name: 'The file that a memory is about',
    ...size(agent.MAX_MEMORY_FILE_BYTES),
    past: 'Refused',
    usual: 100_000,
    isLimited(length, scratch) {
      const file = join(writeFiles(scratch, { 'notes.txt': prose(length) }), 'notes.txt');
      return withMemories(1, (store, add) => isRefused(/the limit is/, () => add(store, { text: 'It is long', file })));
    },
  },
  {
    name: "A memory's `--ttl`",
    value: `${agent.MAX_MEMORY_YEARS} years`,
    edge: agent.MAX_MEMORY_YEARS,
    past: 'Refused',
    isLimited: async (years) => /up to/.test((await probative(['memory', 'add', 'Text', '--ttl', `${years}y`])).stderr),
  },
  {
    name: 'Memories in a prompt',
    ...tokens(agent.MAX_MEMORY_TOKENS),
    past: 'Those that share most words with the task are kept',
    usual: 200,
    beyond: agent.MAX_MEMORY_TOKENS * 1.2,
    async isLimited(total, scratch) {
      // A line with its source and date takes about 32 tokens.
      const length = Math.floor(total / 32);
      await withMemories(length, () => {});
      return (await run(thenDone(), { memoryRoot: scratch })).last.match(/listens on/g).length < length;
    },
  },
  {
    name: 'Skills',
    ...count(agent.MAX_SKILLS),
    past: 'Refused',
    usual: 100,
    isLimited: (length, scratch) => isRefused(/more than/, () => skillsIn(scratch, manySkills(length))),
  },
  {
    name: "Skills' names and descriptions in a prompt",
    ...tokens(agent.MAX_SKILL_LIST_TOKENS),
    past: 'The model finds them with `search_skills`',
    async isLimited(words, scratch) {
      const { skills } = await skillsIn(scratch, { 'SKILL.md': skill(`description:${prose(words * 5)}`) });
      return (await run(thenDone(), { skills })).requests[0].tools.some(({ name }) => name === 'search_skills');
    },
  },
  {
    name: 'Folders between `--skills` and a skill',
    ...count(agent.MAX_SKILL_DEPTH),
    past: 'It is not found',
    isLimited: leftOut(/has no SKILL/, (depth) => ({ [`${'a/'.repeat(depth)}SKILL.md`]: skill() })),
  },
  {
    name: '`SKILL.md`, or a file beside it',
    ...size(agent.MAX_SKILL_BYTES),
    past: `${LEFT_OUT}. Another file is refused when it is asked for`,
    usual: 10_000,
    isLimited: leftOut(/the limit is/, (length) => ({ 'SKILL.md': skill().padEnd(length, 'word\n') })),
  },
  {
    name: "A skill's front matter",
    ...characters(agent.MAX_FRONT_MATTER_CHARACTERS),
    past: LEFT_OUT,
    usual: 1000,
    isLimited: leftOut(/has more than/, (length) => ({
      'SKILL.md': skill('description: Triage\n#'.padEnd(length - 5, 'a: ')),
    })),
  },
  {
    name: "A skill's name",
    ...characters(agent.MAX_SKILL_NAME_CHARACTERS),
    past: 'The same',
    isLimited: leftOut(/Too big/, (length) => ({
      'SKILL.md': skill(`name: ${'n'.repeat(length)}\ndescription: Triage`),
    })),
  },
  {
    name: "A skill's description",
    ...characters(agent.MAX_SKILL_DESCRIPTION_CHARACTERS),
    past: 'The same',
    isLimited: leftOut(/Too big/, (length) => ({ 'SKILL.md': skill(`description: ${'d'.repeat(length)}`) })),
  },
];
