// What a call looks like that gives a handler to a framework which no rule describes.
import type { CallExpr } from '../ir/ir.js';
import { constantText, lastName } from '../ir/walk.js';

export const PATH = /^(?:([A-Z]+) +)?(\/\S*)$/;
export const ROUTES =
  /^(add_?|map_?|on_?)?(get|post|put|patch|delete|all|any|route|handle|handler|handle_?func|endpoint)$/i;
const SUBSCRIBES =
  /^(subscribe|consume|listen|handle|command|respond|add_?(handler|method)|register_?(handler|method)|on_?(message|request|command))$/i;
const INCOMING_EVENT = /^(message(_?create)?|request|command|text)$/i;

export function subscribes(name: string, topic: string): boolean {
  return SUBSCRIBES.test(name) || (name === 'on' && INCOMING_EVENT.test(topic));
}

export function mayRegisterUnknown({ callee, args }: CallExpr): boolean {
  const [first, last] = [args[0]?.value, args.at(-1)?.value];
  const written = constantText(first);
  if (written !== undefined && last?.kind === 'function')
    return PATH.test(written) ? ROUTES.test(lastName(callee)) : subscribes(lastName(callee), written);
  const [entry] = last?.kind === 'map' ? last.entries : [];
  return (
    PATH.test(constantText(entry?.key) ?? '') && (entry?.value.kind === 'function' || entry?.value.kind === 'name')
  );
}
