// Where Grape's APIs and Sinatra's applications are mounted: in each other, in `config.ru`, or among Rails's routes.
import type { Framework, SourceFile, Wiring } from '../../../wiring/framework.js';
import { MAX_ROUTE_CHAIN } from '../../limits.js';

const MOUNT = /^\s*(?:mount|run|use)[ (]+(?:::)?([A-Z][\w:]*)(?:\.new)?(?:\s*(?:=>|,\s*at:)\s*['"]([^'"]*))?/;
const GROUP = /^\s*(?:map|namespace|resources?|group|scope)[ (]+[:'"]([\w/:.-]+)['")]*\s*(?:do\b|\{(.*))/;
const SETTING = /^\s*(prefix|version)[ (]+[:'"]([\w/.-]+)(.*)/;

interface Application {
  prefix?: string;
  version?: string;
  /** The applications above it, with the path of the mount itself and those of the namespaces around that. */
  mounts: { parent: Application; at: string; namespaces: string[] }[];
}

interface Placing {
  at: string[];
  prefix?: string;
  version?: string;
  namespaces: string[];
}

export const mounts: Framework = {
  revise(entries, wiring) {
    const isMountable = ({ framework }: { framework: string }): boolean =>
      framework === 'grape' || framework === 'sinatra';
    if (!entries.some(isMountable)) return entries;
    const applications = readApplications(wiring);
    return entries.flatMap((entry) => {
      const facts = wiring.files.get(entry.file)?.facts;
      const name = facts?.classes[facts.functions[entry.function]?.owner ?? -1]?.name.split(/\.|::/).at(-1);
      const own = isMountable(entry) && (applications.get(`${entry.file} ${name}`) ?? applications.get(name ?? ''));
      if (!own) return [entry];
      return placingsOf(own, []).map(({ at, prefix = '', version = '', namespaces }) => ({
        ...entry,
        path: [...at, prefix, version, ...namespaces, ...entry.path],
      }));
    });
  },
};

function placingsOf(own: Application, below: Application[]): Placing[] {
  const mounted =
    below.length < MAX_ROUTE_CHAIN ? own.mounts.filter(({ parent }) => parent !== own && !below.includes(parent)) : [];
  // Only the first few mounts multiply, so that applications which mount each other end.
  const above = mounted.slice(0, below.length < 3 ? MAX_ROUTE_CHAIN : 1).flatMap(({ parent, at, namespaces }) =>
    placingsOf(parent, [...below, own]).map((outer) => ({
      ...outer,
      at: [...outer.at, at],
      namespaces: [...outer.namespaces, ...namespaces],
    })),
  );
  return (above.length > 0 ? above : [{ at: [], namespaces: [] } as Placing]).map((outer) => ({
    ...outer,
    prefix: own.prefix ?? outer.prefix,
    version: own.version ?? outer.version,
  }));
}

/** By file and class. Nesting is read from the indentation. */
function readApplications(wiring: Wiring): Map<string, Application> {
  const applications = new Map<string, Application>();
  const named = (key: string): Application => {
    if (!applications.has(key)) applications.set(key, { mounts: [] });
    return applications.get(key) as Application;
  };
  const files = [...wiring.files.values()];
  const mayMount = ({ path, facts }: SourceFile): boolean =>
    /(\.ru|routes\.rb)$/.test(path) ||
    facts.classes.some(({ bases }) => bases.some((base) => /^(API|Instance|Base|Application)$/.test(base)));
  /** `V1::Users` is likely in a file whose path ends so. */
  const keyOf = (written: string): string => {
    const name = written.split('::').at(-1);
    const homes = files.filter(({ facts }) => facts.classes.some((made) => made.name.split(/\.|::/).at(-1) === name));
    const ending = `${written.replaceAll('::', '/').toLowerCase()}.rb`;
    return `${(homes.find(({ path }) => path.replaceAll('_', '').endsWith(ending)) ?? homes.find(mayMount))?.path} ${name}`;
  };
  for (const { path } of files.filter(mayMount)) {
    let parent = named(path);
    let groups: { indent: number; path: string }[] = [];
    for (const line of (wiring.project.read(path) ?? '').split('\n').filter((each) => each.trim())) {
      const indent = line.search(/\S/);
      groups = groups.filter((group) => group.indent < indent);
      const name = /^\s*class\s+(?:\w+::)*(\w+)/.exec(line)?.[1];
      if (name) parent = named(`${path} ${name}`);
      const [, key, value, options = ''] = SETTING.exec(line) ?? [];
      if (key && !/header|param/.test(options)) parent[key as 'prefix' | 'version'] = value;
      const [, group, inline] = GROUP.exec(line) ?? [];
      if (group) groups.push({ indent, path: group });
      const [, child, at = ''] = MOUNT.exec(inline ?? line) ?? [];
      const paths = groups.map((each) => each.path);
      const isOutside = parent === applications.get(path);
      if (child)
        named(keyOf(child)).mounts.push(
          isOutside
            ? { parent, at: [...paths, at].filter(Boolean).join('/'), namespaces: [] }
            : { parent, at, namespaces: paths },
        );
    }
  }
  return applications;
}
