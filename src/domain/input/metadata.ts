import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { isStorable, UNSTORABLE } from "./values.ts";

/** Any JSON that comes back from the database as it went in. */
export const metadata = z.unknown().transform((value, context): unknown => {
  const problem = problemIn(value, 0);
  const json = problem ? "null" : JSON.stringify(value);
  if (problem) context.addIssue(problem);
  if (Buffer.byteLength(json) > LIMITS.metadataBytes) {
    context.addIssue(`must be at most ${LIMITS.metadataBytes} bytes as JSON`);
  }
  // Parsed again so that it compares equal to the stored value: plain objects, and no -0.
  return JSON.parse(json);
});

function problemIn(value: unknown, depth: number): string | undefined {
  if (typeof value === "string") return isStorable(value) ? undefined : UNSTORABLE;
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    return "must not hold a number beyond 2^53, which JSON would round; send it as a string";
  }
  if (typeof value !== "object" || value === null) return undefined;
  if (depth === LIMITS.metadataDepth) return `must nest at most ${LIMITS.metadataDepth} deep`;

  const parts = Array.isArray(value) ? (value as unknown[]) : Object.entries(value).flat();
  for (const part of parts) {
    const problem = problemIn(part, depth + 1);
    if (problem) return problem;
  }
  return undefined;
}
