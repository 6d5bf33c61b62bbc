// What one entry point was seen to do. The route checks compare these once every file has been analysed.
import type { Call } from '../../flow/calls/call.js';
import type { PathStep } from '../../flow/recorder.js';
import type { Machine } from '../../flow/state/machine.js';
import { deepMarksOfAll } from '../../flow/values/containers.js';
import type { Step } from '../../flow/values/marks.js';
import type { Closure, Value } from '../../flow/values/values.js';
import type { FunctionIR } from '../../ir/ir.js';
import { lineOf } from '../../ir/position.js';
import { allClausesOf, topicsOfBody, topicsOfSignature } from '../clauses.js';
import { TOPIC } from '../topics.js';
import { pathHere, rawInput } from '../watch/report.js';

export interface Conduct {
  /** See `routeKey`. */
  route: string;
  /** Bits of `TOPIC`: of the handler's own code, and of everything that ran. */
  own: number;
  all: number;
  /** The handler only calls what another call gives it, so its guards lie out of sight. */
  handsOn: boolean;
  /** A file that is saved under the name that the client gave it. */
  upload?: PathStep[];
  /** A role or an admin flag that is stored as the client sent it. */
  privilege?: PathStep[];
}

export function routeKey(file: string, line: number, label: string): string {
  return `${file}:${line} ${label}`;
}

const SAVES_UPLOAD = /^(?:save|mv|transferTo|move_uploaded_file|SaveUploadedFile|storeAs|move|SaveAs)$/i;
const UPLOADED_NAME = /file_?name|originalname|files\b.*\bname|upload.*name/i;

export function maySaveUpload(name: string): boolean {
  return SAVES_UPLOAD.test(name);
}

export class ConductRecorder {
  /** Every function of the project that ran for this entry point. */
  readonly functions = new Set<FunctionIR>();
  /** False for a command or a scheduled job. */
  readonly isRequest: boolean;
  private readonly seen: Pick<Conduct, 'upload' | 'privilege'> = {};

  constructor(
    entry: Step,
    readonly handler: Closure,
  ) {
    this.isRequest = !/^entry point (?:cli|cron|queue|mcp_tool) /.test(entry.note);
  }

  noteUpload(machine: Machine, call: Call): void {
    const paths = /uploaded/i.test(call.name) ? call.args.slice(1) : call.args;
    const mark = deepMarksOfAll(paths, 0).find(({ origin, key }) => origin === 'request' && UPLOADED_NAME.test(key));
    if (mark) this.seen.upload ??= pathHere(machine, `names the file that ${call.name} writes`, mark);
  }

  notePrivilege(machine: Machine, name: string, value: Value): void {
    const [mark] = rawInput(machine, value, 1);
    if (mark) this.seen.privilege ??= pathHere(machine, `is stored as ${name}`, mark);
  }

  /** One for each of the routes that lead to this handler. */
  finish(entries: readonly Step[]): Conduct[] {
    const { file, ir } = this.handler;
    const signature = topicsOfSignature(file.ir, ir);
    const own = allClausesOf(file.ir, ir).reduce((topics, clause) => topics | clause.topics, 0);
    const all = [...this.functions].reduce((topics, ran) => topics | topicsOfBody(ran), signature | own);
    const [first, second] = ir.body;
    const handsOn =
      !second && first?.kind === 'return' && first.value.kind === 'call' && first.value.callee.kind === 'call';
    const { upload, privilege } = this.seen;
    return entries.map(({ file: path, at, note }) => {
      const from = (steps?: PathStep[]): PathStep[] | undefined =>
        steps?.map((step) => (step.note.startsWith('entry point ') ? { file: path, at, note } : step));
      return {
        route: routeKey(path, lineOf(at), note.replace('entry point ', '')),
        own,
        all,
        handsOn,
        upload: all & TOPIC.fileCheck ? undefined : from(upload),
        privilege: from(privilege),
      };
    });
  }
}
