/** The counts of a coupon's pool. They are on its row, and change only together with its version. */
export interface Pool {
  total: number;
  unused: number;
  /** The position of the last code that was handed out. None up to it is unused. */
  handedOutThrough: number;
}

export interface PoolCode {
  /** The code as look-ups normalise it. */
  key: string;
  code: string;
  couponId: string;
  batchId: string;
  /** Its place in its pool, from 1, in the order in which the codes were added. */
  position: number;
  claimId: string | null;
  /** A code that is revoked while it is used keeps its claim, and never comes back. */
  revoked: boolean;
}

export type PoolCodeStatus = "UNUSED" | "USED" | "REVOKED";

export function poolCodeStatus({ claimId, revoked }: PoolCode): PoolCodeStatus {
  if (claimId !== null) return "USED";
  return revoked ? "REVOKED" : "UNUSED";
}
