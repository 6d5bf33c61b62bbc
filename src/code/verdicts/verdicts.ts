// One verdict for each sink. `cleared` always has a positive reason; whatever is left is `undecided`.

import type { Doubt, Observation } from '../flow/recorder.js';
import { type LoadedFile, splitFunctionId } from '../index/program.js';
import type { Site } from '../inventory/sites.js';
import { lineOf } from '../ir/position.js';
import { isProductFile } from '../names/paths.js';
import { remembering } from '../names/words.js';
import type { Cause, SinkVerdict } from '../results.js';
import type { MergedRecords } from './merged.js';
import type { UnreadCallers } from './unread-callers.js';

const OTHER_RECEIVER = "other receiver: what is called here is not the sink's function";

type Decision = Pick<SinkVerdict, 'verdict' | 'reason' | 'cause'>;

const undecided = (cause: Cause, reason: string): Decision => ({ verdict: 'undecided', reason, cause });
const cleared = (reason: string): Decision => ({ verdict: 'cleared', reason });

export class Judge {
  /** Functions that some code calls which is itself uncalled or called so: not those that only call each other. */
  private readonly called = new Set<string>();

  constructor(
    private readonly records: MergedRecords,
    private readonly files: ReadonlyMap<string, LoadedFile>,
    private readonly unread: UnreadCallers,
  ) {
    const isProduct = remembering(isProductFile);
    const isInProduct = (id: string): boolean => isProduct(splitFunctionId(id).path);
    const isUncalled = (id: string): boolean =>
      ![...(records.callers.get(id) ?? [])].some((caller) => isInProduct(caller) || !isInProduct(id));
    const pending = new Set([...records.callees.keys()].filter(isUncalled));
    for (const caller of pending) {
      for (const callee of records.callees.get(caller) ?? []) {
        // What a test passes says nothing of what the program's own callers do.
        if (callee === caller || (isInProduct(callee) && !isInProduct(caller))) continue;
        this.called.add(callee);
        pending.add(callee);
      }
    }
  }

  decide(
    file: LoadedFile,
    site: Pick<Site, 'at' | 'function' | 'literal' | 'passed'>,
    seen: Observation | undefined,
  ): Decision {
    const { records } = this;
    const { hit } = seen ?? {};
    if (hit) {
      const [first] = hit.steps;
      return {
        verdict: 'reached',
        reason: `input from ${hit.source} reaches it, by a path that starts at ${first?.file}:${lineOf(first?.at ?? 0)}`,
      };
    }
    const holder = file.functionId(site.function);
    if (!site.literal && records.faulted.has(holder))
      return undecided('engine_fault', 'the engine failed in its function');
    if (seen?.unknown) return undecided(seen.unknown.cause, `the value comes from ${seen.unknown.what}`);
    for (const [id, parameter] of Object.entries(seen?.parameters ?? {})) {
      const gap = this.gapInCallers(id);
      if (gap) return undecided(gap.cause, `the value comes from ${parameter}, and ${gap.what}`);
    }
    const isVisited = records.visited.has(`${file.path}:${site.at}`);
    if (site.literal && !seen) return cleared(isVisited ? OTHER_RECEIVER : 'constant: the argument is a literal');
    if (!site.literal && records.interrupted.has(holder))
      return undecided('bound', 'the analysis of its function stopped at a bound');
    if (seen?.harmless) return cleared(seen.harmless);
    if (seen)
      return cleared(
        Object.keys(seen.parameters).length > 0
          ? 'constant: every caller passes a harmless value'
          : 'constant: no input is in the value',
      );
    if (site.passed) return undecided('no_caller', 'the function is handed on as a value, and called elsewhere');
    if (isVisited) return cleared(OTHER_RECEIVER);
    return records.finished.has(holder) && site.function > 0
      ? cleared('dead branch: no path through its function gets here')
      : undecided('no_caller', 'the analysis did not get here');
  }

  /** Why the callers that were seen may not be all that the function gets. */
  private gapInCallers(id: string): Doubt | undefined {
    const { records } = this;
    const { path, index } = splitFunctionId(id);
    const file = this.files.get(path);
    const name = file?.facts.functions[index]?.name;
    if (!this.called.has(id)) {
      // The source may well have a caller, such as a JSX element, that the analysis does not follow.
      const use = file?.facts.template && index === 0 ? 'renders the template' : `calls ${name || 'its function'}`;
      return { cause: 'no_caller', what: `the analysis did not trace what ${use}` };
    }
    if (records.handedOver.has(id))
      return { cause: 'no_caller', what: 'a library or other code that holds its function may call it' };
    if (records.cut.has(id) || [...(records.callers.get(id) ?? [])].some((caller) => records.interrupted.has(caller)))
      return { cause: 'bound', what: 'not every caller was followed' };
    const caller = file && this.unread.of(file, index);
    if (caller) return { cause: 'not_parsed', what: `${caller} may call it in code that was not read` };
    return name && records.hasUnresolvedCall(name, file)
      ? { cause: 'no_caller', what: `a call of ${name} elsewhere could not be resolved` }
      : undefined;
  }
}
