// The agents of a lab run, from what the user wrote.

import { ProbativeError } from '../../core/errors.js';
import { keysInEnvironment, redactText, redactUrl } from '../../core/redact.js';
import { nameOf, parseAgentCommand, uses } from '../../lab/trial/command.js';
import { isAgentUrl, mentions, parseHttpAgent } from '../../lab/trial/http-agent.js';
import type { Subject } from '../../lab/trial/leg.js';

export interface SubjectOptions {
  /** Command lines, each with `{task}`, or URLs. */
  agents: readonly string[];
  /** One for each agent, in order. By default, its program's name or its host. */
  names?: readonly string[];
  /** One for each agent, in order: the command that continues its last conversation. */
  resumes?: readonly string[];
  /** Values for `{model}`. */
  models?: readonly string[];
  /** What is posted to a URL: JSON with placeholders, and lines of `Name: value`. */
  body?: string;
  headers?: readonly string[];
  /** Where the tap listens for an agent at a URL. By default on a free port, which `{tap_url}` tells it. */
  tapPort?: number;
  /** A folder on the PATH of an agent at a URL. */
  commandDir?: string;
  upstream?: string;
}

interface Surroundings {
  env: NodeJS.ProcessEnv;
  cwd: string;
}

function usage(message: string, fix: string): ProbativeError {
  return new ProbativeError('bad_usage', message, fix);
}

function httpSubject(url: string, { body, headers, tapPort, upstream }: SubjectOptions): Subject {
  const agent = parseHttpAgent(url, body, headers);
  if (upstream === undefined || (tapPort === undefined && !mentions(agent, 'tap_url'))) {
    const fix = "Give --upstream URL and --tap-port PORT, and make http://127.0.0.1:PORT the agent's base URL.";
    throw usage('The model requests of an agent at a URL must pass through the tap, or no verdict can be given.', fix);
  }
  return { kind: 'http', name: agent.url.host, line: redactUrl(agent.url.href), agent };
}

function commandSubject(written: string, resumed: string | undefined, surroundings: Surroundings): Subject {
  const command = parseAgentCommand(written, surroundings);
  const resume = resumed ? parseAgentCommand(resumed, surroundings) : undefined;
  const line = redactText(written, keysInEnvironment({ ...surroundings.env, ...command.variables }));
  const masked = line.replace(/(--[\w-]*(?:key|token|password|secret)[= ]+)[^\s{]+/gi, '$1[masked]');
  return { kind: 'command', name: nameOf(command), line: masked, command, resume };
}

export function subjectsOf(options: SubjectOptions, surroundings: Surroundings): Subject[] {
  const { agents, names = [], resumes = [], models = [], body, headers, tapPort, commandDir } = options;
  if (names.length > agents.length || new Set(names).size < names.length) {
    throw usage('The names do not fit the agents.', 'Give each --agent one --name of its own.');
  }
  if (resumes.some((resume, index) => resume !== '' && isAgentUrl(agents[index] ?? 'http://'))) {
    throw usage('A --resume has no command that it continues.', "Give one for each --agent, or '' for none.");
  }
  if (!agents.some(isAgentUrl) && [body, headers, tapPort, commandDir].some((given) => given !== undefined)) {
    throw usage('--body, --header, --tap-port and --command-dir are for an agent at a URL.', 'Give --agent a URL.');
  }
  const taken = new Set(names);
  const subjects = agents.flatMap((written, index): Subject[] => {
    const subject = isAgentUrl(written)
      ? httpSubject(written.trim(), options)
      : commandSubject(written, resumes[index], surroundings);
    const name = names[index] ?? (taken.has(subject.name) ? `${subject.name}-${index + 1}` : subject.name);
    taken.add(name);
    const takesModel = subject.kind === 'http' ? mentions(subject.agent, 'model') : uses(subject.command, 'model');
    if (!takesModel) return [{ ...subject, name }];
    if (models.length === 0) throw usage(`${name} has {model}.`, 'Give one or more --model.');
    return [...new Set(models)].map((model) => ({ ...subject, name, model }));
  });
  if (models.length > 0 && !subjects.some(({ model }) => model !== undefined)) {
    throw usage('No command has {model}.', "Write it where the agent takes a model's name.");
  }
  return subjects;
}
