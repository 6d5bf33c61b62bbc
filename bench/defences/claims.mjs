// What the built-in rules claim of each symbol, and the code that tries it.
import { builtInRules, sharedRules } from '../../dist/code/rules/load.js';
import { expandPattern } from '../../dist/code/rules/patterns.js';
import { csharp } from './runners/csharp.mjs';
import { go } from './runners/go.mjs';
import { java } from './runners/java.mjs';
import { javascript } from './runners/javascript.mjs';
import { php } from './runners/php.mjs';
import { oldPython, python } from './runners/python.mjs';
import { ruby } from './runners/ruby.mjs';
import { rust } from './runners/rust.mjs';

/**
 * A runner's `sanitizers` and `guards` map patterns of symbols to code. In the code, `x` is the hostile string, `$S` the
 * symbol, `$N` its last name, `$O` all before that, `$P` the name before it and `$F` the first.
 * `pattern when text` is for the rule whose `when` holds that text.
 */
export const RUNNERS = [javascript, python, oldPython, php, ruby, java, go, csharp, rust];

/** `hinders`, `unrelated` and `judged` leave a sink undecided, and so claim nothing. */
function canClear({ clears, only, without, entities, ensures, template }) {
  return (only ?? without ?? entities ?? template) !== undefined || clears.length + ensures.length > 0;
}

function trialsOf(runner, section) {
  return Object.entries(runner[section] ?? {}).flatMap(([key, code]) => {
    const [pattern, when] = key.split(' when ');
    return expandPattern(pattern).map((symbol) => {
      const parts = symbol.split('.');
      const [$O, $F, $P, $N] = [parts.slice(0, -1).join('.'), parts[0], parts.at(-2), parts.at(-1)];
      const names = { $S: runner.spell?.(symbol) ?? symbol, $O, $F, $P, $N };
      return { symbol, when, runner, code: code.replace(/\$[SOFPN]\b/g, (name) => names[name]) };
    });
  });
}

/** One for each symbol of each rule that can clear a sink. It has a `runner` and its `code` if there is a trial. */
export function claimsOf(language, sources) {
  return ['sanitizers', 'guards'].flatMap((section) => {
    const trials = RUNNERS.filter((runner) => runner.language === language).flatMap((one) => trialsOf(one, section));
    const fits = (rule, { when }) => (when ? JSON.stringify(rule.when ?? '').includes(when) : !rule.when);
    return sources
      .flatMap(({ file }) => file[section].filter(canClear))
      .flatMap((rule) =>
        rule.symbol.map((symbol) => {
          const { runner, code } = trials.find((trial) => trial.symbol === symbol && fits(rule, trial)) ?? {};
          return { language, symbol, rule, isGuard: section === 'guards', runner, code };
        }),
      );
  });
}

export function allClaims(languages = new Set(RUNNERS.map(({ language }) => language))) {
  return [...languages].flatMap((language) => {
    const own = builtInRules(new URL(`../../dist/code/languages/${language}/rules/`, import.meta.url));
    return claimsOf(language, language === 'javascript' ? [...sharedRules(), ...own] : own);
  });
}
