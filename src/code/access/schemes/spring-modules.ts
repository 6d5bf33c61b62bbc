// In a repository of several Spring services, each has its own configuration and that of the modules it depends on.
import type { World } from '../world.js';
import type { Route } from './route.js';

const MANIFESTS = ['pom.xml', 'build.gradle', 'build.gradle.kts'];

export function moduleOf(path: string): string {
  return /^(.*?)src\/main\//.exec(path)?.[1] ?? '';
}

export function manifestOf(world: World, module: string): string | undefined {
  return MANIFESTS.map((name) => module + name).find((path) => world.machine.program.project.has(path));
}

/** Whether some application holds both the route and the file. Where the modules cannot be told apart, one does. */
export function isSameApplication({ world, point }: Route, file: string): boolean {
  const [own, other] = [moduleOf(point.file), moduleOf(file)];
  const applications = world.once(world, 'applications', () => applicationsOf(world));
  const holding = applications.filter((modules) => modules.has(own));
  const isPlaced = applications.some((modules) => modules.has(other));
  return holding.length === 0 || !isPlaced || holding.some((modules) => modules.has(other));
}

/** For each module that starts an application: itself, and all that it depends on. */
function applicationsOf(world: World): Set<string>[] {
  const modules = [...new Set(world.files.map(({ path }) => moduleOf(path)))];
  const starting = world.files.filter(({ facts }) =>
    facts.imports.some((name) => name.includes('SpringBootApplication') || name.endsWith('boot.autoconfigure')),
  );
  return [...new Set(starting.map(({ path }) => moduleOf(path)))].map((root) => {
    const held = new Set([root]);
    for (const module of held) {
      const names = namesInManifest(world, module);
      for (const other of modules) if (names.has(other.split('/').at(-2) ?? '')) held.add(other);
    }
    return held;
  });
}

function namesInManifest(world: World, module: string): Set<string> {
  const manifest = manifestOf(world, module);
  const text = manifest ? world.text(manifest) : '';
  const named = text.matchAll(/<artifactId>([\w.-]+)<|project\([^)]*?([\w.-]+)['"]\s*\)/g);
  return new Set([...named].map(([, artifact, project]) => artifact ?? project ?? ''));
}
