import type { z } from "zod";
import { Fault } from "../fault.ts";
import { invalid, isRefusal, type Invalid } from "../result.ts";

/** The clean input, or every problem with it. */
export function check<Clean extends object>(
  schema: z.ZodType<Clean>,
  input: unknown,
): Clean | Invalid {
  const { data, error } = schema.safeParse(input);
  if (!error) return data;
  const problems = error.issues.map(({ path, message }) => ({ path: path.map(String), message }));
  return invalid("INVALID_INPUT", problems);
}

/** For queries, which have no result union to carry problems in. */
export function checkOrThrow<Clean extends object>(
  schema: z.ZodType<Clean>,
  input: unknown,
): Clean {
  const checked = check(schema, input);
  if (isRefusal(checked)) throw new Fault("BAD_USER_INPUT", checked.message);
  return checked;
}
