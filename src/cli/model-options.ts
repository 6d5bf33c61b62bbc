import { type Command, InvalidArgumentError } from 'commander';
import { MAX_BUDGET_SECONDS } from '../agent/limits.js';
import type { Price } from '../agent/model/prices.js';
import { parseDollars } from '../core/numbers.js';
import { choiceOption, wholeNumber } from './options.js';

/** What `addModelOptions` adds to a command's options. */
export interface ModelFlags {
  model?: string;
  baseUrl?: string;
  toolProtocol?: 'native' | 'text';
  outputTokens?: number;
  price?: Price;
  maxSteps?: number;
  maxToolCalls?: number;
  maxTokens?: number;
  maxCost?: number;
  maxSeconds?: number;
}

/** The flags that say where a model is. They are `connectModel`'s options, by the same names. */
export function addEndpointOptions(command: Command): Command {
  const protocol = choiceOption('--tool-protocol <protocol>', 'text, for a model with no tool calls of its own', [
    'native',
    'text',
  ]);
  return command
    .option('--model <provider/name>', 'anthropic/NAME, openai/NAME or openai-compatible/NAME')
    .option('--base-url <url>', "the provider's address, such as http://127.0.0.1:11434/v1")
    .addOption(protocol);
}

/** The flags of every command that can work with a model. */
export function addModelOptions(command: Command): Command {
  return addEndpointOptions(command)
    .option('--output-tokens <n>', 'the most tokens in one reply', wholeNumber(1))
    .option('--price <input,output>', "the model's price, in US dollars for a million tokens", price)
    .option('--max-steps <n>', 'stop after this many model turns', wholeNumber(1))
    .option('--max-tool-calls <n>', 'stop after this many tool calls', wholeNumber(0))
    .option('--max-tokens <n>', 'stop at this many tokens, in and out', wholeNumber(1))
    .option('--max-cost <dollars>', 'stop at this cost; the model needs a price', dollars)
    .option('--max-seconds <n>', 'stop after this long', wholeNumber(1, MAX_BUDGET_SECONDS));
}

/** The budget that the flags give. A limit that was not given is absent, so the result can be spread over defaults. */
export function budgetOf(
  flags: ModelFlags,
): Partial<Record<'steps' | 'toolCalls' | 'tokens' | 'cost' | 'seconds', number>> {
  const { maxSteps: steps, maxToolCalls: toolCalls, maxTokens: tokens, maxCost: cost, maxSeconds: seconds } = flags;
  const limits = Object.entries({ steps, toolCalls, tokens, cost, seconds });
  return Object.fromEntries(limits.filter(([, limit]) => limit !== undefined));
}

function dollars(value: string): number {
  const amount = parseDollars(value) ?? 0;
  if (amount > 0) return amount;
  throw new InvalidArgumentError('Use an amount of US dollars above zero, such as 0.50.');
}

function price(value: string): Price {
  const [input, output, ...more] = value.split(',').map((part) => parseDollars(part.trim()));
  if (input !== undefined && output !== undefined && more.length === 0) return { input, output };
  throw new InvalidArgumentError('Use the prices of input and of output, such as 3,15.');
}
