/**
 * How much of a coupon's per-user limit one user has used. Each claim takes a numbered slot, from 1
 * up to the limit, which is what lets a unique index enforce the limit.
 */
export interface Allowance {
  held: number;
  stored: ReadonlySet<number | null> | undefined;
  /** No slot up to this one is free. */
  filled: number;
}

/** A claim that was made while the coupon had no limit counts, but has no slot. */
export function allowanceOf(slots: readonly (number | null)[] | undefined): Allowance {
  return { held: slots?.length ?? 0, stored: slots && new Set(slots), filled: 0 };
}

export function takeSlot(allowance: Allowance): number {
  do allowance.filled += 1;
  while (allowance.stored?.has(allowance.filled));
  allowance.held += 1;
  return allowance.filled;
}
