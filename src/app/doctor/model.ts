import { z } from 'zod';
import { connectModel, type ModelOptions } from '../../agent/model/connect.js';
import type { ModelFailure } from '../../agent/model/model.js';
import { defineTool } from '../../core/tool.js';
import { describeSpend } from '../../core/usage.js';
import { absent, type Check, check, failed, ok } from './check.js';

export type ModelChoice = Partial<Pick<ModelOptions, 'model' | 'baseUrl' | 'toolProtocol'>>;

/** A local server may first have to load the model. */
const TIMEOUT_MS = 120_000;
/** Room for a model that reasons before it calls. */
const OUTPUT_TOKENS = 2000;

const READY = defineTool({
  name: 'ready',
  description: 'Says that you are ready.',
  readOnly: true,
  input: z.object({}),
  run: () => '',
});

const TRY_LATER = 'Try again later.';
const FIXES: Record<ModelFailure['kind'], string> = {
  auth: 'Set a key that this endpoint accepts.',
  network: 'Start the server, or correct --base-url.',
  rejected: "Check the model's name, --base-url and your account's credit.",
  cut: 'Check that --base-url is an API of the provider that --model names.',
  aborted: `It gave no whole answer in ${TIMEOUT_MS / 1000} s. Check that the server is not overloaded.`,
  overflow: "Give the server's model a larger context.",
  refusal: 'Try another model.',
  rate_limit: TRY_LATER,
  server: TRY_LATER,
};

/** One small request, which the model must answer with a tool call: nothing here works with a model that cannot. */
export function checkModel({ model: name, baseUrl, toolProtocol }: ModelChoice): Promise<Check> {
  return check('model', FIXES.rejected, async () => {
    if (name === undefined) {
      return absent(
        'None was named. Only `run` and the options that take --model need one',
        'Add --model PROVIDER/NAME.',
      );
    }
    const model = await connectModel({ model: name, baseUrl, toolProtocol, outputTokens: OUTPUT_TOKENS });
    const request = {
      system: 'This is a test of the connection.',
      messages: [{ role: 'user' as const, text: `Call the tool named ${READY.name}.` }],
      tools: [READY],
      cache: false,
    };
    const { reply, failure, spend, milliseconds } = await model.send(request, {
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (failure) return failed(failure.message, FIXES[failure.kind]);
    if (!reply.calls.some((call) => call.name === READY.name)) {
      const fix = toolProtocol === 'text' ? 'Try a larger model.' : 'Try --tool-protocol text, or another model.';
      return failed(`${model.id} answered, but did not call the tool that it was asked to.`, fix);
    }
    return ok(`${model.id} called a tool in ${(milliseconds / 1000).toFixed(1)} s: ${describeSpend(spend)}`);
  });
}
