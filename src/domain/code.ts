import { customAlphabet } from "nanoid";

export const newClaimCode: () => string = customAlphabet("0123456789ABCDEFGHJKMNPQRSTVWXYZ", 12);

export const COUPON_CODE = /^[A-Za-z0-9_-]{3,64}$/;
const CLAIM_CODE = /^[0-9A-HJKMNP-TV-Z]{12}$/;

/** Undoes what keyboards and mail clients do: full-width letters, dashes, invisible characters. */
export function unmangle(typed: string): string {
  return typed
    .normalize("NFKC")
    .replace(/\p{Dash}/gu, "-")
    .replace(/\p{Cf}/gu, "")
    .trim();
}

function compact(typed: string): string {
  return unmangle(typed).replace(/\s/g, "").toUpperCase();
}

/** The form in which coupon codes are compared, or null if the text cannot be one. */
export function couponCodeKey(typed: string | null | undefined): string | null {
  const key = compact(typed ?? "");
  return COUPON_CODE.test(key) ? key : null;
}

/** The claim code that was meant, by Crockford's reading rules, or null if the text cannot be one. */
export function claimCodeKey(typed: string): string | null {
  const key = compact(typed).replaceAll("-", "").replaceAll("O", "0").replace(/[IL]/g, "1");
  return CLAIM_CODE.test(key) ? key : null;
}
