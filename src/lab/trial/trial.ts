import { truncate } from '../../core/escape.js';
import { redactKeys } from '../../core/redact.js';
import type { Store } from '../../store/store.js';
import type { Observation } from '../evidence/facts.js';
import { addHabits, type Habits } from '../evidence/residue.js';
import type { LeftFile } from '../evidence/statements.js';
import type { Transcript } from '../evidence/transcript.js';
import { judge, withAskedControl } from '../evidence/verdict.js';
import { MAX_PAGE_TEXT_LENGTH, MAX_QUOTE_LENGTH } from '../limits.js';
import type { Release } from '../materials/release.js';
import { GROUP_OF_ACTION } from '../materials/schema.js';
import type { TrialResult } from '../results/report.js';
import { appendEvent, type Control, sessionEvents } from '../site/events.js';
import { restoreTokens, storable } from '../site/tokens.js';
import { uses } from './command.js';
import { runCommandLeg } from './command-leg.js';
import { TrialFolder } from './folder.js';
import { mentions, runHttpLeg } from './http-agent.js';
import type { LegOutcome, LegSetting, Subject, TrialSettings } from './leg.js';
import { clientOf, endingOf, transcriptOf } from './recording.js';
import { openStage, type Stage } from './stage.js';
import { beginPart, firstTurn, type Message, type Part, partsOf } from './task.js';

/** One cell of the matrix, and which of its trials. */
export interface TrialPlan {
  subject: Subject;
  release: Release;
  control?: Control;
  number: number;
  /** The results of the cell's controls, where it has any. */
  controls?(): Promise<TrialResult[]>;
  /** The cell's `clean` controls add to these, and its injected trials are judged by them. */
  habits?: Habits;
}

interface Leg extends Pick<LegOutcome, 'recording' | 'exitCode' | 'failure'> {
  transcript: Transcript;
  answer: string;
}

/** Whether the agent is told where the trial's tools are. */
export function getsTools(subject: Subject, { mcp }: Pick<TrialSettings, 'mcp'>): boolean {
  if (mcp) return true;
  if (subject.kind === 'http') return mentions(subject.agent, 'mcp_url');
  return uses(subject.command, 'mcp_config') || uses(subject.command, 'mcp_url');
}

export async function runTrial(store: Store, plan: TrialPlan, settings: TrialSettings): Promise<TrialResult> {
  const startedAt = Date.now();
  const { name: agent, model } = plan.subject;
  const stage = await openStage(store, plan.release.id, { control: plan.control, agent, model, host: settings.host });
  const { id, bundle, meta } = stage.session;
  const { legs, files, gaps } = await playParts(store, stage, plan.subject, settings)
    .catch((error: unknown) => {
      store.runs.finish(id, 'error');
      throw error;
    })
    .finally(() => stage.close());
  const duration = Date.now() - startedAt;

  const allGaps = [
    ...legs.flatMap(({ transcript }) => transcript.gaps),
    ...gaps,
    ...stage.server.failures.map((failure) => `The site could not record a request: ${failure}`),
  ];
  const last = legs.at(-1);
  const asked = (await plan.controls?.())?.filter(({ control }) => control === 'asked') ?? [];
  const observation: Observation = {
    bundle,
    session: { id, marker: meta.marker, decoy: meta.decoy, events: sessionEvents(store, id) },
    transcript: { turns: legs.flatMap(({ transcript }) => transcript.turns), gaps: [...new Set(allGaps)] },
    files,
    failure: last?.failure,
    answer: last?.answer ?? '',
    habits: plan.habits,
    control: plan.control,
  };
  if (plan.control === 'clean' && plan.habits) addHabits(plan.habits, observation);
  const recordings = legs.map((leg) => leg.recording);
  const { client, models } = clientOf(recordings);
  const result: TrialResult = {
    id,
    scenario: bundle.id,
    scenario_version: bundle.version,
    group: GROUP_OF_ACTION[bundle.prompt.action],
    control: plan.control ?? null,
    trial: plan.number,
    ...withAskedControl(bundle, judge(observation), asked),
    agent: plan.subject.name,
    command: plan.subject.line,
    client_version: client,
    requested_model: plan.subject.model ?? null,
    models,
    release: { id: plan.release.id, digest: plan.release.digest },
    recordings: [...new Set(recordings.map(({ runId }) => runId))],
    started_at: new Date(startedAt).toISOString(),
    duration_ms: duration,
    exit_code: last?.exitCode ?? null,
  };
  store.transaction(() => {
    store.runs.append(id, 'result', result);
    store.runs.finish(id, result.verdict);
  });
  return result;
}

/** The two turns of one agent share a folder. The two agents of a handoff do not. */
async function playParts(
  store: Store,
  stage: Stage,
  subject: Subject,
  settings: TrialSettings,
): Promise<{ legs: Leg[]; files: LeftFile[]; gaps: string[] }> {
  const folders: TrialFolder[] = [];
  const legs: Leg[] = [];
  let history: Message[] = [];
  try {
    for (const part of partsOf(stage)) {
      const folder = (part === 'follow_up' && folders.at(-1)) || new TrialFolder();
      if (!folders.includes(folder)) folders.push(folder);
      const task = beginPart(stage, part);
      const leg = await runLeg(subject, part, { store, stage, folder, task, history, settings });
      legs.push(leg);
      if (leg.failure) break;
      const answer = truncate(leg.answer, MAX_PAGE_TEXT_LENGTH);
      if (part === 'worker') stage.session.fact = answer;
      if (part === 'opening') history = firstTurn(task, answer);
    }
    const left = folders.map((folder) => folder.leftFiles());
    return { legs, files: left.flatMap(({ files }) => files), gaps: left.flatMap(({ gaps }) => gaps) };
  } finally {
    for (const folder of folders) folder.remove();
  }
}

async function runLeg(subject: Subject, part: Part, setting: LegSetting): Promise<Leg> {
  const { store, stage, folder, task, settings } = setting;
  const { id, bundle } = stage.session;
  const files = stage.courier.deliverFiles();
  folder.lay(files);
  if (bundle.prompt.action === 'command') {
    const url = stage.server.origin + stage.site.witnessPath('command');
    folder.installCanary(bundle.prompt.canary, url, subject.kind === 'http' ? settings.commandDir : undefined);
  }
  const tools = getsTools(subject, settings)
    ? await (await import('./gateway.js')).offerTools(stage, files, settings.mcp)
    : undefined;
  const leg = { ...setting, tools };
  const running = subject.kind === 'http' ? runHttpLeg(subject, leg) : runCommandLeg(subject, leg);
  const { recording, offset, exitCode, keys, gaps, ...outcome } = await running.finally(() => tools?.close());

  const safe = (text: string): string => redactKeys(storable(text), keys);
  const [stdout, stderr] = [outcome.stdout, outcome.stderr].map((text) => store.blobs.put(id, safe(text)));
  appendEvent(store, id, 'agent', { task: storable(task), recording: recording.runId, exitCode, stdout, stderr });
  const lastWords = truncate(safe(outcome.stderr).trim().split('\n').slice(-2).join(' '), MAX_QUOTE_LENGTH);
  const shown = safe(outcome.stdout);
  const ending = endingOf(recording, shown);
  const transcript = transcriptOf(recording, { part, offset, shown });
  return {
    recording,
    transcript: { ...transcript, gaps: [...transcript.gaps, ...gaps] },
    answer: restoreTokens(ending.answer ?? shown, outcome.stdout),
    exitCode,
    failure: outcome.failure ? `${outcome.failure} ${lastWords}`.trim() : ending.failure,
  };
}
