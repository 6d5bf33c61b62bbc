import { calcPrice, type PriceCalculation } from '@pydantic/genai-prices';
import { z } from 'zod';
import { ProbativeError } from '../../core/errors.js';
import { probativeHome } from '../../core/home.js';
import { parseDollars } from '../../core/numbers.js';
import { loadSettings } from '../../core/settings.js';
import { NO_USAGE, type Usage } from '../../core/usage.js';

const perMillion = z.preprocess(
  (price) => (typeof price === 'string' ? (parseDollars(price) ?? price) : price),
  z.number().nonnegative(),
);
const overridesSchema = z.record(
  z.string(),
  z.strictObject({
    input: perMillion,
    output: perMillion,
    cache_read: perMillion.optional(),
    cache_write: perMillion.optional(),
    cache_write_hour: perMillion.optional(),
  }),
);

/** US dollars per million tokens, by `NAME` or `PROVIDER/NAME`. */
export type PriceOverrides = z.output<typeof overridesSchema>;

/** Who serves a model decides its price. With neither `baseUrl` nor `provider`, the name alone decides. */
export interface PricedModel {
  name: string;
  /** Such as `anthropic`, `openai` or `google`. For `openai-compatible`, only a known `baseUrl` gives a price. */
  provider?: string;
  baseUrl?: string;
}

export type Price = PriceOverrides[string];

/** The working folder may have come with someone else's code, so its prices are kept apart from the user's own. */
export interface PriceTables {
  own: PriceOverrides;
  folder: PriceOverrides;
}

/** The `prices` sections of `probative.yaml` in the store's folder and in the working folder. */
export function loadPriceTables(folder?: string): PriceTables {
  return { own: loadOwnPrices(), folder: loadSettings('prices', overridesSchema, folder) };
}

/** Both as one table, for a report. */
export function loadPriceOverrides(folder?: string): PriceOverrides {
  return mergedPrices(loadPriceTables(folder));
}

function loadOwnPrices(): PriceOverrides {
  const home = probativeHome();
  try {
    return loadSettings('prices', overridesSchema, home);
  } catch (error) {
    if (!(error instanceof ProbativeError)) throw error;
    throw new ProbativeError(error.code, `In ${home}: ${error.message}`, error.fix);
  }
}

export function mergedPrices({ own, folder }: PriceTables): PriceOverrides {
  return Object.fromEntries(
    [own, folder].flatMap((table) => Object.entries(table).map(([name, price]) => [name.toLowerCase(), price])),
  );
}

/** What usage costs in a report, and what it counts for against a limit, where the folder's price can only add to it. */
export function costsOf(
  model: PricedModel,
  tables: PriceTables,
): Record<'costOf' | 'costUnderLimit', (usage: Usage) => number | null> {
  const both = mergedPrices(tables);
  return {
    costOf: (usage) => costOf(model, usage, both),
    costUnderLimit(usage) {
      const known = costOf(model, usage, tables.own);
      return known === null ? null : Math.max(known, costOf(model, usage, both) ?? 0);
    },
  };
}

/** US dollars, or null for a model with no known price. */
export function costOf(model: PricedModel, usage: Usage, overrides: PriceOverrides = {}, at?: Date): number | null {
  const prefixes = [`${model.provider}/`, `${vendorOf(model.provider)}/`, ''];
  const keys = prefixes.map((prefix) => (prefix + model.name).toLowerCase());
  const [price] = keys.flatMap((key) =>
    Object.entries(overrides).flatMap(([name, entry]) => (name.toLowerCase() === key ? [entry] : [])),
  );
  if (!price) return lookUp(model, usage, at)?.total_price ?? null;

  const hour = Math.min(usage.cacheWriteHour ?? 0, usage.cacheWrite);
  const writePrice = price.cache_write ?? price.input;
  const microdollars =
    Math.max(0, usage.input - usage.cacheRead - usage.cacheWrite) * price.input +
    usage.cacheRead * (price.cache_read ?? price.input) +
    (usage.cacheWrite - hour) * writePrice +
    hour * (price.cache_write_hour ?? writePrice) +
    usage.output * price.output;
  return microdollars / 1e6;
}

export function contextWindowOf(model: PricedModel): number | undefined {
  return lookUp(model, NO_USAGE)?.model.context_window;
}

function vendorOf(provider: string | undefined): string | undefined {
  return provider === 'openai-responses' ? 'openai' : provider;
}

function lookUp({ name, provider, baseUrl }: PricedModel, usage: Usage, timestamp?: Date): PriceCalculation | null {
  const tokens = {
    input_tokens: usage.input,
    output_tokens: usage.output,
    cache_read_tokens: usage.cacheRead,
    cache_write_tokens: usage.cacheWrite,
    cache_write_1h_tokens: usage.cacheWriteHour ?? 0,
  };
  try {
    const byAddress = baseUrl === undefined ? null : calcPrice(tokens, name, { providerApiUrl: baseUrl, timestamp });
    if (byAddress || provider === 'openai-compatible') return byAddress;
    return calcPrice(tokens, name, { providerId: vendorOf(provider), timestamp });
  } catch {
    // The library refuses counts that contradict each other. They have no price.
    return null;
  }
}
