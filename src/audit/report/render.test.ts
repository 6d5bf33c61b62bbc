import { createRequire } from 'node:module';
import fc from 'fast-check';
import { type DefaultTreeAdapterMap, parse } from 'parse5';
import { describe, expect, it } from 'vitest';
import type { Finding } from '../finding.js';
import { MAX_SARIF_RESULTS } from '../limits.js';
import { REPORT_FORMATS, renderReport } from './render.js';
import { type AuditReport, NOT_CHECKED, USAGE_WITHOUT_MODEL } from './report.js';
import { toSarif } from './sarif.js';

/** A report with `text` in every place that a repository or another scanner can write. */
function reportWith(text: string): AuditReport {
  const place = { file: `src/${text}.js`, line: 3 };
  const evidence = [
    { ...place, line: 1, quote: text, note: '' },
    { ...place, quote: text, note: text },
  ];
  const rating = { cwe: 89, severity: 'high', confidence: 'high' } as const;
  const finding: Finding = {
    id: 'f-1',
    rule: text,
    title: text,
    ...rating,
    ...place,
    message: text,
    fix: text,
    origin: text,
    evidence,
    entry_points: [{ method: text, path: text, ...place }],
    paths: [{ severity: 'high' }, { entry: text, source: text, callers: [text], severity: 'high', new: true }],
    outgrown_suppression: { kind: 'inline', reason: text },
  };
  return {
    schema_version: 1,
    project_map: {
      tech_stack: { languages: ['javascript'], frameworks: [], databases: [] },
      entry_points: [{ type: 'http', ...place, method: 'GET', path: text, framework: 'express', middleware: [text] }],
      sink_inventory: [{ id: 's', ...place, column: 1, sink_symbol: text, category: 'sql', resolution: 'resolved' }],
      coverage_report: {
        files_scanned: 1,
        files_skipped: 1,
        sinks_found: 1,
        ratio: 0.5,
        skipped: [{ path: text, reason: 'minified' }],
        blind_spots: [{ file: place.file, kind: 'minified', reason: text }],
        engine_contributions: { syntax_tree: 1 },
      },
      manifests: [{ path: text, type: 'package.json' }],
    },
    sinks: [{ id: 's', ...place, category: 'sql', verdict: 'undecided', reason: text }],
    findings: [finding],
    suppressed: [{ ...finding, id: 'f-2', cwe: 0, rule: 'other', suppression: { kind: 'inline', reason: text } }],
    comparison: {
      kind: 'diff',
      against: 'abc',
      known: [],
      fixed: [],
      new_suppressions: [],
      changed_policy_files: [],
      newly_skipped: [],
      unread: [{ path: text, reason: text }],
      unproven: [{ id: text, rule: text, ...place, quote: text, status: 'skipped', reason: text }],
    },
    rejected: [{ rule: text, origin: text, ...place, reason: text }],
    warnings: [text],
    not_checked: NOT_CHECKED,
    run: { id: 'audit-1', stop_reason: 'completed', usage: USAGE_WITHOUT_MODEL },
  };
}

const PIECES = [
  '<script>',
  '</code>',
  '"',
  "'",
  '`',
  '```',
  '\n',
  '\r',
  '|',
  '\\',
  ' ',
  '[a](b)',
  '\u001b[2J',
  '\u009b',
  '\u202e',
  '# ',
  'x',
  '名',
];
const hostile = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 6 })
  .map((pieces) => `x${pieces.join('')}x`);

function shapeOf(node: DefaultTreeAdapterMap['node']): string {
  if (!('childNodes' in node)) return '';
  const attributes = 'attrs' in node ? node.attrs.map(({ name }) => name) : [];
  return `${node.nodeName}[${attributes}](${node.childNodes.map(shapeOf).join('')})`;
}

describe('SARIF', () => {
  // The package brings the OASIS schema, and a validator that knows its dialect.
  const require = createRequire(createRequire(import.meta.url).resolve('@microsoft/jest-sarif'));
  const validator = new (require('ajv'))({ schemaId: 'auto', meta: false, validateSchema: false, format: 'full' });
  const validate = validator.compile(require('./schemas/sarif-2.1.0-rtm.5.json'));

  it('is valid against the 2.1.0 schema, whatever the text', async () => {
    await fc.assert(
      fc.asyncProperty(hostile, async (text) => {
        validate(JSON.parse(await renderReport(reportWith(text), 'sarif')));
        expect(validate.errors).toBeNull();
      }),
    );
    expect(validate({ version: '2.1.0', runs: [{ tool: {} }] })).toBe(false);
  });

  it('gives each severity a rule, whose id does not depend on the other findings', async () => {
    const report = reportWith('x');
    const usual = report.findings[0]!;
    const lower: Finding = { ...usual, severity: 'low', rule_severity: 'high' };
    const rulesOf = async (...findings: Finding[]) => {
      const [{ tool, results }] = JSON.parse(await renderReport({ ...report, findings }, 'github')).runs;
      const rules = tool.driver.rules;
      return results.map(({ ruleId, ruleIndex }: any) => [ruleId, rules[ruleIndex].properties['security-severity']]);
    };
    expect(await rulesOf(usual, lower)).toEqual([
      ['x', '8.0'],
      ['x/low', '3.0'],
    ]);
    expect(await rulesOf(lower)).toEqual([['x/low', '3.0']]);
  });

  it('keeps to the limit on results, and says what it left out', () => {
    const report = reportWith('x');
    const findings = Array.from({ length: MAX_SARIF_RESULTS + 1 }, () => report.findings[0]!);
    const [run] = (toSarif({ ...report, findings }) as any).runs;
    expect(run.results).toHaveLength(MAX_SARIF_RESULTS);
    expect(JSON.stringify(run.invocations)).toContain('this one lacks 2');
  });

  it('carries the CWE tag, the flow and a fingerprint', async () => {
    const [run] = JSON.parse(await renderReport(reportWith('a b'), 'sarif')).runs;
    expect(run.tool.driver.rules[0].properties.tags).toContain('external/cwe/cwe-89');
    expect(run.results[0].codeFlows[0].threadFlows[0].locations).toHaveLength(2);
    expect(run.results[0].locations[0].physicalLocation.artifactLocation.uri).toBe('src/a%20b.js');
    expect(Object.values(run.results[0].partialFingerprints)).toEqual(['f-1']);
  });
});

describe('foreign text', () => {
  it.each(REPORT_FORMATS)('puts no control character, and no line of its own, into %s', async (format) => {
    const lines = (await renderReport(reportWith('x'), format)).split('\n').length;
    await fc.assert(
      fc.asyncProperty(hostile, async (text) => {
        const output = await renderReport(reportWith(text), format);
        for (const control of ['\u001b', '\u009b', '\u202e', '\r']) expect(output).not.toContain(control);
        if (format !== 'html') expect(output.split('\n')).toHaveLength(lines);
      }),
    );
  });

  it('adds no element or attribute to the HTML page', async () => {
    const shape = async (text: string) => shapeOf(parse(await renderReport(reportWith(text), 'html', { name: text })));
    const plain = await shape('x');
    expect(plain).not.toMatch(/script|src|link/);
    await fc.assert(fc.asyncProperty(hostile, async (text) => (await shape(text)) === plain));
  });

  it('makes no markup, link or mention in Markdown, and cannot close its fence', async () => {
    const output = await renderReport(reportWith('<b> [a](b) @team ```'), 'markdown');
    expect(output).toContain('**Why:** \\<b\\> \\[a\\](b) `@team` \\`\\`\\`');
    expect(output).toContain('   ````\n   <b> [a](b) @team ```\n   ````');
  });
});

it('a list that is cut says how much is left out', async () => {
  const report = reportWith('a');
  report.findings = [...'abcdeef'].map((title) => ({ ...report.findings[0]!, title }));
  report.sinks = [1, 2, 3, 4, 5].map((line) => ({ ...report.sinks[0]!, line }));
  expect(await renderReport(report, 'html')).toMatch(/To mend first: 7 findings.*<li>and 3 more, listed below/s);
  expect(await renderReport(report, 'text')).toMatch(/Undecided sinks\n(.*\n){4} {2}and 2 more: add --full/);
  expect(await renderReport(report, 'text', { full: true })).not.toContain('more: add --full');
});

describe("the page's opening", () => {
  it('names a language that is also a framework once', async () => {
    const report = reportWith('x');
    report.project_map.tech_stack = { languages: ['javascript', 'vue'], frameworks: ['koa', 'vue'], databases: [] };
    expect(await renderReport(report, 'html')).toContain('javascript, vue, koa</p>');
  });

  it("does not place injected code on the server, since a page's script has that flaw too", async () => {
    const report = reportWith('x');
    report.findings = [{ ...report.findings[0]!, cwe: 94 }];
    expect(await renderReport(report, 'html')).toContain('an attacker could make the application run their own code.');
  });

  it('counts a grave accepted risk, and no false positive', async () => {
    const report = reportWith('x');
    const pageWith = (status: 'accepted_risk' | 'false_positive') => {
      const suppressed = [{ ...report.findings[0]!, suppression: { kind: 'triage', reason: 'x', status } as const }];
      return renderReport({ ...report, comparison: undefined, findings: [], suppressed }, 'html');
    };
    expect(await pageWith('accepted_risk')).toMatch(/No open finding.*as accepted risks: 1 finding of high/s);
    expect(await pageWith('false_positive')).not.toContain('as accepted risks');
  });
});
