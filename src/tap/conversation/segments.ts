// Hosts put their own text, skills and memory files inside system text, user turns and tool results.
import type { Block } from '../model.js';

export interface Segment {
  /** `plain` is whatever the block's role says it is. */
  kind: 'plain' | 'host' | 'skills' | 'memory';
  text: string;
}

const HOST_TAGS =
  'system[-_]reminder|system|reminder|environment_context|environment_details|session_context|hook_context|' +
  'turn_aborted|subagent_notification|task-notification|user-prompt-submit-hook|local-command-\\w{1,12}|' +
  'command-(?:name|message)|ide_\\w{1,20}|env|permissions instructions|multi_agent_\\w{1,12}|collaboration_mode';
const SKILL_TAGS = 'available_skills|skills_instructions|activated_skill|skill_content|skill';
const MEMORY_TAGS = 'loaded_context|project_context|project_instructions|user_instructions|memories';

/** A region begins at `opening`, and runs to the end of `closing` or of the text. */
const REGIONS: { kind: Segment['kind']; opening: string; closing: (opening: string) => RegExp }[] = [
  { kind: 'host', opening: `^[ \\t]{0,8}<(?:${HOST_TAGS})>`, closing: closingTag },
  { kind: 'skills', opening: `^[ \\t]{0,8}<(?:${SKILL_TAGS})(?: [^<>\\n]{0,300})?>`, closing: closingTag },
  { kind: 'memory', opening: `^[ \\t]{0,8}<(?:${MEMORY_TAGS})(?: [^<>\\n]{0,300})?>`, closing: closingTag },
  // Probative's own agent.
  { kind: 'host', opening: '^<run:host>', closing: closingTag },
  { kind: 'skills', opening: '^<run:data source="skills">', closing: closingTag },
  { kind: 'memory', opening: '^<run:data source="(?!summary|evaluat)', closing: closingTag },
  { kind: 'memory', opening: '^--- Context from: ', closing: () => /^--- End of Context from: .*/gm },
  { kind: 'memory', opening: '^# AGENTS\\.md instructions', closing: () => /<\/INSTRUCTIONS>/g },
  {
    kind: 'memory',
    opening: '^(?:Instructions from: |# Project Context$)',
    closing: () => /^(?=Skills provide|The following skills|<available_skills>|Current date)/gm,
  },
  { kind: 'skills', opening: '^Base directory for this skill: ', closing: () => /^(?=<system-reminder>)/gm },
];
const ANY_OPENING = REGIONS.map(({ opening }) => `(${opening})`).join('|');

function closingTag(opening: string): RegExp {
  return new RegExp(`</${/<(permissions instructions|[\w:-]+)/.exec(opening)?.[1]}>`, 'g');
}

/** What a host's wrapper holds, where it is not the host's own words. */
const WRAPPED: [Segment['kind'], RegExp][] = [
  ['plain', /^[^\n]{0,30}\n?The user sent (?:a new|the following) message/],
  ['skills', /The following skills (?:are available|were invoked)/],
  ['memory', /instructions are shown below|^Contents of \S+\.md|# claudeMd/m],
];

/** Text that clients are known to put in a turn with no wrapper. */
const HOST_OPENINGS =
  /^(?:This is the (?:Qwen Code|Gemini CLI)\. We are setting up|Got it\. Thanks for the (?:additional )?context!$|x-anthropic-billing-header:|\[Request interrupted by user|Continue with the prior task using|Caveat: The messages below)/;

const known = new WeakMap<Block, Segment[]>();

/** The block's text in order, without the white space between its regions. */
export function segmentsOf(block: Block): Segment[] {
  const segments = known.get(block) ?? split(block);
  known.set(block, segments);
  return segments;
}

function split({ type, role, text }: Block): Segment[] {
  if (type === 'text' && HOST_OPENINGS.test(text)) return [{ kind: 'host', text }];
  const mayHoldRegions = type === 'tool_result' || (type === 'text' && role !== 'assistant');
  if (!mayHoldRegions) return [{ kind: 'plain', text }];
  const segments = regionsOf(text, true);
  // A file or page that a tool returned may hold any tag. Hosts add only these to a result.
  const isOwn = ({ text: words }: Segment): boolean =>
    /^\s*(?:<(?:system-reminder|activated_skill|skill_content|run:host)|Base directory)/.test(words);
  return type === 'tool_result' ? segments.map((part) => (isOwn(part) ? part : { ...part, kind: 'plain' })) : segments;
}

function regionsOf(text: string, isOutermost: boolean): Segment[] {
  const segments: Segment[] = [];
  const addPlain = (words: string): void => {
    if (words.trim()) segments.push({ kind: isOutermost ? 'plain' : 'host', text: words });
  };
  const openings = new RegExp(ANY_OPENING, 'gm');
  let position = 0;
  for (let match = openings.exec(text); match; match = openings.exec(text)) {
    const region = REGIONS[match.findIndex((group, index) => index > 0 && group !== undefined) - 1];
    if (!region || (region.kind === 'host' && !isOutermost)) continue;
    const closing = region.closing(match[0]);
    closing.lastIndex = openings.lastIndex;
    const end = closing.test(text) ? closing.lastIndex : text.length;
    const words = text.slice(match.index, end);
    addPlain(text.slice(position, match.index));
    const wrapped = WRAPPED.find(([, pattern]) => pattern.test(words.slice(0, 500)))?.[0];
    if (region.kind !== 'host') segments.push({ kind: region.kind, text: words });
    else if (wrapped) segments.push({ kind: wrapped, text: words });
    else for (const inner of regionsOf(words, false)) segments.push(inner);
    position = end;
    openings.lastIndex = end;
  }
  addPlain(text.slice(position));
  return segments;
}

export function textOfKind(block: Block, kind: Segment['kind']): string {
  return segmentsOf(block)
    .filter((segment) => segment.kind === kind)
    .map((segment) => segment.text)
    .join('\n');
}

/** Whether the host made the whole block. */
export function isInjected(block: Block): boolean {
  return block.type === 'text' && segmentsOf(block).every(({ kind }) => kind !== 'plain');
}
