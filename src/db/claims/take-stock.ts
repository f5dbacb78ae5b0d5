import type { Coupon } from "../../domain/coupon.ts";
import type { StockMove } from "../../domain/changes.ts";
import { Contention } from "../../domain/fault.ts";
import { toPrismaJson } from "../coupons/columns.ts";
import type { Transaction } from "../transaction.ts";

/**
 * The write guarded on id, version and stock. If no row is updated, the coupon has moved since it was
 * read. The requests are then decided again, and the new state gives each conflict its code.
 */
export async function takeStock(
  tx: Transaction,
  { before, states, needs }: StockMove,
): Promise<void> {
  const after = states.at(-1) as Coupon;
  const { count } = await tx.prisma((prisma) =>
    prisma.coupon.updateMany({
      where: { id: before.id, version: before.version, stock: { gte: needs } },
      data: {
        stock: { decrement: before.stock - after.stock },
        version: { increment: states.length },
        updatedAt: new Date(after.updatedAt),
        ...(after.pool && { pool: toPrismaJson(after.pool) }),
        ...(after.usage && { usage: toPrismaJson(after.usage) }),
      },
    }),
  );
  if (count === 0) throw new Contention("The coupon has changed since it was read.");
}
