import type { SecretKind } from './judging.js';

/** Where a credential's value lies in a text. */
export interface Secret {
  start: number;
  end: number;
  kind: SecretKind;
  /** The variable, setting or function that is given it, or the kind of token that it looks like. */
  name: string;
  /** How it was recognised. */
  by: 'name' | 'call' | 'shape';
}
