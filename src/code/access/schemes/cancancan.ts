// CanCanCan: what `Ability` grants to a caller, and what a controller's macros ask it.
import type { ProjectClass } from '../../flow/values/values.js';
import type { Call } from '../visit/calls.js';
import { construct } from '../visit/constructors.js';
import { earnedTest, privilegeTest } from '../visit/identity.js';
import { constant, flatten, isCallers, lastPart, namesIn, type Term, textIn } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import { classIn } from './route.js';

const ALIASES: Record<string, string[]> = { index: ['read'], show: ['read'], new: ['create'], edit: ['update'] };

const GIVES_RECORD = /^(?:find|first|last|create|take)/;

export function camelCase(name: string): string {
  return name.replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase());
}

export function resourceOf(owner: ProjectClass | undefined): string {
  return (owner?.name ?? '')
    .replace(/Controller$/, '')
    .replace(/ies$/, 'y')
    .replace(/(?<=ss|x|ch|sh)es$|(?<!s)s$/, '');
}

/** The action and the subject that `authorize_resource` asks about. Another controller's resource is a parent, which is only shown. */
export function askedByMacro({ args: [first], named }: Call, owner: ProjectClass | undefined, action: string): Term[] {
  const own = resourceOf(owner);
  const name = camelCase(textIn(first) ?? own);
  const isParent = named?.get('parent')?.truth ?? name !== own;
  const given = named?.get('class');
  const label = (given && (classIn(given)?.name ?? textIn(given))) ?? name;
  return [constant(isParent ? (textIn(named?.get('parent_action')) ?? 'show') : action), { label }];
}

/** A symbol, or the class of a record, as far as its name or its origin shows that. */
function nameOfSubject(visit: Visit, subject: Term): string | undefined {
  const model = GIVES_RECORD.test(lastPart(subject.path)) ? subject.made?.receiver : undefined;
  const known = textIn(subject) ?? (classIn(subject) ?? (model && classIn(model)))?.name;
  if (known || /^[A-Z]/.test(subject.label ?? '')) return known ?? subject.label;
  const guessed = camelCase(subject.label?.replace(/^@|^current_/, '') ?? '');
  // A module of that name has no parent, and is no model.
  return guessed && classIn(visit.world.global(guessed))?.parts[0]?.ir.bases.length ? guessed : undefined;
}

export function byAbility(visit: Visit, user: () => Term, [asked, subject = {}]: Term[]): Term | undefined {
  const ability = classIn(visit.world.global('Ability'));
  const action = textIn(asked);
  if (!ability || !action) return undefined;
  const wanted = nameOfSubject(visit, subject);
  const { intercept, frame } = visit;
  const grants: Term[] = [];
  let mayBeGranted = false;
  visit.intercept = ({ name, args: [actions = {}, subjects = {}, ...rest], named }) => {
    if (name !== 'can') return undefined;
    const coversAction = namesIn([actions]).some((each) =>
      ['manage', action, ...(ALIASES[action] ?? [])].includes(each),
    );
    const covered = flatten([subjects]).map((each) => textIn(each) ?? classIn(each)?.name ?? each.label);
    const conditions = flatten([...rest, ...(named?.values() ?? [])]);
    const isOwn = conditions.some((each) => isCallers(each) || each.callable);
    if (!coversAction || (isOwn && !visit.caller.isMember)) return {};
    const isSure = !visit.tests.some(({ undecided }) => undecided);
    if (covered.includes('all') || (wanted && covered.includes(wanted)))
      grants.push(isOwn ? { why: [visit.test('owner')] } : isSure ? constant(true) : { why: [visit.test('doubt')] });
    else mayBeGranted ||= !wanted || !(textIn(subject) || classIn(visit.world.global(wanted)));
    return {};
  };
  const before = frame.tests;
  construct(visit, ability, { name: 'Ability', args: [user()] });
  frame.tests = before;
  visit.intercept = intercept;
  const granted = grants.find(({ truth }) => truth) ?? grants[0];
  const names = [`${action} ${wanted ?? subject.label ?? ''}`.trim()];
  if (granted || !mayBeGranted) return granted ?? privilegeTest(visit, names);
  const note = 'the class of this record is not known, and strangers have this ability on some';
  return visit.caller.isMember ? earnedTest(visit, names) : { why: [visit.test('doubt', { note })] };
}
