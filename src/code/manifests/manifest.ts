import { fieldsOf } from '../../core/json.js';
import { nameOf } from '../names/path-parts.js';

export type Ecosystem = 'npm' | 'pypi' | 'maven' | 'go' | 'composer' | 'rubygems' | 'cargo' | 'nuget';

export interface Dependency {
  /** As its registry spells it; `group:artifact` for Maven. */
  name: string;
  version?: string;
  /** `development` also covers tests and builds. `indirect` is needed only by another dependency. */
  use: 'runtime' | 'development' | 'indirect';
}

export interface Manifest {
  path: string;
  type: ManifestType;
  ecosystem: Ecosystem;
  dependencies: Dependency[];
}

const TYPES = {
  'package.json': ['npm', /^package\.json$/],
  'requirements.txt': ['pypi', /^(.*[-_.])?requirements.*\.(txt|in)$/],
  'pyproject.toml': ['pypi', /^pyproject\.toml$/],
  pipfile: ['pypi', /^pipfile$/],
  'pom.xml': ['maven', /^pom\.xml$/],
  'build.gradle': ['maven', /^build\.gradle(\.kts)?$/],
  'libs.versions.toml': ['maven', /\.versions\.toml$/],
  'go.mod': ['go', /^go\.mod$/],
  'composer.json': ['composer', /^composer\.json$/],
  gemfile: ['rubygems', /^(gemfile|gems\.rb)$/],
  'cargo.toml': ['cargo', /^cargo\.toml$/],
  csproj: ['nuget', /\.csproj$/],
} as const satisfies Record<string, readonly [Ecosystem, RegExp]>;

export type ManifestType = keyof typeof TYPES;
export const MANIFEST_TYPES = Object.keys(TYPES) as ManifestType[];
const MAY_BE_MANIFEST = /(\.(json|txt|in|toml|gradle|kts|mod|csproj)|pom\.xml|file|gems\.rb)$/i;

export function manifestTypeOf(path: string): ManifestType | undefined {
  if (!MAY_BE_MANIFEST.test(path)) return undefined;
  if (/(^|\/)requirements\/[^/]+\.(txt|in)$/i.test(path)) return 'requirements.txt';
  const name = nameOf(path).toLowerCase();
  return MANIFEST_TYPES.find((type) => TYPES[type][1].test(name));
}

export function ecosystemOf(type: ManifestType): Ecosystem {
  return TYPES[type][0];
}

export function listOf(value: unknown): unknown[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

/** Reads the common form `name = "version"` or `name = { version = "…" }`. */
export function dependencyTable(table: unknown, use: Dependency['use']): Dependency[] {
  return Object.entries(fieldsOf(table)).map(([name, value]) => {
    const { version = value, package: realName } = fieldsOf(value);
    return dependency(typeof realName === 'string' ? realName : name, version, use);
  });
}

export function dependency(name: string, version: unknown, use: Dependency['use']): Dependency {
  return { name, ...(typeof version === 'string' && version !== '' && { version }), use };
}

/** Thrown by a reader. The message completes "… cannot be parsed:", and never quotes the file, which may hold a secret. */
export class BrokenManifest extends Error {}
