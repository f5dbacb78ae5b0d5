import { customAlphabet } from "nanoid";
import type { ChangeFragment, ErrorCode, RefusalFragment } from "./operations.generated.ts";
import { refresh } from "./read.ts";
import { Fault, request, type Operation } from "./request.ts";

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP. */
export const newIdempotencyKey: () => string = customAlphabet("0123456789abcdef", 32);

const NOT_CONFIRMED =
  "The service did not answer, so this may or may not have gone through. It is safe to try again.";

/** The coupon rules turned a write down, and nothing changed. */
export class Refused extends Error {
  readonly code: ErrorCode;
  readonly problems: { path: string[]; message: string }[];

  constructor(refusal: RefusalFragment) {
    super(refusal.message);
    this.code = refusal.code;
    this.problems = "problems" in refusal ? refusal.problems : [];
  }
}

/** Sends a mutation, and resolves with its result, whether a success or a refusal. */
export async function send<Result, Variables>(
  operation: Operation<{ result: Result | null }, Variables>,
  variables: NoInfer<Variables>,
): Promise<Result> {
  try {
    // It is null only beside an error, for which `request` rejects.
    return (await request(operation, variables)).result as Result;
  } catch (error) {
    throw error instanceof Fault && error.isOutage ? new Fault(error.code, NOT_CONFIRMED) : error;
  }
}

type Success<Result> = Exclude<Result, RefusalFragment>;

export function accepted<Result extends object>(result: Result): Success<Result> {
  if ("code" in result) throw new Refused(result as unknown as RefusalFragment);
  return result as Success<Result>;
}

/** Sends a mutation that must succeed, and brings the page up to date. */
export async function write<Result extends object, Variables>(
  operation: Operation<{ result: Result | null }, Variables>,
  variables: NoInfer<Variables>,
): Promise<Success<Result>> {
  return accepted(await send(operation, variables).finally(refresh));
}

/** Repeats a bounded change until it has no more to do, and resolves with how many it changed. */
export async function writeAll<Variables>(
  operation: Operation<{ result: ChangeFragment | null }, Variables>,
  variables: NoInfer<Variables>,
  onProgress: (changed: number) => void,
): Promise<number> {
  try {
    for (let total = 0; ; onProgress(total)) {
      const { changed, hasMore } = accepted(await send(operation, variables));
      total += changed;
      if (!hasMore) return total;
    }
  } finally {
    refresh();
  }
}
