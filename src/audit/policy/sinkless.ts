// The proofs that a finding with no sink is fixed. A check that has fallen silent is none: the flaw may have been reworded.
import { groupBy } from '../../core/lists.js';
import type { KnownFinding } from '../report/comparison.js';
import type { KnownSetting } from '../report/report.js';
import { placeOf } from '../report/wording.js';
import { environmentJudge } from './environment.js';
import type { LaterSide } from './fate.js';
import { type ChangedFiles, type LinesOf, placesOf, SECRET_RULE, type Side } from './known.js';
import { isStrengthened } from './primitives.js';
import { routeJudge } from './routes.js';

/** Any other setting may be unsafe by default, so that to drop it mends nothing. */
const SAFE_WHEN_UNSET = new Set(['tls-verification-off', 'debug-mode', 'unverified-jwt']);
const VALUE_UNKNOWN =
  'it is now read from the environment, but its earlier value is not at hand, so a copy may be left';

const homeOf = ({ rule, file, function: holder, name }: KnownSetting): string => [rule, file, holder, name].join('\0');
const siteOf = (rule: string, place: { file: string; line: number }): string => `${rule} ${placeOf(place)}`;

function differsInOneWord(left: string, right: string): boolean {
  const [first = [], second = []] = [left, right].map((text): string[] => text.match(/\w+/g) ?? []);
  return first.length === second.length && first.filter((word, at) => word !== second[at]).length === 1;
}

/** Gives what is in doubt about a finding, and nothing if it is shown to be fixed. `added` has the new findings by rule. */
export function sinklessJudge(
  earlier: Side,
  later: LaterSide,
  added: ReadonlyMap<string, readonly KnownFinding[]>,
  linesOf: LinesOf,
): (finding: KnownFinding) => string | undefined {
  const { edits, secretDoubts } = later;
  let changed: ReturnType<ChangedFiles>;
  const changedFiles: ChangedFiles = () => {
    changed ??= later.changedFiles?.();
    return changed;
  };
  const ofSecret = environmentJudge(later.findings, linesOf, changedFiles);
  const isRouteMended = routeJudge(earlier, later.access, linesOf, changedFiles);
  const reported = groupBy(
    (earlier.settings ?? []).filter(({ value }) => value === 'unsafe'),
    (setting) => siteOf(setting.rule, setting),
  );
  const [before, after] = [earlier, later].map(({ settings = [] }) =>
    groupBy(settings, (setting) => `${setting.value} ${homeOf(setting)}`),
  );
  const growth = (value: KnownSetting['value'], setting: KnownSetting): number => {
    const key = `${value} ${homeOf(setting)}`;
    return (after?.get(key)?.length ?? 0) - (before?.get(key)?.length ?? 0);
  };
  /** By rule and by name: a setting that the change added, with no safe value. */
  const arrivals = new Map(
    (earlier.settings ? (later.settings ?? []) : [])
      .filter((each) => each.value !== 'safe' && growth('unsafe', each) + growth('unknown', each) > 0)
      .flatMap((each) => [each.rule, each.name].map((key) => [key, each] as const)),
  );

  const ofDeletion = (file: string, text: string, otherwise: string): string | undefined => {
    if (!edits) return `${otherwise}. Only --diff can show that code was deleted and not moved`;
    if (!edits.onlyLost(file, text)) return otherwise;
    const heir = edits.fileThatGained(text);
    return heir && `it may have moved to ${heir}`;
  };
  const ofSetting = (setting: KnownSetting): string | undefined => {
    const { rule, file, name } = setting;
    const unknown = growth('unknown', setting) > 0 && after?.get(`unknown ${homeOf(setting)}`)?.at(-1);
    if (unknown) return `the value of ${name} at ${placeOf(unknown)} is not known to be safe`;
    const arrival = arrivals.get(name) ?? arrivals.get(rule);
    if (arrival) return `it may have moved to ${placeOf(arrival)}, where ${arrival.name} is not known to be safe`;
    const lost = -growth('unsafe', setting);
    if (lost <= 0) return `${file} still gives ${name} an unsafe value`;
    if (growth('safe', setting) >= lost) return undefined;
    const unset = `${name} is not given a safe value where it was set`;
    return SAFE_WHEN_UNSET.has(rule) ? ofDeletion(file, name, unset) : `${unset}, and its default may be unsafe`;
  };
  /** A report that lists no settings still quotes the line, and that may stand with only its value changed. */
  const isTurned = (rule: string, { file, quote }: Pick<KnownFinding, 'file' | 'quote'>): boolean => {
    const like = (later.settings ?? []).filter((setting) => setting.rule === rule);
    const own = like.find(
      (setting) => setting.file === file && differsInOneWord(quote, linesOf(file)?.[setting.line - 1] ?? ''),
    );
    const isInDoubt = (other: KnownSetting): boolean =>
      other.value === 'unknown' || (other.value === 'unsafe' && other.file === file && other.name === own?.name);
    return own?.value === 'safe' && !like.some(isInDoubt);
  };

  return (finding) => {
    const { rule, origin = 'engine' } = finding;
    if (origin !== 'engine')
      return `${origin} no longer reports it, and gives no verdict on the code that is there now`;
    if (rule === SECRET_RULE && edits) return edits.secretDoubt(finding);
    if (isRouteMended(finding)) return undefined;
    const heir = added.get(rule)?.[0];
    if (heir) return `it may have become the new finding at ${placeOf(heir)}`;
    if (rule === SECRET_RULE)
      return ofSecret(finding) ?? (secretDoubts?.has(finding.id) ? secretDoubts.get(finding.id) : VALUE_UNKNOWN);
    if (isStrengthened(finding, { ...later, changedFiles }, linesOf)) return undefined;
    if (!earlier.settings)
      return placesOf(finding).every((place) => isTurned(rule, place))
        ? undefined
        : 'the earlier report is from a version that kept no proof for a finding with no sink';
    return placesOf(finding)
      .flatMap(
        (place) =>
          reported.get(siteOf(rule, place))?.map(ofSetting) ??
          ofDeletion(
            place.file,
            place.quote,
            'its check no longer reports it, and cannot show that the code is now safe',
          ),
      )
      .find(Boolean);
  };
}
