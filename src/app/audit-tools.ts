import { z } from 'zod';
import { explain } from '../audit/explain.js';
import { type Finding, isAtLeast } from '../audit/finding.js';
import { summarise } from '../audit/recon.js';
import { findingsLine, notCheckedLine, sinksLine } from '../audit/report/wording.js';
import { listTree } from '../code/files/listing.js';
import { isUnder, pathInside } from '../code/files/reading.js';
import { diskTree } from '../code/files/tree.js';
import { SEVERITIES } from '../code/results.js';
import { page, paging } from '../code/tools/paging.js';
import { reconTools } from '../code/tools/recon-tools.js';
import { liveWorkspace, SELECTION } from '../code/tools/workspace.js';
import { ProbativeError } from '../core/errors.js';
import { sha256 } from '../core/hash.js';
import { defineTool, type Tool } from '../core/tool.js';
import type { Store } from '../store/store.js';
import type { AuditResult } from './audit.js';

const ROWS = 50;

/** The code tools, and the map, sinks and findings of `folder`. It is audited on first need, and again after an edit. */
export async function auditTools(store: Store, folder: string, shared?: () => Promise<AuditResult>): Promise<Tool[]> {
  const workspace = liveWorkspace(folder);
  const { root } = workspace;
  const current = shared ?? keepCurrent(store, root);
  const under = (path?: string): ((item: { file: string }) => boolean) => {
    const selected = pathInside(root, path || '.');
    return ({ file }) => isUnder(selected, file);
  };
  const inventory = async () => {
    const map = (await current()).report.project_map;
    return { sinks: map.sink_inventory, blindSpots: map.coverage_report.blind_spots };
  };

  return [
    ...reconTools(workspace, inventory),
    defineTool({
      name: 'project_map',
      description:
        'What this project is: languages, frameworks, databases, routes and other entry points, and audit coverage.',
      readOnly: true,
      input: z.object({ path: SELECTION.path, ...paging(ROWS) }),
      async run({ path, ...range }) {
        const map = (await current()).report.project_map;
        const [entryPoints, position] = page(map.entry_points.filter(under(path)), range);
        const { skipped: _skipped, blind_spots: spots, ...counts } = map.coverage_report;
        return {
          summary: summarise(map),
          tech_stack: map.tech_stack,
          manifests: map.manifests.slice(0, ROWS),
          coverage: { ...counts, blind_spots: spots.length },
          ...position,
          entry_points: entryPoints,
        };
      },
    }),
    defineTool({
      name: 'list_sinks',
      description:
        'The verdict on each dangerous call: reached by untrusted input, cleared, or undecided, with the reason.',
      readOnly: true,
      input: z.object({
        path: SELECTION.path,
        verdict: z.enum(['reached', 'cleared', 'undecided']).optional(),
        category: z.string().optional(),
        ...paging(ROWS),
      }),
      async run({ path, verdict, category, ...range }) {
        const { report } = await current();
        const wanted = report.sinks
          .filter(under(path))
          .filter(
            (sink) => sink.verdict === (verdict ?? sink.verdict) && sink.category === (category ?? sink.category),
          );
        const [sinks, position] = page(wanted, range);
        return { summary: sinksLine(report), ...position, sinks };
      },
    }),
    defineTool({
      name: 'list_findings',
      description: 'Audit the code as it is now, and list its security vulnerabilities, the most severe first.',
      readOnly: true,
      input: z.object({ path: SELECTION.path, min_severity: z.enum(SEVERITIES).default('low'), ...paging(ROWS) }),
      async run({ path, min_severity: least, ...range }) {
        const { report } = await current();
        const wanted = report.findings.filter(under(path)).filter(({ severity }) => isAtLeast(severity, least));
        const [findings, position] = page(wanted, range);
        const summary = [findingsLine(report), sinksLine(report), notCheckedLine(report)].join(' ');
        return { summary, ...position, findings: findings.map(brief) };
      },
    }),
    defineTool({
      name: 'get_finding',
      description: 'One security finding in full: its path from input to sink, with quoted lines, and how to fix it.',
      readOnly: true,
      input: z.object({ id: z.string().describe('From list_findings.') }),
      async run({ id }) {
        const { findings, suppressed } = (await current()).report;
        const finding = [...findings, ...suppressed].find((candidate) => candidate.id === id);
        if (finding) return finding;
        throw new ProbativeError(
          'finding_not_found',
          `The code as it is now has no finding ${id}.`,
          'See list_findings.',
        );
      },
    }),
    defineTool({
      name: 'explain_line',
      description: 'Why the audit did or did not report a line of code.',
      readOnly: true,
      input: z.object({ path: z.string().min(1), line: z.int().min(1) }),
      run: async ({ path, line }) => explain(await current(), pathInside(root, path), line),
    }),
  ];
}

export function brief({ id, rule, severity, confidence, file, line, message }: Finding): object {
  return { id, rule, severity, confidence, file, line, message };
}

/** Calls that meet the same state of the files share one audit. */
export function keepCurrent(store: Store, root: string): () => Promise<AuditResult> {
  let latest: { state: string; audit: Promise<AuditResult> } | undefined;
  return () => {
    const state = stateOf(root);
    if (latest?.state === state) return latest.audit;
    const audit = import('./audit.js').then(({ auditProject }) => auditProject(store, { path: root }));
    latest = { state, audit };
    audit.catch(() => {
      if (latest?.audit === audit) latest = undefined;
    });
    return audit;
  };
}

function stateOf(root: string): string {
  const tree = diskTree(root);
  const stampOf = (path: string): string => {
    try {
      return `${path}\0${tree.state(path).stamp}`;
    } catch {
      return path;
    }
  };
  return sha256(listTree(tree).files.map(stampOf).join('\0'));
}
