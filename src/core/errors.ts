/** The command line's exit codes. Where two apply, `gateFailed` beats `incomplete`. */
export const EXIT = { done: 0, gateFailed: 1, badInput: 2, incomplete: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** A failure that a user can act on: the message says what happened and where, `fix` says what to do next. */
export class ProbativeError extends Error {
  override readonly name = 'ProbativeError';
  /** Stable and machine-readable, such as `path_not_found`. */
  readonly code: string;
  readonly fix: string;
  readonly exitCode: ExitCode;

  constructor(code: string, message: string, fix: string, options: { exitCode?: ExitCode; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.code = code;
    this.fix = fix;
    this.exitCode = options.exitCode ?? EXIT.badInput;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `ENOENT`-style code of a system error, if it has one. */
export function systemCodeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
