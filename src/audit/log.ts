/** Appends an event to the run. What it is given must be masked, and small. */
export type Log = (type: AuditEventType, data: object) => void;

export type AuditEventType =
  | 'step'
  | 'files'
  | 'tool_call'
  | 'redispatch'
  | 'handoff'
  | 'analysis'
  | 'scanner'
  | 'rejected'
  | 'dispatch'
  | 'ledger'
  | 'agent'
  | 'answer_kept'
  | 'spend'
  | 'item'
  | 'base'
  | 'warning'
  | 'report';
