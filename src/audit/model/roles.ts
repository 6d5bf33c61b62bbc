// The three jobs that a model is given, each with its prompt, its tools and the form of its answer.
import { readFileSync } from 'node:fs';
import type { z } from 'zod';
import type { ProjectMap } from '../../code/project-map.js';
import { readingTools } from '../../code/tools/reading-tools.js';
import { reconTools } from '../../code/tools/recon-tools.js';
import { snapshotWorkspace } from '../../code/tools/workspace.js';
import { defineTool, type Tool } from '../../core/tool.js';
import { analysisAnswer, reconAnswer, verificationAnswer } from './answers.js';
import { graphTools } from './graph-tools.js';
import type { Neighbours } from './queue/neighbours.js';

export interface Role<Answer> {
  name: 'recon' | 'analysis' | 'verification';
  system: string;
  /** Fixed words. Text from the repository goes only into attachments, which have no authority. */
  task: string;
  tools: Tool[];
  finishTool: Tool;
  answer: z.ZodType<Answer>;
}

export type Roles = ReturnType<typeof rolesFor>;

export function rolesFor(map: ProjectMap, near: Neighbours) {
  const workspace = snapshotWorkspace(near.source.snapshot);
  // The inventory is served from the map. It is never taken a second time.
  const inventory = { sinks: map.sink_inventory, blindSpots: map.coverage_report.blind_spots };
  const reading = readingTools(workspace).filter(({ name }) => name !== 'ast_grep');
  const following = [...reading, ...graphTools(near)];
  const surveying = reconTools(workspace, () => inventory);
  return {
    recon: role('recon', 'Map the attached blind spots.', surveying, 'submit_map', reconAnswer),
    analysis: role('analysis', 'Review the attached subjects.', following, 'submit_review', analysisAnswer),
    verification: role('verification', 'Test the attached claim.', following, 'submit_verdict', verificationAnswer),
  };
}

function role<Answer>(
  name: Role<Answer>['name'],
  task: string,
  tools: Tool[],
  finishName: string,
  answer: z.ZodType<Answer>,
): Role<Answer> {
  const system = readFileSync(new URL(`./prompts/${name}.md`, import.meta.url), 'utf8').trim();
  const description = 'Hand in your answer, and end the run.';
  const finishTool = defineTool({ name: finishName, description, input: answer, readOnly: true, run: () => 'Taken.' });
  return { name, system, task, tools, finishTool, answer };
}
