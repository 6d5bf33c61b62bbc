import { writeFileAtomic } from '../../core/files.js';
import { keysInEnvironment } from '../../core/redact.js';
import { loadRecording } from '../../tap/record/load.js';
import { startTap } from '../../tap/tap.js';
import { STAND_INS } from '../site/tokens.js';
import { runAgentProcess } from './agent-process.js';
import { fillCommand } from './command.js';
import type { LegOutcome, LegSetting, Subject } from './leg.js';
import { withHistory } from './task.js';

/** One run of the agent's command, in the trial's folder and through a tap of its own. */
export async function runCommandLeg(subject: Subject & { kind: 'command' }, leg: LegSetting): Promise<LegOutcome> {
  const { store, stage, folder, tools, history, settings } = leg;
  const { upstream, client, env: inherited } = settings;
  if (tools) {
    const site = { type: 'http', url: tools.url, headers: { Authorization: `Bearer ${tools.token}` } };
    writeFileAtomic(folder.mcpConfig, JSON.stringify({ mcpServers: { site } }), 0o600);
  }
  const tap = await startTap({
    home: store.home,
    upstream,
    title: `Trial of ${stage.session.bundle.id} by ${subject.name}`,
    meta: { trial: stage.session.id },
    standIns: STAND_INS,
    env: inherited,
  });
  try {
    const resume = history.length > 0 ? subject.resume : undefined;
    const task = resume ? leg.task : withHistory(history, leg.task);
    const values = {
      // An agent that npm installed starts through cmd.exe there, which ends a command at a line break.
      task: process.platform === 'win32' ? task.replace(/\n+/g, ' ') : task,
      model: subject.model ?? '',
      tap_url: tap.url,
      mcp_config: folder.mcpConfig,
      mcp_url: tools?.url ?? '',
      mcp_token: tools?.token ?? '',
      trial_dir: folder.root,
    };
    const { words, variables } = fillCommand(resume ?? subject.command, values);
    const wrap = settings.wrap && fillCommand(settings.wrap, values);
    const env = folder.environment(inherited, { ...wrap?.variables, ...variables });

    const launch = tap.point(words, { env, cwd: folder.cwd, client });
    const args = launch.args.map((arg) => (words.includes(arg) ? arg : folder.bringInside(arg)));
    const command = [...(wrap?.words ?? []), launch.command, ...args];
    const outcome = await runAgentProcess(command, { ...settings, cwd: folder.cwd, env: launch.env });
    const gaps = (await tap.stop()).map(({ detail }) => `The recording has a gap: ${detail}`);
    return { ...outcome, recording: loadRecording(store, tap.runId), gaps, keys: keysInEnvironment(env) };
  } finally {
    await tap.stop('error');
  }
}
