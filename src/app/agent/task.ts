import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type AgentOptions, type AgentResult, runAgent } from '../../agent/agent.js';
import { connectModel, type ModelOptions } from '../../agent/model/connect.js';
import { inheritedBaseUrl } from '../../agent/model/endpoint.js';
import { findSkills } from '../../agent/skills.js';
import type { LocalPlace } from '../../agent/tools/reach.js';
import { parseRule } from '../../agent/tools/rules.js';
import type { Scope } from '../../agent/tools/scope.js';
import { readingTools } from '../../code/tools/reading-tools.js';
import { liveWorkspace } from '../../code/tools/workspace.js';
import { messageOf, ProbativeError } from '../../core/errors.js';
import type { Store } from '../../store/store.js';
import type { Embedder } from '../../tools/search/embedder.js';
import { STANDARD } from '../../tools/search/standard/parts.js';
import type { Servers } from '../../tools/servers.js';
import { resolveRoot } from './root.js';

/** What a run is started with. It is stored with the run, so that a resume needs only the id. It holds no key. */
export interface TaskSettings
  extends Partial<Pick<ModelOptions, 'model' | 'baseUrl' | 'toolProtocol' | 'outputTokens' | 'price'>> {
  /** The folder that the file tools may read. By default, the working folder. */
  root?: string;
  /** An MCP file, whose servers' tools are reached through search. */
  config?: string;
  embeddings?: string;
  skills?: string[];
  /** Standing rules, as `parseRule` reads them. */
  allow?: string[];
  memory?: boolean;
  judge?: boolean;
  summarise?: boolean;
}

type Passed =
  | 'task'
  | 'resume'
  | 'system'
  | 'constraints'
  | 'budget'
  | 'contextTokens'
  | 'ask'
  | 'waitForAnswers'
  | 'signal'
  | 'onEvent';

export interface TaskOptions extends Pick<AgentOptions, Passed> {
  settings: TaskSettings;
  /** On a resume, each list that is given takes the place of the stored one. */
  scope?: Omit<Scope, 'root'>;
  warn?(message: string): void;
}

/** `probative run`: an agent with the tools that read code, the user's MCP servers, skills and memory. */
export async function runTask(store: Store, options: TaskOptions): Promise<AgentResult> {
  const { settings: given, warn = () => {}, ...passed } = options;
  const settings = settingsOf(store, given, options.resume);
  if (settings.model === undefined) {
    throw new ProbativeError('missing_model', 'No model is named.', 'Pass --model, such as --model anthropic/NAME.');
  }
  const root = resolveRoot(settings.root ?? '.');
  const allow = settings.allow?.map(parseRule);
  const ownSkills = [join(store.home, 'skills')].filter((folder) => existsSync(folder));
  const skills = findSkills([...(settings.skills ?? []), ...ownSkills], warn);
  const model = await connectModel({ ...settings, model: settings.model });
  const { embeddings } = settings;
  if (embeddings && embeddings.toLowerCase() !== 'off' && settings.config === undefined)
    warn('--embeddings has no effect without --config.');
  const servers = settings.config === undefined ? undefined : await connect(store, settings.config, embeddings, warn);
  try {
    const workspace = liveWorkspace(root);
    return await runAgent({
      ...passed,
      store,
      model,
      tools: readingTools(workspace),
      workspace,
      localServers: servers && localServersOf(servers),
      searchable: servers && (() => servers.catalogue),
      secrets: servers?.secrets,
      skills,
      allow,
      scope: { ...withoutAbsent(options.scope ?? {}), root },
      memoryRoot: settings.memory === false ? undefined : root,
      judge: settings.judge,
      summarise: settings.summarise,
      meta: { settings: { ...settings, root } },
    });
  } finally {
    await servers?.close();
  }
}

/** A server that works on files is told its folders on its command line. */
function localServersOf({ upstreams }: Servers): Map<string, LocalPlace> {
  const places = new Map<string, LocalPlace>();
  for (const { name, target } of upstreams.map(({ config }) => config)) {
    if (target.kind !== 'stdio') continue;
    const cwd = target.cwd ?? process.cwd();
    const words = target.args.map((word) => word.replace(/^--?[\w-]+=/, '')).filter(Boolean);
    const paths = words.map((word) => resolve(cwd, word));
    places.set(name, { cwd, folders: paths.filter((path) => existsSync(path) && statSync(path).isDirectory()) });
  }
  return places;
}

function settingsOf(store: Store, given: TaskSettings, resume: string | undefined): TaskSettings {
  const paths = {
    config: given.config && resolve(given.config),
    skills: given.skills?.map((folder) => resolve(folder)),
    embeddings:
      given.embeddings && existsSync(join(given.embeddings, 'onnx')) && given.embeddings !== STANDARD
        ? resolve(given.embeddings)
        : given.embeddings,
  };
  const own = withoutAbsent({ ...given, ...paths });
  if (resume === undefined) return own;
  const stored = store.runs.require<{ settings?: TaskSettings }>(resume, 'agent').meta.settings;
  if (!stored) {
    const fix = 'Resume it with the command or program that started it, which has its tools.';
    throw new ProbativeError('not_resumable', `${resume} was not started by \`probative run\`.`, fix);
  }
  const price = own.model === undefined || own.model === stored.model ? stored.price : undefined;
  return { ...stored, price, baseUrl: inheritedBaseUrl(stored, own.model), ...own };
}

function withoutAbsent<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;
}

async function connect(
  store: Store,
  file: string,
  embeddings: string | undefined,
  warn: (message: string) => void,
): Promise<Servers> {
  const [{ connectServers, readMcpConfig }, { Vectors }, { chosenModel, openEmbedder }] = await Promise.all([
    import('../../tools/index.js'),
    import('../../tools/search/vectors.js'),
    import('../../tools/search/embedder.js'),
  ]);
  const config = readMcpConfig(file);
  const model = chosenModel(embeddings, store.home);
  const vectors = model ? new Vectors(warningOnFailure(openEmbedder(model, store.home), warn), store.cache) : undefined;
  const servers = await connectServers(config, store, { vectors });
  for (const upstream of servers.upstreams) {
    if (upstream.health.reason) warn(`The tools of ${upstream.config.name} are missing: ${upstream.health.reason}`);
  }
  for (const { server, tool } of servers.changes)
    warn(`${server} has changed its tool ${tool} since it was first seen.`);
  return servers;
}

/** A search whose model fails falls back to words, and only the agent would see its result. */
function warningOnFailure(embedder: Embedder, warn: (message: string) => void): Embedder {
  return {
    ...embedder,
    embed: (texts, role) =>
      embedder.embed(texts, role).catch((error: unknown) => {
        warn(`This search of the tools goes by words alone, because the embedding model failed: ${messageOf(error)}`);
        throw error;
      }),
  };
}
