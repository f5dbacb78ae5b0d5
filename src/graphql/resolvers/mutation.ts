import {
  adjustRedemption,
  cancelClaim,
  redeemClaim,
  releaseClaim,
  reserveClaim,
  reverseRedemption,
} from "../../services/claims/checkout.ts";
import { claimCoupon, claimCoupons } from "../../services/claims/claim.ts";
import { extendClaims, revokeClaims } from "../../services/claims/revoke-and-extend.ts";
import { addCodes } from "../../services/codes/add.ts";
import { generateCodes } from "../../services/codes/generate.ts";
import { revokeCodes } from "../../services/codes/revoke.ts";
import { claimCode, redeemCode, reserveCode } from "../../services/codes/use-code.ts";
import { createCoupon } from "../../services/coupons/create.ts";
import {
  archiveCoupon,
  pauseCoupon,
  resumeCoupon,
  updateCoupon,
  updateCoupons,
} from "../../services/coupons/edit.ts";
import { createKey, revokeKey } from "../../services/keys/manage.ts";
import { eraseUser } from "../../services/users/erase.ts";
import type { MutationResolvers } from "../resolver-types.generated.ts";
import { mutation } from "../use-case.ts";

export const Mutation: MutationResolvers = {
  createCoupon: mutation(createCoupon),
  updateCoupon: mutation(updateCoupon),
  updateCoupons: mutation(updateCoupons),
  pauseCoupon: mutation(pauseCoupon),
  resumeCoupon: mutation(resumeCoupon),
  archiveCoupon: mutation(archiveCoupon),
  claimCoupon: mutation(claimCoupon),
  claimCoupons: mutation(claimCoupons),
  reserveClaim: mutation(reserveClaim),
  releaseClaim: mutation(releaseClaim),
  redeemClaim: mutation(redeemClaim),
  reverseRedemption: mutation(reverseRedemption),
  adjustRedemption: mutation(adjustRedemption),
  cancelClaim: mutation(cancelClaim),
  revokeClaims: mutation(revokeClaims),
  extendClaims: mutation(extendClaims),
  claimCode: mutation(claimCode),
  reserveCode: mutation(reserveCode),
  redeemCode: mutation(redeemCode),
  generateCodes: mutation(generateCodes),
  addCodes: mutation(addCodes),
  revokeCodes: mutation(revokeCodes),
  createKey: mutation(createKey),
  revokeKey: mutation(revokeKey),
  eraseUser: mutation(eraseUser),
};
