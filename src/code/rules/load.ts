import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { parseYaml } from '../../core/document.js';
import { ProbativeError } from '../../core/errors.js';
import { readText } from '../../core/files.js';
import { sha256 } from '../../core/hash.js';
import { fieldsOf } from '../../core/json.js';
import { LANGUAGE_NAMES } from '../names/file-kinds.js';
import { MAX_FILE_EXPANSIONS, MAX_PATTERN_EXPANSIONS, MAX_RULES_BYTES } from './limits.js';
import { expandPattern } from './patterns.js';
import type { RuleSource } from './rule-set.js';
import { type RuleFile, ruleFileSchema } from './schema.js';

/** The user's rule files, checked. Each language's own rules are loaded when a file of that language is met. */
export interface Rules {
  user: RuleSource[];
  digest: string;
}

const LANGUAGE_NICKNAMES = new Map([
  ['typescript', 'javascript'],
  ['c#', 'csharp'],
  ['golang', 'go'],
]);
const builtIn = new Map<string, RuleSource[]>();

export function loadRules(userFiles: readonly string[]): Rules {
  let rules: Rules = { user: [], digest: sha256('[]') };
  for (const path of userFiles) {
    rules = withRules(rules, readText(path, MAX_RULES_BYTES, 'rules file'), path);
    const { version: _version, language: _language, ...sections } = (rules.user.at(-1) as RuleSource).file;
    if (Object.values(sections).every((section) => Object.keys(section).length === 0)) {
      throw new ProbativeError('no_rules', `${path} holds no rules.`, 'Add some, or leave the file out.');
    }
  }
  return rules;
}

/** The rules, and after them those of one more file's text. */
export function withRules(rules: Rules, text: string, path: string): Rules {
  const file = parseYaml(text, path, affordable.pipe(checkedAgainst([...sharedRules(), ...rules.user])));
  const user = [...rules.user, { file: { ...file, language: file.language?.map(languageName) }, fromUser: true }];
  return { user, digest: sha256(JSON.stringify(user)) };
}

/** The rules that hold for every language: the categories, above all. */
export function sharedRules(): RuleSource[] {
  return builtInRules(new URL('./', import.meta.url));
}

export function builtInRules(folder: URL): RuleSource[] {
  let sources = builtIn.get(folder.href);
  if (!sources) {
    const names = readdirSync(folder).filter((name) => name.endsWith('.yaml'));
    sources = names.sort().map((name) => {
      const path = fileURLToPath(new URL(name, folder));
      return { file: parseYaml(readFileSync(path, 'utf8'), path, ruleFileSchema), fromUser: false };
    });
    builtIn.set(folder.href, sources);
  }
  return sources;
}

function languageName(written: string): string {
  return LANGUAGE_NICKNAMES.get(written) ?? written;
}

/** Checked before the schema, which keeps every name that it expands. */
const affordable = z.unknown().refine((document) => {
  let added = 0;
  for (const section of Object.values(fieldsOf(document))) {
    for (const rule of [section].flat()) {
      const { symbol, method, annotation } = fieldsOf(rule);
      for (const pattern of [rule, symbol, method, annotation].flat()) {
        const names = typeof pattern === 'string' ? expandPattern(pattern) : [];
        // A pattern that is refused may have cost as much as the largest.
        added += typeof names === 'string' ? MAX_PATTERN_EXPANSIONS : Math.max(0, names.length - 1);
        if (added > MAX_FILE_EXPANSIONS) return false;
      }
    }
  }
  return true;
}, `Its braces add more than ${MAX_FILE_EXPANSIONS} names.`);

/** The schema, with names of languages and categories checked too, so that a typing slip gets its line. */
function checkedAgainst(earlier: RuleSource[]): z.ZodType<RuleFile> {
  return ruleFileSchema.superRefine(
    (file, context) => {
      const requireOneOf = (known: readonly string[], name: string, path: (string | number)[]): void => {
        if (known.includes(name)) return;
        context.addIssue({ code: 'custom', path, message: `"${name}" is unknown. Use one of: ${known.join(', ')}.` });
      };
      for (const name of file.language ?? []) requireOneOf(LANGUAGE_NAMES, languageName(name), ['language']);
      const categories = [...earlier.map((source) => source.file), file].flatMap((rules) =>
        Object.keys(rules.categories),
      );
      const orAll = [...categories, 'all'];
      for (const list of ['sinks', 'checks'] as const) {
        for (const [index, rule] of file[list].entries())
          requireOneOf(categories, rule.category, [list, index, 'category']);
      }
      for (const list of ['sanitizers', 'guards'] as const) {
        for (const [index, rule] of file[list].entries()) {
          for (const key of ['clears', 'hinders'] as const) {
            for (const name of rule[key]) requireOneOf(orAll, name, [list, index, key]);
          }
        }
      }
      for (const [index, rule] of file.sanitizers.entries()) {
        for (const key of ['unrelated', 'judged'] as const) {
          for (const name of rule[key]) requireOneOf(orAll, name, ['sanitizers', index, key]);
        }
      }
      for (const [index, rule] of file.passes.entries()) {
        for (const name of rule.restores) requireOneOf(orAll, name, ['passes', index, 'restores']);
      }
    },
    { when: ({ issues }) => issues.length === 0 },
  );
}
