import type { Activation } from '../tools/activation.js';
import type { DefinitionChange } from '../tools/changes.js';
import type { Definition } from '../tools/definition.js';
import type { Health } from '../tools/upstream/upstream.js';
import type { Profile } from './domains.js';

export interface GatewayRunMeta {
  format: 1;
  config: string;
  profile: Profile;
  embeddings?: string;
  pid: number;
}

/** `ok` and `error` are the tool's own answers. After `failed` or `cancelled` it may have run. Otherwise it did not. */
export type CallOutcome =
  | 'ok'
  | 'error'
  | 'failed'
  | 'cancelled'
  | 'unknown_tool'
  | 'bad_arguments'
  | 'unavailable'
  | 'denied'
  | 'declined'
  | 'could_not_ask'
  | 'unanswered'
  | 'held';

export interface CallEvent {
  /** Counts the clients of one run from 1. */
  session: number;
  /** As a client names it: `SERVER__TOOL`, or one of the eight. For a prompt or resource, its name or URI. */
  tool: string;
  /** Absent for the eight, and for an unknown name. */
  domain?: string;
  route: 'direct' | 'call_tool' | 'prompts/get' | 'resources/read';
  outcome: CallOutcome;
  durationMs: number;
  /** The number of its `dispatch` event, or null if no tool was handed it. Absent in the runs of earlier versions. */
  dispatch?: number | null;
  /** A long value is in the blob, as JSON, instead. Images and other binary contents are left out. */
  arguments?: unknown;
  argumentsBlob?: string;
  result?: unknown;
  resultBlob?: string;
}

export interface RecordedTool {
  domain: string;
  ownName: string;
  state: 'usable' | 'denied' | 'held';
  permission?: 'allow' | 'ask';
  definition: Definition;
}

/** The events of a run of kind `gateway`, by type. */
export interface GatewayEvents {
  health: { server: string; tools: number } & Health;
  /** The blob is a JSON array of `RecordedTool`. */
  catalogue: { tools: number; blob: string };
  definition_changed: DefinitionChange & { held: boolean };
  /** A call is about to be handed to its tool. If the gateway is killed, this is all that is left of it. */
  dispatch: {
    session: number;
    tool: string;
    domain: string;
    /** Absent in the runs of earlier versions. */
    arguments?: unknown;
    /** Some of the arguments are withheld or cut here. The `call` event has them. */
    shortened?: true;
  };
  call: CallEvent;
  /** `active` is the session's whole set afterwards. */
  activation: {
    session: number;
    cause: 'activate' | 'deactivate' | 'use' | 'expire' | 'catalogue' | 'profile' | 'close';
    profile: Profile;
    added: string[];
    removed: string[];
    active: Activation[];
  };
}
