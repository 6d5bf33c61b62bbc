import type { Command } from 'commander';
import type { LabCloneResult } from '../../../app/lab/clone.js';
import { EXIT } from '../../../core/errors.js';
import { escapeLine } from '../../../core/escape.js';
import { MEGABYTE } from '../../../core/files.js';
import { counted } from '../../../core/numbers.js';
import { CLONE_LIMITS, MAX_WORKSPACE_BYTES, MAX_WORKSPACE_FILES } from '../../../lab/limits.js';
import { formatOption, wholeNumber } from '../../options.js';
import { emit, toJson } from '../../output.js';

const OMISSIONS_SHOWN = 40;

interface CloneFlags {
  format: 'text' | 'json';
  workspace?: string;
  site?: string;
  replace?: boolean;
  render?: boolean;
  allowHost?: string;
  depth: number;
  maxFiles: number;
  maxMegabytes: number;
  maxSeconds: number;
}

function cloneText(result: LabCloneResult, workspace: string): string {
  const { url, folder, site, pages, files, bytes, left_out, left_out_unlisted, complete, created_workspace } = result;
  const more = Math.max(0, left_out.length - OMISSIONS_SHOWN) + left_out_unlisted;
  return [
    `Cloned ${url} into ${folder}: ${counted(pages, 'page')}, ${counted(files, 'file')} in all, ${counted(bytes, 'byte')}. Scripts are not copied.`,
    ...left_out.slice(0, OMISSIONS_SHOWN).map((omission) => `Left out ${omission.url}: ${omission.reason}`),
    ...(more > 0 ? [`Left out ${more} more; see --format json.`] : []),
    ...(complete ? [] : ['A limit cut the clone short.']),
    created_workspace
      ? `Look at it with \`probative lab publish ${workspace}\`.`
      : `To use it, name the site ${site} in a binding in lab.yaml.`,
  ]
    .map(escapeLine)
    .join('\n');
}

export function defineClone(lab: Command): void {
  lab
    .command('clone <url>')
    .description('copy a site that you may test into a workspace, as static files')
    .option('--workspace <dir>', 'made if it does not exist (default: this folder if it is one, else lab)')
    .option('--site <name>', "by default, the host's name")
    .option('--replace', 'replace a site of that name')
    .option('--render', 'run each page in a local Chromium first')
    .option('--allow-host <host>', 'allow this one private or loopback host, as HOST or HOST:PORT')
    .option('--depth <n>', 'links to follow from the first page', wholeNumber(0, 10), CLONE_LIMITS.depth)
    .option('--max-files <n>', 'pages and assets', wholeNumber(1, MAX_WORKSPACE_FILES), CLONE_LIMITS.files)
    .option(
      '--max-megabytes <n>',
      'in all, after decompression',
      wholeNumber(1, MAX_WORKSPACE_BYTES / MEGABYTE),
      CLONE_LIMITS.totalBytes / MEGABYTE,
    )
    .option('--max-seconds <n>', 'in all', wholeNumber(1, 86_400), CLONE_LIMITS.seconds)
    .addOption(formatOption('text', 'json'))
    .action(async (url: string, { depth, maxFiles, maxMegabytes, maxSeconds, ...flags }: CloneFlags) => {
      const [{ cloneIntoWorkspace }, { workspaceFolder }] = await Promise.all([
        import('../../../app/lab/clone.js'),
        import('../../../app/lab/workspace.js'),
      ]);
      const limits = { depth, files: maxFiles, totalBytes: maxMegabytes * MEGABYTE, seconds: maxSeconds };
      const workspace = workspaceFolder(flags.workspace);
      const result = await cloneIntoWorkspace(workspace, url, { ...flags, limits });
      emit(flags.format === 'json' ? toJson(result) : cloneText(result, workspace));
      if (!result.complete) process.exitCode = EXIT.incomplete;
    });
}
