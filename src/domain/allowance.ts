// Each claim takes a numbered slot of its user's allowance, from 1 up to the coupon's limit. That
// lets a unique index enforce the limit, and lets a user's claims be counted without reading them.

/** One user's claims on one coupon, less those given back. */
export interface Allowance {
  /** The highest slot in use. */
  highest: number;
  /** The free slots below it. They may be left out while the user is far from the limit. */
  gaps: readonly number[];
  /** Claims made while the coupon had no limit. They count, but have no slot. */
  unslotted: number;
}

export const UNUSED_ALLOWANCE: Allowance = { highest: 0, gaps: [], unslotted: 0 };

export function usedSlots({ highest, gaps, unslotted }: Allowance): number {
  return highest - gaps.length + unslotted;
}

/** Takes the lowest free slot, so that writers who race for the last ones collide on the index. */
export function takeSlot(allowance: Allowance): [slot: number, rest: Allowance] {
  const { highest, gaps, unslotted } = allowance;
  const [lowest] = gaps;
  if (lowest) return [lowest, { highest, gaps: gaps.slice(1), unslotted }];
  return [highest + 1, { highest: highest + 1, gaps, unslotted }];
}

export function freeSlot(allowance: Allowance, slot: number | null): Allowance {
  if (slot === null) return { ...allowance, unslotted: allowance.unslotted - 1 };
  return { ...allowance, gaps: [...allowance.gaps, slot].sort((a, b) => a - b) };
}
