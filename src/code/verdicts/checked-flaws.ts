// Putting the flaws that are not flows together: from each file's text, from the analysis, and from the routes.
import { groupBy } from '../../core/lists.js';
import type { RouteAccess } from '../access/result.js';
import { secretAdvice } from '../checks/file/config-advice.js';
import { MAX_FINDINGS_OF_HABIT, MAX_REPEATS_QUOTED } from '../checks/limits.js';
import { flawOfNotice } from '../checks/notice-flaws.js';
import { routesOf } from '../checks/routes/route.js';
import { routeFlaws } from '../checks/routes/route-flaws.js';
import type { Conduct } from '../flow/recorder.js';
import type { LoadedFile } from '../index/program.js';
import type { TakenFile } from '../intake/intake.js';
import { isAsset, isProductFile } from '../names/paths.js';
import type { EntryPoint } from '../project-map.js';
import type { Flaw } from '../results.js';
import type { Categories } from '../rules/rule-set.js';
import { deployedUse } from '../secrets/deployed-use.js';
import { TOPIC } from '../topics/topics.js';

export interface Checked {
  files: ReadonlyMap<string, TakenFile>;
  code: ReadonlyMap<string, LoadedFile>;
  access: readonly RouteAccess[];
  conducts: ReadonlyMap<string, Conduct>;
  categories: Categories;
}

/** How many findings of a rule one file gets. One change mends all the places of those that get one. */
const FINDINGS_IN_FILE: Record<string, number> = {
  'cleartext-password': 1,
  'weak-password-hash': 1,
  'open-cors': 1,
  'csrf-protection-off': 1,
  'debug-mode': 1,
  'error-details-exposed': MAX_FINDINGS_OF_HABIT,
  'missing-owner-check': MAX_FINDINGS_OF_HABIT,
  'secret-in-log': MAX_FINDINGS_OF_HABIT,
  'tls-verification-off': MAX_FINDINGS_OF_HABIT,
};

/** `found` is what the analysis found, flows included. */
export function withChecks(found: readonly Flaw[], { files, code, access, conducts, categories }: Checked): Flaw[] {
  const product = [...files].filter(([path]) => isProductFile(path));
  const topics = product
    .filter(([path]) => !isAsset(path))
    .reduce((all, [, { summary }]) => all | (summary.facts?.topics ?? 0), 0);
  const routes = routesOf(access, conducts).filter(({ handler }) => isProductFile(handler.file));
  const sources = product.filter(([path]) => code.has(path)).map(([, { source }]) => source);
  const fixFor = (category: string, path: string, symbol = ''): string | undefined => {
    const file = code.get(path);
    const advice = category === 'hard_coded_secret' && secretAdvice(path);
    if (advice) return `${categories.get(category).fix} ${advice}`;
    // A page's script has neither the environment nor the libraries of its language's servers.
    if (!file || file.facts.template || isAsset(path)) return undefined;
    return file.rules.fixFor(category, { symbol, file: path, imports: file.facts.imports });
  };
  const noticed = product.flatMap(([path, { summary }]) =>
    summary.notices.map((notice) => {
      // Without credentials, another site reads only what anyone could.
      const isPublic = notice.category === 'open_cors' && !((summary.facts?.topics ?? 0) & TOPIC.sendsCredentials);
      const use = notice.development && deployedUse(path, notice.development, sources);
      const flaw = use
        ? flawOfNotice(path, { ...notice, severity: undefined, confidence: use.confidence }, categories, [use.hop])
        : flawOfNotice(path, isPublic ? { ...notice, confidence: 'low' } : notice, categories);
      return { ...flaw, fix: fixFor(notice.category, path, notice.note) ?? flaw.fix };
    }),
  );
  const builtIn = new Set(categories.rulesOutsideInventory());
  const [weaknesses, flows] = [
    found.filter(({ rule }) => builtIn.has(rule)),
    found.filter(({ rule }) => !builtIn.has(rule)),
  ];
  // A project that hashes passwords somewhere may well do so in a hook that the analysis does not run.
  const holds = ({ rule, file, confidence }: Flaw): boolean =>
    isProductFile(file) &&
    !(isAsset(file) && confidence === 'low') &&
    !(rule === 'cleartext-password' && confidence !== 'high' && topics & TOPIC.strongHashing);
  // So may a comparison: the stored value may be an object that hashes, or the typed one a hash that was sent back.
  const rated = (flaw: Flaw): Flaw =>
    flaw.rule === 'cleartext-password' && topics & TOPIC.strongHashing ? { ...flaw, confidence: 'low' } : flaw;
  const all = [...weaknesses.filter(holds).map(rated), ...noticed, ...routeFlaws(routes, topics, categories, fixFor)];
  return [...flows, ...folded(distinct(all))];
}

/** Drops a flaw that another check found on the same line, or on the way to a later one. */
function distinct(flaws: readonly Flaw[]): Flaw[] {
  const taken = new Set<string>();
  for (const { rule, path } of flaws)
    if (rule === 'weak-randomness')
      for (const { file, line } of path.slice(0, -1)) taken.add(`${file}:${line} ${rule}`);
  const places = groupBy(flaws, ({ file, line, rule }) => `${file}:${line} ${rule}`);
  return [...places].flatMap(([place, group]) => {
    const ways = group.flatMap((flaw) => flaw.ways ?? []);
    return taken.has(place)
      ? []
      : [{ ...group[0], entryPoints: entryPointsOf(group), ...(ways.length > 0 && { ways }) }];
  });
}

function entryPointsOf(flaws: readonly Flaw[]): EntryPoint[] {
  return [...new Set(flaws.flatMap(({ entryPoints = [] }) => entryPoints))];
}

function findingsAllowed({ rule, severity }: Flaw): number | undefined {
  // Hashing a password and checking it are two places, and one choice.
  if (rule === 'weak-hash' && severity === 'high') return 1;
  return FINDINGS_IN_FILE[rule];
}

function folded(flaws: readonly Flaw[]): Flaw[] {
  const groups = groupBy(flaws, (flaw) => `${flaw.file} ${flaw.rule} ${flaw.severity} ${findingsAllowed(flaw)}`);
  return [...groups.values()].flatMap((group) => {
    const limit = findingsAllowed(group[0]) ?? group.length;
    const sorted = group.toSorted((left, right) => left.line - right.line);
    const last = sorted[limit - 1];
    if (!last || sorted.length === limit) return sorted;
    const repeats = sorted
      .slice(limit, limit + MAX_REPEATS_QUOTED)
      .map(({ file, line }) => ({ file, line, note: 'the same again' }));
    const more = sorted.length - limit;
    const message = `${last.message} The file does the same in ${more} more ${more === 1 ? 'place' : 'places'}.`;
    // A place that is folded into another finding must still count as new when a change adds it.
    const ways = sorted
      .slice(limit)
      .flatMap(({ file, line, ways: own = [{}] }) =>
        own.map((way) => ({ repeat: { file, line }, ...way, told: undefined })),
      );
    const whole = { entryPoints: entryPointsOf(sorted.slice(limit - 1)), ways: [...(last.ways ?? [{}]), ...ways] };
    return [...sorted.slice(0, limit - 1), { ...last, ...whole, message, path: [...repeats, ...last.path] }];
  });
}
