// The part of `audit` that only a model needs: its progress, and Ctrl-C as a stop that still gives the report.

import type { AuditResult } from '../../app/audit.js';
import { auditWithModel, type ModelAuditRequest, previewReview } from '../../app/audit-model.js';
import type { ReviewedItem } from '../../audit/report/review.js';
import { escapeLine } from '../../core/escape.js';
import { counted } from '../../core/numbers.js';
import { describeSpend, type Spend } from '../../core/usage.js';
import type { Store } from '../../store/store.js';
import { untilInterrupted } from '../interrupt.js';
import { budgetOf, type ModelFlags } from '../model-options.js';
import { note } from '../output.js';

export function runWithModel(
  store: Store,
  request: ModelAuditRequest & ModelFlags & { dryRun?: boolean },
): Promise<AuditResult> {
  if (request.dryRun) return previewReview(store, request);
  let spent = 'nothing spent';
  const onEvent: ModelAuditRequest['onEvent'] = (type, data) => {
    request.onEvent?.(type, data);
    if (type === 'spend') spent = describeSpend((data as { total: Spend }).total);
    if (type === 'dispatch') {
      const { items = 0, slice_tokens: tokens = 0, claims } = data as Record<string, number | undefined>;
      if (claims) note(`Verify    ${counted(claims, 'claim')}`);
      else note(`Queue     ${counted(items, 'item')}, ${counted(tokens, 'token')} of code`);
    }
    if (type === 'item') {
      const { status, reason, cached, done, total } = data as ReviewedItem & { done: number; total: number };
      if (status === 'failed') note(escapeLine(`warning: an item failed: ${reason}`));
      if (status === 'reviewed' && (!cached || done === total)) note(`Review    ${done} of ${total}; ${spent}`);
    }
  };
  const onStart = (runId: string): void => note(`Run       ${runId}`);
  return untilInterrupted((signal) =>
    auditWithModel(store, { ...request, budget: budgetOf(request), onStart, onEvent, signal }),
  );
}
