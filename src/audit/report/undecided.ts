// The sinks that a person still has to decide: in which order, and what to look at.
import { isAsset, isProductFile } from '../../code/names/paths.js';
import { CAUSES, type Cause, type SinkVerdict } from '../../code/results.js';
import { groupBy } from '../../core/lists.js';
import { comparePlaces } from '../finding.js';

const CAUSE_TITLES: Record<Cause, string> = {
  engine_fault: 'The engine failed',
  not_parsed: 'Some code could not be read',
  weak_defence: 'A defence may not suffice',
  lost_input: 'Input may have got there',
  stored: 'Stored data gets there',
  bound: 'The analysis was cut short',
  no_caller: 'Not every caller is known',
  unknown_value: 'The value is not known',
};

/** The gravest first. Each completes "check that …". */
const SAFE_IF: Record<string, string> = {
  command: 'no user can add a word, an option or shell syntax to the command',
  code: 'no user can write any of the code',
  deserialize: 'no user can write the bytes',
  template: "no user can write the template's own text",
  sql: "no user's text enters the query, except as a bound parameter",
  nosql: 'no user can send an object where a plain value is meant',
  path: 'no user can put .. or an absolute path into it',
  request: 'no user can choose the host',
  xml: 'the parser refuses external entities, or no user writes the document',
  ldap: "a user's text is escaped for the filter",
  xpath: "no user's text enters the expression",
  html: "a user's text is escaped for this place in the page",
  redirect: 'no user can choose the host',
  regex: 'no user can write the pattern',
};
const BY_GRAVITY = Object.keys(SAFE_IF);

const FIRST_STEP: Record<Cause, string> = {
  engine_fault: 'Read its function',
  not_parsed: 'Read the code that was not parsed',
  weak_defence: 'Try the defence with hostile text',
  lost_input: 'See what becomes of the input there',
  stored: 'Find who writes that data',
  bound: 'Follow the call that was cut short',
  no_caller: 'Find what its callers pass',
  unknown_value: 'Find where that value is set',
};

/** Why it is undecided, and what a reviewer should check. */
export function undecidedText({ cause = 'unknown_value', category, reason, opinion }: SinkVerdict): string {
  if (opinion) {
    const places = opinion.evidence.map(({ file, line }) => `${file}:${line}`);
    return `${reason}. A model takes it to be safe: ${opinion.reason} (${places.join(', ')})`;
  }
  const goal = Object.hasOwn(SAFE_IF, category) ? SAFE_IF[category] : 'no user controls the value';
  return `${reason}. ${FIRST_STEP[cause]}, and check that ${goal}.`;
}

export interface UndecidedGroup {
  title: string;
  sinks: SinkVerdict[];
}

/** By cause, the most telling first. Tests and samples are only counted. */
export function undecidedGroups(sinks: readonly SinkVerdict[]): { groups: UndecidedGroup[]; inTests: number } {
  const undecided = sinks.filter(({ verdict }) => verdict === 'undecided');
  const deployed = undecided.filter(({ file }) => isProductFile(file));
  const rankOf = ({ category, file }: SinkVerdict): number =>
    (isAsset(file) ? BY_GRAVITY.length : 0) + Math.max(0, BY_GRAVITY.indexOf(category));
  const byCause = groupBy(deployed, ({ cause = 'unknown_value', opinion }) => (opinion ? 'opinion' : cause));
  const groups = [...CAUSES, 'opinion' as const].flatMap((cause) => {
    const ranked = byCause
      .get(cause)
      ?.sort((left, right) => rankOf(left) - rankOf(right) || comparePlaces(left, right));
    return ranked
      ? [
          {
            title: cause === 'opinion' ? 'A model takes them to be safe' : `${CAUSE_TITLES[cause]} (${cause})`,
            sinks: ranked,
          },
        ]
      : [];
  });
  return { groups, inTests: undecided.length - deployed.length };
}
