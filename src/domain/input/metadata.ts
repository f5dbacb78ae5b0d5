import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { isStorable, UNSTORABLE } from "./values.ts";

const TOO_LARGE = `must be at most ${LIMITS.metadataBytes} bytes as JSON`;

/** Any JSON that comes back from the database as it went in. */
export const metadata = z.unknown().transform((value, context): unknown => {
  const problem = problemIn(value, 0, { bytes: LIMITS.metadataBytes });
  const json = problem ? "null" : JSON.stringify(value);
  if (problem) context.addIssue(problem);
  if (Buffer.byteLength(json) > LIMITS.metadataBytes) context.addIssue(TOO_LARGE);
  // Parsed again so that it compares equal to the stored value: plain objects, and no -0.
  return JSON.parse(json);
});

/** Stops once `room` is surely spent: a literal that repeats a variable can stand for gigabytes. */
function problemIn(value: unknown, depth: number, room: { bytes: number }): string | undefined {
  room.bytes -= typeof value === "string" ? 1 + value.length : 1;
  if (room.bytes < 0) return TOO_LARGE;
  if (typeof value === "string") return isStorable(value) ? undefined : UNSTORABLE;
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    return "must not hold a number beyond 2^53, which JSON would round; send it as a string";
  }
  if (typeof value !== "object" || value === null) return undefined;
  if (depth === LIMITS.metadataDepth) return `must nest at most ${LIMITS.metadataDepth} deep`;

  const parts = Array.isArray(value) ? (value as unknown[]) : Object.entries(value).flat();
  for (const part of parts) {
    const problem = problemIn(part, depth + 1, room);
    if (problem) return problem;
  }
  return undefined;
}
