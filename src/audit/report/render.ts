import { escapeControls } from '../../core/escape.js';
import type { AuditReport } from './report.js';
import type { TerminalOptions } from './terminal.js';

export const REPORT_FORMATS = ['text', 'json', 'sarif', 'github', 'markdown', 'html'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export interface RenderOptions extends TerminalOptions {
  /** The project's name, for the HTML page's heading. */
  name?: string;
  /** Colours the text format. */
  colour?: boolean;
}

/** Each format loads only when it is asked for. */
export async function renderReport(
  report: AuditReport,
  format: ReportFormat,
  options: RenderOptions = {},
): Promise<string> {
  switch (format) {
    case 'json':
      return escapeControls(JSON.stringify(report, null, 2));
    case 'sarif':
    case 'github': {
      const { toSarif } = await import('./sarif.js');
      return escapeControls(JSON.stringify(toSarif(report, format === 'github' ? 'github' : 'any'), null, 2));
    }
    case 'markdown':
      return (await import('./markdown.js')).renderMarkdown(report);
    case 'html':
      return (await import('./html.js')).renderHtml(report, options.name ?? 'a project');
    case 'text': {
      const { painter, renderQueueText } = await import('./text.js');
      const paint = painter(options.colour ?? false);
      if (report.review?.estimate) return renderQueueText(report, paint);
      return (await import('./terminal.js')).renderText(report, paint, options);
    }
  }
}
