// What the access map concludes. It names lines and holds no source text: the audit adds the quotes.
import type { EntryPoint } from '../project-map.js';
import type { AccessLevel, Hop } from '../results.js';

/** Roles or permissions, any one of which will do. */
export interface Requirement {
  anyOf: string[];
  /** They are names of the project's fields or functions, which a refactoring may change. */
  areNames?: true;
  /** Only some requests to the route need it. */
  sometimes?: true;
  evidence: Hop[];
}

/** A place on a route where it matters who the caller is. The gate counts them. */
export interface Check {
  /**
   * `owner` refuses a member and `stranger` a stranger. `question` is any test that may refuse.
   * `scope` narrows the look-up of a record that the request chooses, and `listing` any other.
   * `bypass` is a setting that is off by default, and would lift a guard.
   */
  kind: 'owner' | 'stranger' | 'scope' | 'listing' | 'question' | 'bypass';
  /** For `owner`: the roles that get past it. */
  waivedFor?: string[];
  /** For `owner`, `scope` and `listing`: some path leads around it. */
  isSwitchable?: true;
  evidence: Hop[];
}

export interface Access {
  level: AccessLevel;
  /** The caller needs each of them. */
  requirements: Requirement[];
  /** From where the guard is attached to where it refuses. For an open route, its declaration. */
  evidence: Hop[];
  checks?: Check[];
  /** Where the record is tied to the caller. */
  ownerCheck?: Hop;
  /** The project says that anyone may call it. */
  declaredPublic?: true;
  /** For `unknown`: a guard was seen, and may not apply. */
  mayBeGuarded?: true;
  /** A refusal that the client avoids by setting a cookie, header or parameter. */
  trustsClient?: Hop[];
  /** A record that the request chooses, and that nothing relates to the caller. */
  looseRecord?: Hop[];
  /** It writes to a store, starts a process or removes a file. */
  acts?: true;
}

export interface RouteAccess extends Access {
  point: EntryPoint;
}
