// Everything that is done to one file by itself: parsing, masking, lowering and collecting facts. It runs in a worker.

import { maskSpans } from '../../core/redact.js';
import { mergeSpans, POSSIBLE_SECRET, type SecretMatch, type Span } from '../../core/secrets/span.js';
import { checkSource } from '../checks/file/check-source.js';
import { checkConfig, hasConfigChecks } from '../checks/file/config.js';
import { collectFacts, type FileFacts } from '../inventory/facts.js';
import { Builder } from '../ir/builder.js';
import { LineTable } from '../ir/position.js';
import { type FileKind, kindOfSource } from '../names/file-kinds.js';
import type { Notice, SeenSetting } from '../notice.js';
import { maskedSpans, secretsIn } from '../secrets/mask.js';
import { secretNotices } from '../secrets/notices.js';
import { carriedOver, tokenRenamer, veiled, veilTree } from '../secrets/veil.js';
import { parseText } from '../syntax/parse.js';
import { type Bound, boundsOf } from './bounds.js';
import { type Fault, faultOf, namesNear } from './faults.js';
import type { Toolkit, Toolkits } from './toolkits.js';

export interface SourceSummary {
  lines: number;
  faults: Fault[];
  /** The names on the lines of its faults: any of them may be called there. */
  unreadNames?: string[];
  bounds?: Bound[];
  /** Flaws that its text shows. */
  notices: Notice[];
  settings?: SeenSetting[];
  /** Where its secrets lie, if they were looked for. */
  secrets?: Span[];
  /** Absent for a file that holds no code. */
  facts?: FileFacts;
}

/** Both parts are JSON, ready for the cache. Neither holds a secret. */
export interface ReadSource {
  summary: string;
  ir: Uint8Array | undefined;
}

interface Code extends Omit<SourceSummary, 'lines'> {
  ir?: string;
}

export interface SourceText {
  path: string;
  readAs?: string;
  text: string;
}

export async function readSource(file: SourceText, toolkits: Toolkits): Promise<ReadSource> {
  const { path, text } = file;
  const reported = secretsIn(path, text);
  const lines = text ? new LineTable(text).line(text.length - 1) : 0;
  const kind = kindOfSource(file);
  // Of any other file, such as a translation catalogue, no text is kept, and the wider search would be most of its cost.
  const isSearched = kind !== undefined || hasConfigChecks(path);
  const secrets = isSearched ? maskedSpans(path, text, reported) : [];
  const masked = maskSpans(text, secrets);
  let code: Code = { faults: [], notices: [] };
  if (kind) {
    const toolkit = await toolkits.get(kind.language);
    // One file that the engine fails on must not cost the user the whole audit.
    code = await readCode({ path, text, kind, secrets }, toolkit).catch((error: unknown) => ({
      faults: [faultOf(error, lines)],
      notices: [],
    }));
  }
  const config = checkConfig(path, masked);
  const settings = [...config.settings, ...(code.settings ?? [])];
  const summary: SourceSummary = {
    lines,
    faults: code.faults,
    bounds: code.bounds?.length ? code.bounds : undefined,
    unreadNames: code.faults.length > 0 ? namesNear(code.faults, masked) : undefined,
    notices: [...secretNotices(path, text, reported), ...config.notices, ...code.notices],
    settings: settings.length > 0 ? settings : undefined,
    secrets: isSearched ? secrets.map(({ start, end }) => ({ start, end })) : undefined,
    facts: code.facts,
  };
  const rename = kind && secrets.length > 0 ? tokenRenamer(text) : (json: string): string => json;
  return {
    summary: rename(JSON.stringify(summary)),
    ir: code.ir === undefined ? undefined : new TextEncoder().encode(rename(code.ir)),
  };
}

interface CodeFile {
  path: string;
  text: string;
  kind: FileKind;
  secrets: SecretMatch[];
}

async function readCode({ path, text, kind, secrets }: CodeFile, { language, rules }: Toolkit): Promise<Code> {
  const source = kind.translated ? language.translate?.(path, text) : text;
  const reason = 'code in a view is not analysed';
  const left = (language.untranslated?.(path, text) ?? []).map((line): Fault => ({ line, endLine: line, reason }));
  if (source === undefined) return { faults: left, notices: [] };
  const builder = new Builder(path, source, kind.translated && !kind.isProgram);
  const parsed = kind.grammar ? await parseText(kind.grammar, source) : undefined;
  const table = parsed?.faults.length ? new LineTable(source, kind.translated) : undefined;
  const faults = (parsed?.faults ?? []).map(
    ({ start, end, reason }): Fault => ({ line: table?.line(start) ?? 1, endLine: table?.line(end) ?? 1, reason }),
  );
  faults.push(...left);
  if (parsed && !parsed.root) return { faults, notices: [] };

  const hidden = kind.translated ? inTranslation(path, text, secrets, source) : secrets;
  const shown = parsed?.root ? veilTree(parsed.root, parsed.comments, hidden) : veiled(source, hidden);
  if (parsed?.root) language.lower(parsed.root, builder);
  else language.lowerText?.(shown, builder);

  const ir = builder.finish();
  if (!parsed && ir.classes.length === 0 && ir.functions[0]?.body.length === 0) return { faults: [], notices: [] };
  const { notices, settings, tooDeep, ...learnt } = checkSource(path, ir, shown);
  const facts = { ...collectFacts(path, ir, language, rules), ...learnt };
  return { faults, notices, settings, facts, bounds: boundsOf(ir, facts.entries, tooDeep), ir: JSON.stringify(ir) };
}

function inTranslation(
  path: string,
  text: string,
  secrets: readonly SecretMatch[],
  translation: string,
): SecretMatch[] {
  if (secrets.length === 0) return [];
  const carried = carriedOver(text, secrets, translation).map((span) => ({ ...span, kind: POSSIBLE_SECRET }));
  return mergeSpans([...carried, ...maskedSpans(path, translation)]);
}
