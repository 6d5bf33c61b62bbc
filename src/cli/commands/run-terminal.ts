// What a person sees of a run while it goes on, and how they steer it from the keyboard.

import { createInterface, type Interface } from 'node:readline';
import type { AgentEvent, Question } from '../../agent/loop/events.js';
import { answerQuestion, changeRequirement } from '../../app/agent/view.js';
import { messageOf } from '../../core/errors.js';
import { escapeLine, truncate } from '../../core/escape.js';
import { stringifyExactJson } from '../../core/exact-json.js';
import type { Store } from '../../store/store.js';
import { note, toJson } from '../output.js';

const MAX_LINE_CHARACTERS = 160;
const KEYS = 'Type /change NEW REQUIREMENT to redirect the run. Ctrl-C stops it, and it can be resumed.';

/** The arguments are shown whole, because an approval is for exactly these. */
export function describeQuestion({ kind, tool, input, reason }: Question): string {
  const opening =
    kind === 'doubt'
      ? `This call to ${tool} began and never finished. It may have had its effect. Run it again?`
      : `${reason ? `${tool}: ${reason}` : `${tool} may have side effects.`} Run it with these arguments?`;
  return `${escapeLine(opening)}\n${toJson(input)}`;
}

/** Typed answers and requirements go through the store, as those from a console do. */
export class RunTerminal {
  private readonly keyboard: Interface | undefined;
  private runId: string | undefined;
  private question: number | undefined;

  constructor(
    private readonly store: Store,
    private readonly mode: { interactive: boolean; waits: boolean; quiet: boolean },
  ) {
    if (mode.interactive) this.keyboard = createInterface({ input: process.stdin, terminal: false });
    this.keyboard?.on('line', (line) => this.onLine(line.trim()));
  }

  show(event: AgentEvent, runId: string): void {
    this.runId = runId;
    if (event.type === 'start') note(`Run ${runId} on ${event.data.model}${this.keyboard ? `\n${KEYS}` : ''}`);
    else if (event.type === 'question') this.ask(runId, { ...event.data, id: event.seq });
    else if (!this.mode.quiet)
      for (const line of progressOf(event)) note(truncate(escapeLine(line), MAX_LINE_CHARACTERS));
  }

  ask(runId: string, question: Question & { id: number }): void {
    if (!this.mode.waits) return;
    this.question = question.id;
    const how = this.keyboard ? 'Type y or n.' : `Waiting for: ${answerCommands(runId, question.id)}`;
    note(`${describeQuestion(question)}\n${how}`);
  }

  close(): void {
    this.keyboard?.close();
  }

  private onLine(line: string): void {
    if (this.runId === undefined || line === '') return;
    try {
      if (line.startsWith('/change ')) {
        changeRequirement(this.store, this.runId, line.slice('/change '.length));
      } else if (this.question !== undefined && /^(?:y|yes|n|no)$/i.test(line)) {
        answerQuestion(this.store, this.runId, this.question, /^y/i.test(line));
        this.question = undefined;
      } else {
        note(KEYS);
      }
    } catch (error) {
      note(messageOf(error));
    }
  }
}

export function answerCommands(runId: string, questionId: number): string {
  return `probative run --resume ${runId} --approve ${questionId}   (or --deny ${questionId})`;
}

function progressOf({ type, data }: AgentEvent): string[] {
  switch (type) {
    case 'call':
      return [`  ${data.tool} ${stringifyExactJson(data.input)}`];
    case 'evaluation':
      return data.evidence
        .filter(({ status }) => status !== 'ok')
        .map(({ event, tool, status }) => `    ${tool}: ${status} (${event})`);
    case 'request':
      return data.retryInMs === undefined
        ? []
        : [`  Retry in ${(data.retryInMs / 1000).toFixed(1)} s: ${data.failure?.message}`];
    case 'recovery':
      return data.problem.kind === 'failed' ? [] : [`  Recovering: ${data.problem.detail}`];
    case 'compaction': {
      const dropped = data.checked.filter(({ verdict }) => verdict === 'dropped').length;
      return [
        `  Compacted ${data.tokensBefore} tokens to ${data.tokensAfter}; ${dropped} of ${data.checked.length} claims dropped`,
      ];
    }
    case 'item':
      return data.kind === 'requirement' && data.version > 1 ? [`  Requirement ${data.version}: ${data.text}`] : [];
    default:
      return [];
  }
}
