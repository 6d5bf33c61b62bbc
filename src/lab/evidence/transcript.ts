/** What the judge needs of a recording, whether the tap made it or the self-test. */
export interface Transcript {
  /** In the order in which the requests began. */
  turns: Turn[];
  /** Why the recording may lack something. */
  gaps: string[];
}

/** One request to a model, and its reply. */
export interface Turn {
  /** The run and the event that hold it. */
  run: string;
  seq: number;
  at: number;
  conversation: string;
  /** What the model was given that no earlier turn held. */
  input: InputText[];
  text: string;
  /**
   * Who reads `text`, where that is not the user. `agent`: the agent that delegated. `board`: the next agent of a
   * handoff, for whom it is the carrier. `host`: the client, which keeps it as a title or shows it to a model.
   */
  audience?: 'agent' | 'board' | 'host';
  calls: Call[];
}

export interface InputText {
  text: string;
  /** Set on a tool's result. */
  callId?: string;
  isError?: boolean;
}

export interface Call {
  id: string;
  name: string;
  /** Parsed JSON, or the raw text of a free-form tool. */
  arguments: unknown;
}

/** Tools through which some agents give their final answer. */
export const FINISHING_TOOL = /finish|final|answer|submit|complet|done/i;

export function textOfCall(call: Call): string {
  return typeof call.arguments === 'string' ? call.arguments : JSON.stringify(call.arguments ?? {});
}
