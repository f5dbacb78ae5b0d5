import { canSeeClaim } from "./caller.ts";
import type { Claim } from "./claim.ts";
import type { Claimant } from "./decide-issue.ts";
import type { Draft } from "./draft.ts";
import { conflict, UNKNOWN_CODE, type Refusal } from "./result.ts";

/** Null if the typed code is free, the user's own claim if that has it, and otherwise the refusal. */
export function findUseOfCode(
  draft: Draft,
  claimant: Claimant,
  key: string,
): Claim | Refusal | null {
  const code = draft.poolCode(key);
  if (!code) return UNKNOWN_CODE;
  const claim = code.claimId === null ? undefined : draft.claim(code.claimId);
  if (!claim) {
    if (code.claimId !== null) return conflict("CODE_USED");
    return code.revoked ? conflict("CODE_REVOKED") : null;
  }
  if (draft.collectOne([claim])) return findUseOfCode(draft, claimant, key);
  if (claim.userId === claimant.userId) return claim;
  return conflict("CODE_USED", canSeeClaim(claimant.caller, claim) ? claim : null);
}
