// One budget for all the agents of an audit. Each holds back the price of its next request, so that agents which
// run side by side cannot together pass a limit that each alone would keep.
import type { Model } from '../../agent/model/model.js';
import { addSpend, NO_SPEND, NO_USAGE, type Spend } from '../../core/usage.js';
import type { ReviewStop } from '../report/review.js';
import { REPLY_TOKENS } from './limits.js';

export type ReviewBudget = Partial<Record<'steps' | 'toolCalls' | 'tokens' | 'cost' | 'seconds', number>>;
export type BudgetStop = Extract<ReviewStop, 'budget_steps' | 'budget_tool_calls' | 'budget_tokens' | 'budget_cost'>;

export class Meter {
  spend: Spend = NO_SPEND;
  private toolCalls = 0;
  /** Input that a provider may have billed without saying so. It counts against the budget, and is not reported. */
  private unreportedTokens = 0;
  private readonly held = new Map<object, number>();

  constructor(
    private readonly model: Pick<Model, 'costOf'>,
    private readonly budget: ReviewBudget,
  ) {}

  /** Holds room for one request of the agent's, or names the limit that leaves none. */
  hold(agent: object, inputTokens: number): BudgetStop | undefined {
    if (this.held.has(agent)) return undefined;
    const { steps = Infinity, tokens = Infinity, cost = Infinity } = this.budget;
    const { spend } = this;
    const requests = this.held.size + 1;
    const input = [...this.held.values()].reduce((total, held) => total + held, inputTokens + this.unreportedTokens);
    const output = requests * REPLY_TOKENS;
    if (spend.requests + requests > steps) return 'budget_steps';
    if (spend.input + spend.output + input + output > tokens) return 'budget_tokens';
    if ((spend.cost ?? 0) + (this.model.costOf({ ...NO_USAGE, input, output }) ?? 0) > cost) return 'budget_cost';
    this.held.set(agent, inputTokens);
    return undefined;
  }

  release(agent: object): void {
    this.held.delete(agent);
  }

  charge(spend: Spend, estimatedInput: number): void {
    this.spend = addSpend(this.spend, spend);
    this.unreportedTokens += spend.unreported * estimatedInput;
  }

  /** False once the calls are used up. */
  takeToolCall(): boolean {
    return ++this.toolCalls <= (this.budget.toolCalls ?? Infinity);
  }
}
