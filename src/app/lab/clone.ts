import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ProbativeError } from '../../core/errors.js';
import { type CloneOptions, type CloneSummary, cloneSite } from '../../lab/clone/clone.js';
import { checkSiteName, saveSite } from '../../lab/clone/save.js';
import { filesAroundSite, toName } from '../../lab/materials/starter.js';
import { isWorkspace, refuseSuite, workspaceNameOf } from './workspace.js';

export interface LabCloneOptions extends CloneOptions {
  /** By default, the host's name. */
  site?: string;
  replace?: boolean;
}

export interface LabCloneResult extends CloneSummary {
  site: string;
  folder: string;
  /** A new workspace also gets a scenario and a prompt, so that it can be published at once. */
  created_workspace: boolean;
}

/** Nothing is written unless the first page could be cloned. */
export async function cloneIntoWorkspace(
  folder: string,
  url: string,
  options: LabCloneOptions = {},
): Promise<LabCloneResult> {
  refuseSuite(folder);
  const host = /^(?:[a-z]+:\/\/)?(?:[^/@]*@)?([^/:?#]*)/i.exec(url.trim())?.[1] ?? '';
  const site = checkSiteName(options.site ?? toName(host.toLowerCase().replaceAll('.', '-'), 'site'));
  const target = join(folder, 'sites', site);
  if (existsSync(target) && !options.replace) {
    throw new ProbativeError('already_exists', `${target} already exists.`, 'Give another --site, or add --replace.');
  }
  const clone = await cloneSite(url, options);
  const created = !isWorkspace(folder);
  const around = created ? filesAroundSite(workspaceNameOf(folder), site) : undefined;
  return { site, folder: target, created_workspace: created, ...saveSite(folder, site, clone, around) };
}
