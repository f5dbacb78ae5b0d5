import { z } from "zod";
import { patternProblem } from "../code-pattern.ts";
import { poolCodeProblem, unmangle } from "../code.ts";
import { LIMITS } from "../limits.ts";
import { id, identifier, string, whole } from "./values.ts";

/** Text that is tidied as a promo code is, if it will not do as it stands. */
function tidied(problemOf: (text: string) => string | null): z.ZodType<string> {
  return string.transform((given, context) => {
    if (!problemOf(given)) return given;
    const text = unmangle(given);
    const problem = problemOf(text);
    if (problem) context.addIssue(problem);
    return text;
  });
}

const batch = z.object({ couponId: id, batchId: id.nullish() });

export const patternInput = z.object({ pattern: tidied(patternProblem) });

export const generateCodesInput = batch.extend({
  ...patternInput.shape,
  count: whole(1, LIMITS.codesPerCall),
  idempotencyKey: identifier.nullish(),
});

export const addCodesInput = batch.extend({ codes: z.array(tidied(poolCodeProblem)) });

export const revokeCodesInput = batch
  .extend({ codes: z.array(string).nullish() })
  .refine(({ codes, batchId }) => (codes == null) !== (batchId == null), {
    path: ["codes"],
    error: "or batchId is required, but not both",
  });
