// Whether a defence keeps a path under its folder.

import { HOLE, LOST, RESTART } from '../../ir/partial-text.js';
import { type Gap, has, lacks, possible, shown } from './defence.js';
import type { Use } from './use.js';

/** Library functions that act on a folder. For the others `..` is no file, so they fail on it. */
const TAKES_FOLDER =
  /tree|dir|folder|walk|glob|recursi|archive|extract|_rf?$|all$|^(?:rm|cp|mv|move|rename|list|chmod|chown|symlink|static|find|entries|children)/i;

/** These run the file that they are given, and any file of a folder may be an upload or an installer. */
const RUNS_FILE = /^(?:(?:include|require)(?:_once)?|Kernel\.(?:load|require\w*))$/;

function takesFolder(sink: string): boolean {
  return TAKES_FOLDER.test(sink.slice(sink.lastIndexOf('.') + 1)) || /\bDir(?:ectory\w*)?\.|\.rmSync$/.test(sink);
}

export function isFileAddress(before: string): boolean {
  return /^file:/i.test(before);
}

export function pathGap({ defence, before, after, sink, isAlone }: Use): Gap | undefined {
  if (has(defence, 'may_be_parent') && takesFolder(sink))
    return possible('it lets .. through, which is the folder above');
  if (RUNS_FILE.test(sink) && before === '' && has(defence, 'file_name'))
    return possible('it can still name any file on the search path');
  if (has(defence, 'in_folder'))
    return before === '/' ? possible('the path starts at the root, so it may name any file') : undefined;
  if (isFileAddress(before) && !lacks(defence, '%')) return possible('a file: address reads %2e%2e as ..');
  const isOneName = has(defence, 'file_name') || lacks(defence, '/\\');
  const cannotClimb = has(defence, 'no_dot_dot') || lacks(defence, '.');
  const folder = before.replaceAll(RESTART, '');
  if (isOneName || (cannotClimb && lacks(defence, '/'))) {
    const isWholeName = /(?:^|[/\\\uFFFC])\.?$/.test(folder) && ['', '/', '\\', HOLE].includes(after);
    const matters = after === '/' || after === '\\' || takesFolder(sink);
    return !cannotClimb && isWholeName && matters
      ? possible('the name may be .., which is the folder above')
      : undefined;
  }
  if (has(defence, 'folder_prefix'))
    return possible('the prefix is not known to end in a separator, so a folder whose name starts alike passes');
  if (lacks(defence, '/')) return possible('on Windows a backslash also separates folders');
  if (!cannotClimb && !has(defence, 'dots_hindered')) return shown('it lets ../ through');
  if (/^[/\\]+$/.test(folder) && !before.endsWith(RESTART))
    return shown('the path starts at the root, so it can name any file');
  if ((before === '' || before.endsWith(RESTART)) && !has(defence, 'not_absolute'))
    return shown('it lets an absolute path through');
  if (before.endsWith(RESTART) && /^[a-z]:\\/i.test(before) && !lacks(defence, ':'))
    return possible('on Windows an absolute path may start with a drive');
  const touchesDot =
    /(?:^|\/)\.$/.test(folder) || (!isAlone && !before.includes(LOST) && (after === '.' || after === HOLE));
  if (touchesDot && !lacks(defence, '.')) return possible('a dot at its end can make .. with the text beside it');
  return cannotClimb ? undefined : possible('it does not keep out every way of writing ..');
}
