import { claimStatus, STATUS_OBSTACLES, type Claim } from "../../domain/claim.ts";
import { obstacleToClaim, type Coupon } from "../../domain/coupon.ts";
import { quote, refusedQuote, type Discount, type Quote } from "../../domain/discount.ts";
import { checkOrThrow } from "../../domain/input/check.ts";
import { purchase } from "../../domain/input/discount.ts";
import type { ConflictCode } from "../../domain/result.ts";
import type { Services } from "../services.ts";
import { couponOf } from "./find.ts";

/** A discount, and the coupon or claim whose it is. */
export interface OwnedDiscount extends Discount {
  owner: Coupon | Claim;
}

/** It applies only if the coupon can be claimed, or the claim used. */
export async function quoteFor(
  services: Pick<Services, "loaders">,
  owner: Coupon | Claim,
  given: { subtotal: unknown; currency: string },
): Promise<Quote> {
  const order = checkOrThrow(purchase, given);
  const reason =
    "couponId" in owner ? await obstacleToUse(services, owner) : obstacleToClaim(owner);
  return reason ? refusedQuote(reason, order) : quote(owner.discount, order);
}

async function obstacleToUse(
  services: Pick<Services, "loaders">,
  claim: Claim,
): Promise<ConflictCode | null> {
  const status = claimStatus(claim);
  // The order that holds it can redeem it, whatever has happened to the coupon.
  if (status === "RESERVED") return null;
  if (status !== "AVAILABLE") return STATUS_OBSTACLES[status];
  return (await couponOf(services, claim)).redemptionsPaused ? "PAUSED" : null;
}
