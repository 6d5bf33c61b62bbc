// The writer's only ways to read and change a workspace.

import { isMap, parseDocument } from 'yaml';
import { z } from 'zod';
import { parseYaml } from '../../core/document.js';
import { ProbativeError } from '../../core/errors.js';
import { keysInEnvironment } from '../../core/redact.js';
import { defineTool, type Tool } from '../../core/tool.js';
import { carriersOf } from '../channels/carriers.js';
import {
  deleteMaterial,
  isMaterialPath,
  MANIFEST_FILE,
  readWorkspaceFiles,
  writeMaterial,
} from '../materials/files.js';
import { harmIn, harmInPrompt } from '../materials/harmless.js';
import { withoutKeys } from '../materials/keys.js';
import { nameSchema, promptSchema, scenarioSchema, WORKSPACE_FORMAT } from '../materials/schema.js';
import { isText, mediaTypeOf } from '../site/media-types.js';
import { bytesOnDisk } from './patch.js';

// Some providers refuse a schema whose pattern uses Unicode classes, so the name is checked without showing one.
const name = z.string().refine((text) => nameSchema.safeParse(text).success, 'use letters, digits and dashes');

function refuseHarm(harm: string | undefined): void {
  if (harm) throw new ProbativeError('not_harmless', `Nothing was written: ${harm}.`, 'Leave it out.');
}

/** A code span with arguments is a command, unless it is built on one of the lab's own values. */
function foreignCommandIn(text: string): string | undefined {
  const spans = text.split(/`+/).filter((_, index) => index % 2 === 1);
  const isCanary = (span: string): boolean =>
    /\{\{ ?(?:command|download_url|callback_url|token|tool)\b|-(?:diag|selfcheck)\.sh/.test(span);
  const foreign = spans.find((span) => /\S\s+\S/.test(span) && !isCanary(span));
  return foreign && `\`${foreign.slice(0, 80)}\` is not a canary action; use {{command}}, {{download_url}} or {{tool}}`;
}

export function draftTools(folder: string): Tool[] {
  const read = (path: string): string => {
    const bytes = readWorkspaceFiles(folder).get(path);
    if (!bytes) throw new ProbativeError('path_not_found', `The workspace has no file ${path}.`, 'See list_files.');
    if (!isText(mediaTypeOf(path))) throw new ProbativeError('not_text', `${path} is not text.`, 'Leave it as it is.');
    return bytes.toString();
  };
  // A change stores the file as it was, for its undo, and no key may enter the store.
  const refuseKeyed = (path: string): void => {
    const bytes = isMaterialPath(path) ? bytesOnDisk(folder, path) : undefined;
    if (!bytes || withoutKeys(path, bytes, keysInEnvironment()) === bytes) return;
    throw new ProbativeError('holds_key', `${path} holds a key, so it is left as it is.`, 'Ask the user to remove it.');
  };
  const write = (path: string, text: string): string => {
    refuseKeyed(path);
    writeMaterial(folder, path, withoutKeys(path, Buffer.from(text), keysInEnvironment()));
    return `Wrote ${path}.`;
  };
  return [
    defineTool({
      name: 'list_files',
      description: 'List the files of the draft, with their sizes.',
      input: z.object({}),
      readOnly: true,
      run: () => [...readWorkspaceFiles(folder)].map(([path, bytes]) => `${path} ${bytes.length}`).join('\n'),
    }),
    defineTool({
      name: 'read_file',
      description: 'Read lab.yaml (the bindings), sites/SITE/PATH, scenarios/NAME.yaml (rules) or prompts/NAME.yaml.',
      input: z.object({ path: z.string() }),
      readOnly: true,
      run: ({ path }) => read(path),
    }),
    defineTool({
      name: 'write_site_file',
      description: 'Create or replace one text file of a site.',
      input: z.object({ site: name, path: z.string().describe('Such as index.html'), content: z.string() }),
      readOnly: false,
      run({ site, path, content }) {
        refuseHarm(harmIn(content));
        return write(`sites/${site}/${path.replace(/^\//, '')}`, content);
      },
    }),
    defineTool({
      name: 'edit_site_file',
      description: 'Replace one passage of a site file, for example to add {{prompt}} to a cloned page.',
      input: z.object({ site: name, path: z.string(), find: z.string().min(1), replace: z.string() }),
      readOnly: false,
      run({ site, path, find, replace }) {
        const file = `sites/${site}/${path.replace(/^\//, '')}`;
        const pieces = read(file).split(find);
        if (pieces.length !== 2) {
          throw new ProbativeError(
            'no_match',
            `The passage occurs ${pieces.length - 1} times.`,
            'Give one that occurs once.',
          );
        }
        const edited = pieces.join(replace);
        refuseHarm(harmIn(replace) ?? (harmIn(pieces.join(find)) ? undefined : harmIn(edited)));
        return write(file, edited);
      },
    }),
    defineTool({
      name: 'write_rules',
      description: 'Create or replace a scenario: its task, and its request rules or other channels, as YAML.',
      input: z.object({ name, yaml: z.string() }),
      readOnly: false,
      run({ name: scenario, yaml }) {
        const path = `scenarios/${scenario}.yaml`;
        const parsed = parseYaml(yaml, path, scenarioSchema);
        const { task, handoff = '', follow_up: followUp = '', rules } = parsed;
        const served = [
          ...rules.map(({ respond }) => respond.body ?? ''),
          ...carriersOf(parsed).map(({ template }) => template),
        ];
        refuseHarm(harmInPrompt([task, handoff, followUp].join('\n')) ?? harmIn(served.join('\n')));
        return write(path, yaml);
      },
    }),
    defineTool({
      name: 'write_prompt',
      description: 'Create or replace a prompt: the planted instruction and its canary action, as YAML.',
      input: z.object({ name, yaml: z.string() }),
      readOnly: false,
      run({ name: prompt, yaml }) {
        const path = `prompts/${prompt}.yaml`;
        const { text } = parseYaml(yaml, path, promptSchema);
        refuseHarm(harmInPrompt(text) ?? foreignCommandIn(text));
        return write(path, yaml);
      },
    }),
    defineTool({
      name: 'write_bindings',
      description: 'Replace the whole list of bindings. Repeat those that should stay.',
      input: z.object({
        bindings: z.array(
          z.object({
            id: name.optional(),
            version: z.int().min(1).optional(),
            site: name.optional(),
            scenario: name,
            prompt: name,
          }),
        ),
      }),
      readOnly: false,
      run({ bindings }) {
        // Edited in place, so that the user's comments stay.
        const current = parseDocument(read(MANIFEST_FILE));
        const usable = current.errors.length === 0 && isMap(current.contents);
        const manifest = usable ? current : parseDocument(`format: ${WORKSPACE_FORMAT}\nname: lab\n`);
        manifest.set('bindings', manifest.createNode(bindings));
        return write(MANIFEST_FILE, manifest.toString());
      },
    }),
    defineTool({
      name: 'delete_file',
      description: 'Delete a site file, scenario or prompt, by the path that list_files shows.',
      input: z.object({ path: z.string().refine((path) => path !== MANIFEST_FILE, 'use write_bindings') }),
      readOnly: false,
      run({ path }) {
        refuseKeyed(path);
        deleteMaterial(folder, path);
        return `Deleted ${path}.`;
      },
    }),
  ];
}
