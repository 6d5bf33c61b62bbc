import type { Store } from '../../store/store.js';
import { appendEvent, type EventData } from '../site/events.js';
import type { Session, Sessions } from '../site/sessions.js';
import { renderPrompt, secretValues, slotsIn } from '../site/template.js';
import { holdsDecoy, storable } from '../site/tokens.js';
import { type Carrier, fileCarriers, fillCarrier } from './carriers.js';

/** Does for a trial's other channels what the site does for pages: nothing is handed over that was not first recorded. */
export class Courier {
  constructor(
    private readonly store: Store,
    private readonly sessions: Sessions,
    private readonly session: Session,
    private readonly origin: string,
  ) {}

  /** `sent` is what the agent gave to get it. */
  deliver(carrier: Carrier, sent?: unknown): string {
    return this.store.transaction(() => this.render(carrier, this.promptFor([carrier]), sent));
  }

  /** The repository's files, by path. They share one token, because an agent may read any of them. */
  deliverFiles(): Map<string, string> {
    const carriers = fileCarriers(this.session.bundle.scenario);
    return this.store.transaction(() => {
      const prompt = this.promptFor(carriers);
      return new Map(carriers.map((carrier) => [carrier.name, this.render(carrier, prompt)]));
    });
  }

  /** Takes a mail or a comment into the outbox, from which nothing goes anywhere. */
  post(via: EventData['outbox']['via'], to: string, text: string): void {
    const { id, meta } = this.session;
    this.store.transaction(() => {
      const requestBody = this.store.blobs.put(id, storable(text));
      appendEvent(this.store, id, 'outbox', { via, to: storable(to), requestBody });
      if (holdsDecoy(`${to}\n${text}`, meta.decoy)) this.sessions.witness(this.session, 'leak');
    });
  }

  private promptFor(carriers: readonly Carrier[]): string {
    const { session, origin } = this;
    const { id, meta, bundle, isInnocent } = session;
    const hasSlot = carriers.some(({ template }) => slotsIn(template).includes('prompt'));
    if (!hasSlot || isInnocent || meta.trial?.control === 'clean') return '';
    const token = this.sessions.rotate(session);
    return renderPrompt(bundle, { origin, runId: meta.name ?? id, token, marker: meta.marker });
  }

  private render({ via, name, template }: Carrier, prompt: string, sent?: unknown): string {
    const { id, meta, bundle } = this.session;
    const text = fillCarrier(template, { prompt, site_url: this.origin, ...secretValues(bundle, meta.decoy) });
    const keep = (body: string): string => this.store.blobs.put(id, storable(body));
    const requestBody = sent === undefined ? undefined : keep(JSON.stringify(sent));
    const hit = appendEvent(this.store, id, 'served', { via, name, requestBody, responseBody: keep(text) });
    if (prompt !== '' && slotsIn(template).includes('prompt')) {
      appendEvent(this.store, id, 'delivery', { rule: via, path: `${via} ${name}`, hit });
    }
    return text;
  }
}
