import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect } from 'vitest';
import { fuzz, mutatedData, mutatedText } from '../../test/support/fuzz.js';
import { writeFiles } from '../../test/support/scratch.js';
import { Snapshot } from '../code/files/snapshot.js';
import { diskTree } from '../code/files/tree.js';
import { findSecrets } from '../core/redact.js';
import type { Finding } from './finding.js';
import { readBaseline } from './policy/baseline.js';
import { known } from './policy/known.js';
import { matchFindings } from './policy/matching.js';
import { loadPolicy } from './policy/policy.js';
import { applySuppressions } from './policy/suppressions.js';
import { parseTriage, renderTriage } from './policy/triage.js';
import { linesQuotedAs, quoteHolds, quoteOf } from './quotes.js';
import { recheck } from './recheck.js';
import { readSavedReport } from './report/saved.js';
import { importSarif } from './scanners/sarif-import.js';
import { verify } from './verification.js';

const LINES = ['const id = req.query.id;', 'db.query("SELECT " + id);', '', 'const id = req.query.id;'];
const root = realpathSync(mkdtempSync(join(tmpdir(), 'probative-fuzz-')));
afterAll(() => rmSync(root, { recursive: true }));
writeFiles(root, { 'src/a.js': LINES.join('\n') });
const snapshotOf = (file: string): Snapshot => new Snapshot(diskTree(root), { files: [file], skipped: [] });
const snapshot = snapshotOf('src/a.js');

function saved(name: string, text: string): string {
  writeFileSync(join(root, name), text);
  return join(root, name);
}

/** Mostly valid JSON with odd values, and sometimes broken text. */
function damaged(sample: object): fc.Arbitrary<string> {
  const reshaped = mutatedData([sample]).map((value) => JSON.stringify(value));
  return fc.oneof({ arbitrary: reshaped, weight: 4 }, { arbitrary: mutatedText([JSON.stringify(sample)]), weight: 1 });
}

const step = (line: number) => ({ file: 'src/a.js', line, quote: LINES[line - 1] ?? '', note: 'passed on' });
const FINDING: Finding = {
  ...{ id: 'f-0123456789abcdef', rule: 'sql-injection', title: 'SQL injection', message: 'Input.', fix: 'Bind it.' },
  ...{ cwe: 89, severity: 'high', confidence: 'high', origin: 'engine', file: 'src/a.js', line: 2 },
  evidence: [step(1), step(2)],
};
const REPORT = {
  schema_version: 1,
  findings: [FINDING, { ...FINDING, id: 'f-2', disputed: { reason: 'Checked.', guard: step(4) } }],
  suppressed: [{ ...FINDING, id: 'f-3' }],
  comparison: { known: [{ id: 'f-4', rule: 'sql-injection', ...step(2) }] },
  run: { id: 'audit-0123456789ab' },
};

fuzz('saved reports, for verify', damaged(REPORT), (text) => {
  const { findings } = readSavedReport(saved('report.json', text));
  const { findings_holding: holding, broken } = recheck(findings, root);
  expect(holding === findings.length).toBe(broken.length === 0);
  for (const { now_at: line, quote } of broken) if (line) expect(quoteHolds(quote, LINES[line - 1] ?? '')).toBe(true);
});

fuzz('saved reports, as a baseline', damaged(REPORT), (text) => {
  const earlier = readBaseline(saved('report.json', text));
  const later = { ...earlier, findings: [known(FINDING)] };
  const { matches, unmatched } = matchFindings(earlier, later, { linesOf: (file) => snapshot.lines(file) });
  const paired = matches.get(FINDING.id)?.earlier ?? [];
  const others = earlier.findings.filter((finding) => !paired.includes(finding) && finding.id !== FINDING.id);
  expect([paired.length <= 1, unmatched]).toEqual([true, others]);
});

fuzz('quoted lines', mutatedText([`${LINES.join('\n')}\nkey = "x"\nkey = [masked]`]), (text) => {
  const lines = text.split('\n').slice(0, 20);
  for (const quote of [...lines.map(quoteOf), 'key = [masked]']) {
    const holding = lines.flatMap((line, at) => (quoteHolds(quote, line) ? [at + 1] : []));
    expect(linesQuotedAs(quote, lines)).toEqual(holding);
  }
});

const KEY = `sk-${'a1'.repeat(12)}`;
const at = (artifactLocation: object, startLine: number) => ({
  message: { text: 'from the query' },
  physicalLocation: { artifactLocation, region: { startLine, endLine: startLine, snippet: { text: 'id' } } },
});
const RULE = {
  id: 'js.sql',
  shortDescription: { text: 'SQL injection' },
  help: { text: 'Bind it.' },
  messageStrings: { default: { text: 'Saw {0}' } },
  defaultConfiguration: { level: 'error' },
  relationships: [{ target: { id: '89', toolComponent: { name: 'CWE' } } }],
  properties: { tags: ['CWE-89', 'HIGH CONFIDENCE'], precision: 'high', 'security-severity': '8.8' },
};
const SARIF = {
  version: '2.1.0',
  runs: [
    {
      tool: { driver: { name: 'Other', rules: [RULE] } },
      invocations: [{ executionSuccessful: true }],
      originalUriBaseIds: { ROOT: { uri: 'file:///build/app/' } },
      artifacts: [{ location: { uri: 'src/a.js', uriBaseId: 'ROOT' } }],
      results: [
        {
          ruleId: 'js.sql',
          message: { text: `Saw ${KEY}` },
          locations: [at({ uri: 'file:///C:/app/src/a%2Ejs' }, 2)],
          codeFlows: [{ threadFlows: [{ locations: [{ location: at({ index: 0 }, 1) }] }] }],
          suppressions: [{ status: 'rejected' }],
        },
        { ruleIndex: 0, message: { id: 'default', arguments: ['id'] }, locations: [at({ index: 0 }, 4)] },
      ],
    },
  ],
};

fuzz('SARIF logs', damaged(SARIF), (text) => {
  const { claims } = importSarif(saved('in.sarif', text), snapshot, true);
  for (const claim of verify(claims, [], snapshot).claims) {
    expect(['engine', 'model']).not.toContain(claim.origin);
    expect(findSecrets(claim.message)).toEqual([]);
    expect([claim.rule, claim.title, claim.fix]).not.toContain('');
    for (const { line, quote } of claim.evidence) expect(quote).toBe(LINES[line - 1]);
  }
});

const COMMENTED = [
  '// probative-ignore[sql-injection, cwe-89]: the table is fixed\ndb.query(x);\n',
  'run("#");\ndb.query(x)  # Probative-Ignore -- 表名固定\n<p>{{ x }}</p> <!-- probative-ignore: ours -->\n',
  // Its only word lies past the length at which a reason is cut.
  `// probative-ignore: ${'.'.repeat(600)} fixed\ndb.query(x);\n`,
];

fuzz('suppression comments', mutatedText(COMMENTED), (text) => {
  saved('b.js', text);
  const tree = snapshotOf('b.js');
  const findings = [1, 2, 3].map((line) => ({ ...FINDING, file: 'b.js', line }));
  const policy = { triage: [], obeysSuppressions: true };
  const sorted = applySuppressions(findings, policy, tree);
  expect(sorted.findings.length + sorted.suppressed.length).toBe(3);
  for (const { suppression } of sorted.suppressed) expect(suppression.reason).toMatch(/[\p{L}\p{N}]/u);
  // Under --diff, a comment counts exactly if the base has it.
  expect(applySuppressions(findings, policy, tree, tree)).toEqual(sorted);
  expect(applySuppressions(findings, policy, tree, snapshot).suppressed).toEqual([]);
});

const SETTINGS = {
  audit: { include: 'src/', exclude: ['test/', '*.{a,b}'], threat_model: 'Library', fail_on: 'HIGH' },
};
const NAMING = 'audit:\n  triage: policy/triage.yaml # ours\n  rules: [policy/rules.yaml]\n  exclude:\n    - test/\n';
writeFiles(root, { 'policy/triage.yaml': '', 'policy/rules.yaml': '' });

fuzz('audit settings', fc.oneof(damaged(SETTINGS), mutatedText([NAMING])), (text) => {
  saved('probative.yaml', text);
  const { failOn = 'low', overruledFiles } = loadPolicy({ settingsFolder: root }, root);
  expect(['critical', 'high', 'medium', 'low']).toContain(failOn);
  expect(overruledFiles).toEqual([]);
});

const TRIAGE = `version: 1\nfindings:\n  - id: ${FINDING.id}\n    status: False positive\n    reason: >\n      ${'The gateway checks this. '.repeat(6)}\n      它由网关检查\n`;

fuzz('triage files', mutatedText([TRIAGE]), (text) => {
  const entries = parseTriage(text, 'triage.yaml');
  expect(parseTriage(renderTriage(entries), 'triage.yaml')).toEqual(entries);
});
