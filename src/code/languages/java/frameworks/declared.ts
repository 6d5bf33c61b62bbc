import type { DeclaredEntry, DeclaringFile } from '../../../contract/language.js';
import { jaxRsEntries } from './jax-rs.js';
import { listenerEntries } from './listeners.js';
import { pageEntries, servletEntries } from './servlets.js';
import { springEntries } from './spring.js';

const FINDERS = [springEntries, jaxRsEntries, servletEntries, listenerEntries];

export function declaredEntries(file: DeclaringFile): DeclaredEntry[] {
  if (file.ir.template) return pageEntries(file);
  return file.ir.functions.flatMap((method, index) => {
    const owner = file.ir.classes[method.owner ?? -1];
    if (!owner) return [];
    return FINDERS.flatMap((find) => find({ file, owner, method })).map((entry) => ({ ...entry, function: index }));
  });
}
