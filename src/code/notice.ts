import type { Confidence, SettingVerdict, Severity } from './results.js';

export type SeenSetting = Omit<SettingVerdict, 'rule' | 'file'> & { category: string };

/** A flaw that one file shows by itself. It is cached with the file's summary, and holds no secret. */
export interface Notice {
  category: string;
  line: number;
  /** What was seen on the line, such as "SECRET_KEY is set to a literal". */
  note: string;
  confidence?: Confidence;
  severity?: Severity;
  cwe?: number;
  /** Other lines of the file that show the same flaw. */
  also?: number[];
}
