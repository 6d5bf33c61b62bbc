import type { Defence } from './defence.js';
import type { Place } from './place.js';

/** One piece of input, in one place of what a sink is given. */
export interface Use extends Place {
  defence: Defence;
  /** The text before it fixes the host of the address that it is part of. */
  hasFixedHost: boolean;
  /** The text holds no other input, with which it could act together. */
  isAlone: boolean;
  /** In a filter, it lies in a field whose text is run as code. */
  isCode: boolean;
  /** All the text that the sink is given, as far as it is known. */
  whole: string;
  /** The sink's symbol. */
  sink: string;
}
