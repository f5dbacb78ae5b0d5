import { obstacleToSpend } from "../../domain/budget.ts";
import { claimStatus, type Claim } from "../../domain/claim.ts";
import { obstacleToClaim, type Coupon } from "../../domain/coupon.ts";
import { quote, refusedQuote, type Discount, type Quote } from "../../domain/discount.ts";
import { checkOrThrow } from "../../domain/input/check.ts";
import { purchase, type UncheckedPurchase } from "../../domain/input/order.ts";
import { obstacleToUse } from "../../domain/transitions.ts";
import type { Services } from "../services.ts";
import { couponOf } from "./find.ts";

/** A discount, and the coupon or claim whose it is. */
export interface OwnedDiscount extends Discount {
  owner: Coupon | Claim;
}

/** It applies only if the coupon can be claimed, or the claim used, and the amount fits the budget. */
export async function quoteFor(
  services: Pick<Services, "loaders">,
  owner: Coupon | Claim,
  given: UncheckedPurchase,
): Promise<Quote> {
  const order = checkOrThrow(purchase, given);
  const priced = quote(owner.discount, order);
  const isClaim = "couponId" in owner;
  // The order that holds it can redeem it, whatever has happened to the coupon.
  if (isClaim && claimStatus(owner) === "RESERVED") return priced;

  const coupon = isClaim ? await couponOf(services, owner) : owner;
  const reason =
    (isClaim ? obstacleToUse(owner, { coupon }, null) : obstacleToClaim(coupon)) ??
    priced.reason ??
    obstacleToSpend(coupon, order.currency, priced.amountOff);
  return reason ? refusedQuote(reason, order) : priced;
}
