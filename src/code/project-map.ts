// What Recon knows of a project. These shapes are printed as JSON, so their fields are a promise.

export interface ProjectMap {
  tech_stack: TechStack;
  entry_points: EntryPoint[];
  sink_inventory: Sink[];
  coverage_report: CoverageReport;
  manifests: { path: string; type: string }[];
}

export interface TechStack {
  languages: string[];
  frameworks: string[];
  databases: string[];
}

export const ENTRY_TYPES = ['http', 'graphql', 'rpc', 'websocket', 'cron', 'queue', 'cli', 'mcp_tool'] as const;
export type EntryType = (typeof ENTRY_TYPES)[number];

export interface EntryPoint {
  type: EntryType;
  /** Where the entry point is registered. */
  file: string;
  line: number;
  /** Upper-case, and `ANY` where none is fixed. */
  method: string;
  /** With the prefixes of every router above it. */
  path: string;
  framework: string;
  /** The function that serves it, where that is known. */
  handler?: FunctionSpan;
  /** Names of the middleware, decorators and annotations in front of the handler. */
  middleware: string[];
}

export interface FunctionSpan {
  file: string;
  name: string;
  line: number;
  end_line: number;
}

export interface Sink {
  id: string;
  file: string;
  line: number;
  column: number;
  sink_symbol: string;
  category: string;
  resolution: 'resolved' | 'by_name' | 'text';
}

export interface BlindSpot {
  file: string;
  line?: number;
  reason: string;
  kind:
    | 'unsupported_language'
    | 'parse_error'
    | 'unreadable'
    | 'oversized'
    | 'minified'
    | 'broken_manifest'
    | 'dynamic_call'
    | 'no_entry_point'
    | 'no_input'
    | 'bound'
    | 'engine_fault';
}

export interface CoverageReport {
  files_scanned: number;
  files_skipped: number;
  sinks_found: number;
  /** The share of source lines analysed. */
  ratio: number;
  skipped: { path: string; reason: string }[];
  blind_spots: BlindSpot[];
  engine_contributions: Record<string, number>;
  /** The same for entry points. Present once a model has added one. */
  entry_point_contributions?: Record<string, number>;
}
