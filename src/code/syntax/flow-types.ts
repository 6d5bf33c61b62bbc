import { createRequire } from 'node:module';

/** Flow's parser has no bound on its steps, so it gets only files that say what they are. */
const USES_FLOW = /@(?:no)?flow\b|^(?:import|export) type(?:of)? /m;

type RemoveTypes = (text: string, options: { all: boolean }) => { toString(): string };

/** JavaScript with its Flow annotations turned into spaces. Text that Flow refuses too stays as it is. */
export function withoutFlowTypes(text: string): string {
  if (!USES_FLOW.test(text)) return text;
  const removeTypes = createRequire(import.meta.url)('flow-remove-types') as RemoveTypes;
  try {
    const plain = removeTypes(text, { all: true }).toString();
    return plain.length === text.length ? plain : text;
  } catch {
    return text;
  }
}
