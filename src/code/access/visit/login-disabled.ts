// Flask-Login's decorators stop nobody while the setting `LOGIN_DISABLED` is on.
import { isForDevelopment } from '../../names/paths.js';
import type { World } from '../world.js';
import { isLucky } from './guesses.js';
import { takenForOff } from './switches.js';
import type { Visit } from './visit.js';

const SETS =
  /^[^#]*\bLOGIN_DISABLED(?:['"]\]\s*=|\s*(?::\s*bool\s*)?=|['"]\s*:)(?!=)\s*(.*)|setdefault\(['"]LOGIN_DISABLED['"],\s*(.*)/;
const IS_OFF = /^(?:False|None|0)\s*(?:[,)}#]|$)/;
/** A variable of the environment, with no fallback that is true. It may be compared with a text that means yes. */
const OFF_UNLESS_ASKED =
  /^(?:\w+\()?(?:os\.)?(?:getenv|environ\.get|env(?:\.bool)?)\(['"]\w+['"](?:,\s*(?:default=)?(?:False|None|0|''|""))?\)+\s*(?:[,}#]|$)|^(?:os\.)?(?:getenv|environ\.get)\(['"]\w+['"](?:,\s*['"](?:false|0|no|)['"])?\)(?:\.lower\(\))?\s*(?:==|in)\s*[([]?['"](?:true|1|yes)['"]/i;
const FOR_DEVELOPMENT =
  /^\s*(?:class (?:Test|Dev|Debug)|if (?!.*\b(?:not|or)\b)(?!.*!=).*(?:\b|_)(?:testing|debug|development)\b)/i;

/** Whether this caller finds the setting on. */
export function isLoginDisabled(visit: Visit, guard: string): boolean {
  if (visit.language !== 'python' || !/^(?:fresh_)?login_required$/.test(guard)) return false;
  const { world } = visit;
  const settings = world.once(world, 'LOGIN_DISABLED', () => settingsIn(world));
  if (settings.includes('may be on')) return isLucky(visit, 'the setting LOGIN_DISABLED may be on');
  return settings.length > 0 && takenForOff(visit).truth !== false;
}

function settingsIn(world: World): ('may be on' | 'off by default')[] {
  const paths = world.machine.program.project.paths.filter(
    (path) => /\.(?:py|cfg)$/.test(path) && !world.file(path)?.isTest && world.text(path).includes('LOGIN_DISABLED'),
  );
  return paths.flatMap((path) =>
    world.lines(path).flatMap((line, index, lines) => {
      const [, assigned, fallback] = SETS.exec(line) ?? [];
      const value = assigned ?? fallback;
      if (value === undefined || IS_OFF.test(value)) return [];
      const depth = line.search(/\S/);
      const header = lines.slice(0, index).findLast((above) => /\S/.test(above.slice(0, depth))) ?? '';
      const isOff = OFF_UNLESS_ASKED.test(value) || FOR_DEVELOPMENT.test(header) || isForDevelopment(path);
      return isOff ? 'off by default' : 'may be on';
    }),
  );
}
