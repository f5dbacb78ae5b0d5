import { z } from "zod";
import { ROLES } from "../key.ts";
import { LIMITS } from "../limits.ts";
import { identifier, prose } from "./values.ts";

export const keyInput = z.object({
  // A name is printed in tables and terminals, where a control character could forge a row.
  name: prose(LIMITS.nameLength)
    .min(1, { error: "must not be empty" })
    .regex(/^[^\p{Control}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]*$/u, {
      error: "must be one line with no control character",
    }),
  role: z.enum(ROLES, { error: `must be one of ${ROLES.join(", ")}` }),
});

export const eraseUserInput = z.object({ userId: identifier });
