export type FaultCode =
  | "UNAUTHENTICATED"
  | "FORBIDDEN"
  | "RATE_LIMITED"
  | "OVERLOADED"
  | "UNAVAILABLE"
  | "TOO_COMPLEX"
  | "PRECONDITION_FAILED"
  | "BAD_USER_INPUT"
  | "BAD_REQUEST"
  | "INTERNAL_SERVER_ERROR";

/** A failure outside the coupon rules. Its message is safe to show to the caller. */
export class Fault extends Error {
  readonly code: FaultCode;
  /** Set only if the same request may succeed later. */
  readonly retryAfterSeconds: number | undefined;

  constructor(
    code: FaultCode,
    message: string,
    options: ErrorOptions & { retryAfterSeconds?: number } = {},
  ) {
    super(message, options);
    this.code = code;
    this.retryAfterSeconds = options.retryAfterSeconds;
  }
}

/** A concurrent writer got in the way. Nothing was written, so the work can be run again. */
export class Contention extends Error {}

/** A concurrent writer held a lock for longer than the write would wait. */
export class LockTimeout extends Contention {}

/** The database refused something in the write, and rolled all of it back. */
export class Rejection extends Error {}

export function overloaded(): Fault {
  return new Fault("OVERLOADED", "The service is at capacity and did nothing. Try again shortly.", {
    retryAfterSeconds: 1,
  });
}

export function unavailable(what: string, cause: unknown): Fault {
  const message = `${what} is not answering. A write may or may not have taken effect: send it again with the same idempotency key, order id or version.`;
  return new Fault("UNAVAILABLE", message, { cause, retryAfterSeconds: 1 });
}

/** Something that the person running a command can put right. It is shown without a stack. */
export class OperatorError extends Error {}
