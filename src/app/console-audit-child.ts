// The process in which the console runs one audit. Its arguments are the store's folder and the order, as JSON.
import { messageOf, ProbativeError } from '../core/errors.js';
import { Store } from '../store/store.js';
import { auditProject } from './audit.js';
import type { AuditNews, AuditOrder } from './console-audit-runner.js';

const PROGRESS_STEPS = 100;

const [home, orderText = '{}'] = process.argv.slice(2);
const { goal, ...request } = JSON.parse(orderText) as AuditOrder;
const tell = (news: AuditNews): Promise<unknown> => new Promise((sent) => process.send?.(news, sent));
const store = new Store(home);
try {
  const onProgress = (done: number, total: number): void => {
    if (done === total || done % Math.ceil(total / PROGRESS_STEPS) === 0) void tell({ progress: { done, total } });
  };
  const watched = { ...request, onStart: (run: string) => void tell({ run }), onProgress };
  if (request.model === undefined || goal === 'map') await auditProject(store, watched, goal);
  else await (await import('./audit-model.js')).auditWithModel(store, watched);
} catch (error) {
  const { code, fix } = error instanceof ProbativeError ? error : { code: 'internal', fix: 'Report this as a bug.' };
  await tell({ failure: { code, message: messageOf(error), fix } });
} finally {
  store.close();
  process.disconnect?.();
}
