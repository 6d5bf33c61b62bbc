import type { Confidence, SettingVerdict, Severity } from './results.js';

export type SeenSetting = Omit<SettingVerdict, 'rule' | 'file'> & { category: string };

/** A credential that is low only because it is written for development. */
export interface DevelopmentSecret {
  names: string[];
  /** The class that holds it, where that class's name tells its use. */
  owner?: string;
  /** What it has if deployed code uses it after all. */
  confidence?: Confidence;
}

/** A flaw that one file shows by itself. It is cached with the file's summary, and holds no secret. */
export interface Notice {
  category: string;
  line: number;
  /** What was seen on the line, such as "SECRET_KEY is set to a literal". */
  note: string;
  /** What to write instead, where the line itself tells. */
  advice?: string;
  confidence?: Confidence;
  severity?: Severity;
  cwe?: number;
  /** Other lines of the file that show the same flaw. */
  also?: number[];
  development?: DevelopmentSecret;
}
