// What the providers' stop reasons mean. Any that is not named here ends a whole answer.

export type EarlyStop = 'output_limit' | 'refusal' | 'content_filter' | 'provider';

const REASONS: Record<EarlyStop, string[]> = {
  output_limit: ['length', 'max_tokens', 'max_output_tokens', 'model_context_window_exceeded', 'incomplete'],
  refusal: ['refusal'],
  content_filter: [
    'content_filter',
    'content_filtered',
    'guardrail_intervened',
    'sensitive',
    'safety',
    'recitation',
    'blocklist',
    'prohibited_content',
    'spii',
    'model_armor',
    'jailbreak',
    'image_safety',
    'image_prohibited_content',
    'image_recitation',
  ],
  provider: [
    'error',
    'failed',
    'cancelled',
    'other',
    'language',
    'malformed_function_call',
    'unexpected_tool_call',
    'too_many_tool_calls',
    'insufficient_system_resource',
  ],
};

export function earlyStopOf(finishReason = ''): EarlyStop | undefined {
  return (Object.keys(REASONS) as EarlyStop[]).find((stop) => REASONS[stop].includes(finishReason.toLowerCase()));
}
