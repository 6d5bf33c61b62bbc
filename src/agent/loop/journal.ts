import type { Store } from '../../store/store.js';
import type { AgentEvent, EventData } from './events.js';
import { apply, readState, type State } from './state.js';

/**
 * The only way in which a run changes. A node stages its events, and they are committed with its step, so a kill
 * leaves the run before a step or after it. The state is always read back from the store, where others also write.
 */
export class Journal {
  readonly state: State;
  private staged: { type: string; data: unknown }[] = [];

  constructor(
    private readonly store: Store,
    private readonly runId: string,
    private readonly onEvent?: (event: AgentEvent, runId: string) => void,
  ) {
    this.state = readState(store, runId);
  }

  stage<Type extends keyof EventData>(type: Type, data: EventData[Type]): void {
    this.staged.push({ type, data });
  }

  /** Commits this event and all that were staged, together with whatever `also` writes. */
  record<Type extends keyof EventData>(type: Type, data: EventData[Type], also?: () => void): void {
    const events = [...this.staged, { type, data }];
    this.staged = [];
    this.store.transaction(() => {
      also?.();
      for (const event of events) this.store.runs.append(this.runId, event.type, event.data);
    });
    this.refresh();
  }

  /** Takes in new events, such as a requirement or an answer from another process. */
  refresh(): void {
    for (;;) {
      const events = this.store.runs.events(this.runId, { after: this.state.seq }) as AgentEvent[];
      for (const event of events) apply(this.state, event);
      if (events.length === 0 || !this.onEvent) return;
      // A listener may itself write to the run.
      for (const event of events) this.onEvent(event, this.runId);
    }
  }
}
