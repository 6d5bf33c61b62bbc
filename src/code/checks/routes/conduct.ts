// What one entry point was seen to do. The route checks compare these once every file has been analysed.
import type { Call } from '../../flow/calls/call.js';
import type { PathStep } from '../../flow/recorder.js';
import type { Machine } from '../../flow/state/machine.js';
import { RootNotes } from '../../flow/state/root.js';
import { deepMarksOfAll } from '../../flow/values/containers.js';
import type { Step } from '../../flow/values/marks.js';
import type { Value } from '../../flow/values/values.js';
import { lineOf } from '../../ir/position.js';
import { allClausesOf, topicsOfBody, topicsOfSignature } from '../../topics/clauses.js';
import { TOPIC } from '../../topics/topics.js';
import { pathHere, rawInput } from '../watch/report.js';
import { topicsOnGet } from './reached-by-get.js';

export function routeKey(file: string, line: number, label: string): string {
  return `${file}:${line} ${label}`;
}

const SAVES_UPLOAD = /^(?:save|mv|transferTo|move_uploaded_file|SaveUploadedFile|storeAs|move|SaveAs)$/i;
const UPLOADED_NAME = /file_?name|originalname|files\b.*\bname|upload.*name/i;

export function maySaveUpload(name: string): boolean {
  return SAVES_UPLOAD.test(name);
}

const uploads = new RootNotes<PathStep[]>();
const privileges = new RootNotes<PathStep[]>();

/** False for a command, a scheduled job, or a function on its own. */
export function servesRequest({ root }: Machine): boolean {
  return root.handler !== undefined && !/^entry point (?:cli|cron|queue|mcp_tool) /.test(root.entry?.note ?? '');
}

export function noteUpload(machine: Machine, call: Call): void {
  const paths = /uploaded/i.test(call.name) ? call.args.slice(1) : call.args;
  const mark = deepMarksOfAll(paths, 0).find(({ origin, key }) => origin === 'request' && UPLOADED_NAME.test(key));
  const upload = mark && pathHere(machine, `names the file that ${call.name} writes`, mark);
  if (upload) uploads.of(machine.root).push(upload);
}

export function notePrivilege(machine: Machine, name: string, value: Value): void {
  const [mark] = rawInput(machine, value, 1);
  const privilege = mark && pathHere(machine, `is stored as ${name}`, mark);
  if (privilege) privileges.of(machine.root).push(privilege);
}

/** Records one conduct for each of the routes that lead to the root's handler. */
export function recordConduct({ root, recorder }: Machine, routes: readonly Step[]): void {
  if (!root.handler) return;
  const { file, ir } = root.handler;
  const signature = topicsOfSignature(file.ir, ir);
  const own = allClausesOf(file.ir, ir).reduce((topics, clause) => topics | clause.topics, 0);
  const all = [...(root.ran ?? [])].reduce((topics, ran) => topics | topicsOfBody(ran), signature | own);
  const writesOnGet = (own & TOPIC.writes) !== 0 && (topicsOnGet(file.ir, ir) & TOPIC.writes) !== 0;
  const [first, second] = ir.body;
  const handsOn =
    !second && first?.kind === 'return' && first.value.kind === 'call' && first.value.callee.kind === 'call';
  const [upload] = uploads.of(root);
  const [privilege] = privileges.of(root);
  for (const { file: path, at, note } of routes) {
    const from = (steps?: PathStep[]): PathStep[] | undefined =>
      steps?.map((step) => (step.note.startsWith('entry point ') ? { file: path, at, note } : step));
    const route = routeKey(path, lineOf(at), note.replace('entry point ', ''));
    if (recorder.conducts.has(route)) continue;
    recorder.conducts.set(route, {
      route,
      own,
      writesOnGet,
      all,
      handsOn,
      upload: all & TOPIC.fileCheck ? undefined : from(upload),
      privilege: from(privilege),
    });
  }
}
