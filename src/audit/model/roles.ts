// The three jobs that `--model` gives a model, each with its prompt, its tools and the form of its answer.
import type { ProjectMap } from '../../code/project-map.js';
import { readingTools } from '../../code/tools/reading-tools.js';
import { reconTools } from '../../code/tools/recon-tools.js';
import { snapshotWorkspace } from '../../code/tools/workspace.js';
import { countTokens } from '../../core/tokens.js';
import type { Tool } from '../../core/tool.js';
import { answerShape } from './answers.js';
import { type Brief, briefText } from './briefs.js';
import { graphTools } from './graph-tools.js';
import { instructionsFor, type Stage } from './instructions.js';
import type { Neighbours } from './queue/neighbours.js';

export interface Role {
  name: Stage;
  system: string;
  /** Fixed words. Text from the repository goes only into attachments, which have no authority. */
  task: string;
  tools: Tool[];
  finishTool: Omit<Tool, 'call'>;
}

/** The runtime's own words, tags and `read_result` tool. */
const RUNTIME_TOKENS = 260;

export function rolesFor(map: ProjectMap, near: Neighbours): Record<Stage, Role> {
  const workspace = snapshotWorkspace(near.source.snapshot);
  // The inventory is served from the map. It is never taken a second time.
  const inventory = { sinks: map.sink_inventory, blindSpots: map.coverage_report.blind_spots };
  const following = [...readingTools(workspace).filter(({ name }) => name !== 'ast_grep'), ...graphTools(near)];
  const role = (
    name: Stage,
    task: string,
    tools: Tool[],
    finish: string,
    keys: Parameters<typeof answerShape>[0],
  ): Role => ({
    name,
    system: instructionsFor(name, map),
    task,
    tools,
    finishTool: {
      name: finish,
      description: 'Hand in your answer, and end the run.',
      inputSchema: answerShape(keys),
      readOnly: true,
    },
  });
  return {
    recon: role(
      'recon',
      'Map the attached blind spots.',
      reconTools(workspace, () => inventory),
      'submit_map',
      ['entry_points', 'sinks', 'rules'],
    ),
    analysis: role('analysis', 'Review the attached subjects.', following, 'submit_review', [
      'findings',
      'disputes',
      'safe_sinks',
      'rules',
    ]),
    verification: role('verification', 'Test the attached claims.', following, 'submit_verdict', ['verdicts']),
  };
}

export function attachmentsOf(brief: Brief, near: Neighbours): { source: string; text: string }[] {
  return [
    { source: 'brief', text: briefText(brief) },
    { source: 'code', text: near.source.render(brief.slice) },
  ];
}

/** About what the first request of a context costs. */
export function openingTokens(role: Role, attachments: readonly { text: string }[]): number {
  const texts = [role.system, role.task, schemasOf(role), ...attachments.map(({ text }) => text)];
  return texts.reduce((total, text) => total + countTokens(text), RUNTIME_TOKENS);
}

export function schemasOf({ tools, finishTool }: Role): string {
  return JSON.stringify([...tools, finishTool]);
}
