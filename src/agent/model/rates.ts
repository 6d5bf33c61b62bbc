import { NO_USAGE, type Usage } from '../../core/usage.js';
import type { Pricing } from './model.js';
import type { Price } from './prices.js';

/** Too few to reach a provider's dearer tier for long requests. */
const TOKENS = 1000;

/** The rates at which a model is charged, wherever they came from. Null if it is unpriced. */
export function ratesOf(model: Pricing): Price | null {
  if (model.costOf(NO_USAGE) === null) return null;
  const rate = (usage: Partial<Usage>): number => ((model.costOf({ ...NO_USAGE, ...usage }) ?? 0) * 1e6) / TOKENS;
  return {
    input: rate({ input: TOKENS }),
    output: rate({ output: TOKENS }),
    cache_read: rate({ input: TOKENS, cacheRead: TOKENS }),
    cache_write: rate({ input: TOKENS, cacheWrite: TOKENS }),
    cache_write_hour: rate({ input: TOKENS, cacheWrite: TOKENS, cacheWriteHour: TOKENS }),
  };
}
