// Every item stands between tags that its own text cannot produce.

const GAP = String.raw`[\p{Cf}\p{M}\s]{0,64}`;
const OUR_TAG = ['[/／]?', '[rｒ]', '[uｕ]', '[nｎ]', '[:：]'].join(GAP);
/** Chat templates give these a meaning of their own, and some local servers read them even inside a message. */
const TEMPLATE_TOKEN = String.raw`[|｜][\w▁]{1,40}[|｜]|\/?(?:tool_response|start_of_turn|end_of_turn)>|<\/?SYS>>`;
const FORGEABLE = new RegExp(
  String.raw`[<＜﹤‹〈〈⟨](?=${GAP}${OUR_TAG}|${TEMPLATE_TOKEN})|\[(?=\/?(?:INST|SYSTEM_PROMPT|TOOL_CALLS|TOOL_RESULTS)\])`,
  'giu',
);

export function fence(
  tag: 'user' | 'host' | 'data',
  attributes: Record<string, string | undefined>,
  text: string,
): string {
  const pairs = Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined ? [] : [` ${name}="${value.slice(0, 200).replace(/[^\p{L}\p{N}_./: -]/gu, '_')}"`],
  );
  const untagged = text.replace(FORGEABLE, (bracket) => (bracket === '[' ? '&#91;' : '&lt;'));
  // Data must not hold a ready-made call for a model to echo. A parse error has to be able to name the tag.
  const inert = tag === 'data' ? untagged.replace(/<(?=\/?tool_call>)/gi, '&lt;') : untagged;
  const edge = tag === 'host' ? '' : '\n';
  return `<run:${tag}${pairs.join('')}>${edge}${inert}${edge}</run:${tag}>`;
}
