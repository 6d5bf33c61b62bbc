// How input that is given to something with no model is listed among a file's calls with no model.

export interface Handover {
  /** Such as `GET /a`. Empty where the code runs for no entry point. */
  entry: string;
  /** Its access path. */
  input: string;
  place: string;
  /** Stands for the fixed text that the input is joined with, if any. */
  outline?: string;
  /** It is a doubt `for` these categories alone, or for all `but` these. */
  scope: 'for' | 'but';
  categories: readonly string[];
}

/** Stands for the input where the place can fetch any by itself. */
export const ANY_INPUT = 'any input';

const HANDOVER = /^a handover in \[(.*?)\] of (.*?) to (.*) <(\w*)> \[(for|but) ?(.*)\]$/s;

/** The input loses any position, which moves. */
export function handoverName({ entry, input, place, outline = '', scope, categories }: Handover): string {
  return `a handover in [${entry}] of ${input.replace(/ at \d+/g, '')} to ${place} <${outline}> [${[scope, ...categories].join(' ')}]`;
}

export function handoverNamed(name: string): Handover | undefined {
  const [, entry = '', input = '', place = '', outline, scope, categories = ''] = HANDOVER.exec(name) ?? [];
  if (scope !== 'for' && scope !== 'but') return undefined;
  return { entry, input, place, outline, scope, categories: categories.split(' ') };
}
