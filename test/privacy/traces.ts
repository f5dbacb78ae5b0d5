import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { checkoutOf, newClaim } from "../checkout/shop.ts";

export const STAND_IN = /^erased_[0-9a-f]{32}$/;

export const pgDump = (url) =>
  execFileSync("pg_dump", [url], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });

/** Every row of every table, as text. Unlike pg_dump, it works on the embedded database too. */
export async function allRows(sql) {
  const tables = await sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  const selects = tables.map(({ tablename }) => `SELECT t::text AS row FROM "${tablename}" t`);
  return (await sql(selects.join(" UNION ALL "))).map(({ row }) => row).join("\n");
}

/** Gives the user one claim in each state, with keys that hold their id. Each order is its claim's id. */
export async function liveALife(app, userId) {
  const { id: couponId } = await app.newCoupon({ perUserLimit: 4 });
  const user = app.user(userId);
  const claim = async () =>
    (await user.claimCoupon({ couponId, idempotencyKey: `${userId}/${randomUUID()}` })).claim;
  const steps = ({ id }) => checkoutOf(app.service, id);

  const cancelled = await claim();
  await user.cancelClaim({ id: cancelled.id });
  const [available, held, spent, refunded] = await Promise.all([1, 2, 3, 4].map(claim));
  await steps(held).reserve(held.id);
  await steps(spent).redeem(spent.id);
  await steps(refunded).redeem(refunded.id);
  await steps(refunded).reverse(refunded.id, { restore: false });
  return { couponId, cancelled, available, held, spent, refunded };
}

/** A redeemed claim, whose order is its id. */
export async function spentClaim(app, userId) {
  const claim = await newClaim(app, {}, userId);
  await checkoutOf(app.service, claim.id).redeem(claim.id);
  return claim;
}
