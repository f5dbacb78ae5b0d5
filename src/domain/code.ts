import { customAlphabet } from "nanoid";

export const newClaimCode: () => string = customAlphabet("0123456789ABCDEFGHJKMNPQRSTVWXYZ", 12);

export const COUPON_CODE = /^[A-Za-z0-9_-]{3,64}$/;
export const COUPON_CODE_RULE = "must be 3 to 64 ASCII letters, digits, hyphens and underscores";
const CLAIM_CODE = /^[0-9A-HJKMNP-TV-Z]{12}$/;

/** A Japanese keyboard's hyphen key gives the long vowel mark, which Unicode does not call a dash. */
const DASHES = /[\p{Dash}ー]/gu;

/** The quotes and stops that are copied along with a code. Inside one they count: 7.5 is not 75. */
const IN_A_SENTENCE =
  /^[\p{Quotation_Mark}`]*([\w-]+)[\p{Quotation_Mark}`\p{Terminal_Punctuation}]*$/u;

/** Undoes what keyboards and mail clients do: full-width letters, dashes, invisible characters. */
export function unmangle(typed: string): string {
  return typed
    .normalize("NFKC")
    .replace(DASHES, "-")
    .replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu, "")
    .trim();
}

function compact(typed: string): string {
  if (COUPON_CODE.test(typed)) return typed.toUpperCase();
  // On a Turkish keyboard the capital of i is İ.
  const text = unmangle(typed).replace(/\s/g, "").toUpperCase().replaceAll("İ", "I");
  return IN_A_SENTENCE.exec(text)?.[1] ?? "";
}

/** The form in which coupon codes are compared, or null if the text cannot be one. */
export function couponCodeKey(typed: string | null | undefined): string | null {
  const key = compact(typed ?? "");
  return COUPON_CODE.test(key) ? key : null;
}

/** The form in which pool codes are compared: hyphens do not count, but O is not 0, nor L 1. */
export function poolCodeKey(typed: string): string | null {
  const key = compact(typed).replaceAll("-", "");
  return COUPON_CODE.test(key) ? key : null;
}

/** Why the text cannot be stored as a pool code, or null if it can. */
export function poolCodeProblem(code: string): string | null {
  if (!COUPON_CODE.test(code)) return COUPON_CODE_RULE;
  return poolCodeKey(code) ? null : "must have at least 3 characters besides its hyphens";
}

/** The claim code that was meant, by Crockford's reading rules, or null if the text cannot be one. */
export function claimCodeKey(typed: string): string | null {
  const key = compact(typed).replaceAll("-", "").replaceAll("O", "0").replace(/[IL]/g, "1");
  return CLAIM_CODE.test(key) ? key : null;
}
