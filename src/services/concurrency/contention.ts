import { Contention } from "../../domain/fault.ts";
import { conflict, type Conflict } from "../../domain/result.ts";

/** For `catch`: a wait that ran out is an ordinary refusal, and anything else is still an error. */
export function asContended(error: unknown): Conflict {
  if (error instanceof Contention) return conflict("CONTENDED");
  throw error;
}
