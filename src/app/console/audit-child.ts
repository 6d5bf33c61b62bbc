// The process in which the console runs one audit. Its arguments are the store's folder and the order, as JSON.
import { EXIT, messageOf, ProbativeError } from '../../core/errors.js';
import { Store } from '../../store/store.js';
import { auditProject } from '../audit.js';
import type { AuditNews, AuditOrder, ReportOrder } from './audit-runner.js';

const PROGRESS_STEPS = 100;

const [home, orderText = '{}'] = process.argv.slice(2);
const order = JSON.parse(orderText) as AuditOrder | ReportOrder;
const tell = (news: AuditNews): Promise<unknown> => new Promise((sent) => process.send?.(news, sent));

async function audit(store: Store, { goal, ...request }: AuditOrder): Promise<void> {
  const onProgress = (done: number, total: number): void => {
    if (done === total || done % Math.ceil(total / PROGRESS_STEPS) === 0) void tell({ progress: { done, total } });
  };
  const watched = { ...request, onStart: (run: string) => void tell({ run }), onProgress };
  if (request.model === undefined || goal === 'map') await auditProject(store, watched, goal);
  else await (await import('../audit-model.js')).auditWithModel(store, watched);
}

let store: Store | undefined;
try {
  store = new Store(home);
  if ('review' in order) {
    await (await import('../review/review.js')).reportReview(store, order.review);
    await tell({ reported: order.review });
  } else await audit(store, order);
} catch (error) {
  const bug = { code: 'internal', fix: 'Report this as a bug.', exitCode: EXIT.incomplete };
  const { code, fix, exitCode } = error instanceof ProbativeError ? error : bug;
  await tell({ failure: { code, message: messageOf(error), fix, exitCode } });
} finally {
  store?.close();
  process.disconnect?.();
}
