// What a single cell holds: a code, the name of the code column, or a title.
import { COUPON_CODE, poolCodeProblem, unmangle } from "../domain/code.ts";

/** The two ways to keep a spreadsheet from reading text as a number: '00417 and ="00417". */
const KEPT_AS_TEXT = /^'(.*?)'?$|^="(.*)"$/;

export function codeIn(cell = ""): string {
  return COUPON_CODE.test(cell) ? cell : unmangle(cell).replace(KEPT_AS_TEXT, "$1$2");
}

export function holdsCode(cell: string | undefined): boolean {
  return poolCodeProblem(codeIn(cell)) === null;
}

/** What a spreadsheet makes of a long number, such as 4.00112E+11. */
export const ROUNDED = /^\d([.,]\d+)?E\+\d+$/i;

export const ISO_DATE = /^\d{4}-\d\d-\d\d$/;

/** The form in which names are compared: "Coupon Code", "coupon_code" and "couponCode" are one. */
export function nameKey(name: string): string {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{Letter}\p{Number}]/gu, "");
}

const KIND =
  `(coupon|voucher|promo|promotion|promotional|discount|offer|gift|giftcard|redemption|redeem
  |pool|gutschein|rabatt|kortings)`.replace(/\s/g, "");
const CODE_NAME = new RegExp(
  `^(unique)?(${KIND}?codes?|codepromo|codigos?|codice|coupons?|vouchers?|gutschein)$`,
);

/** These name the code only in a file that has no other column. */
const LONE_NAME = /^(value|name|id|key|token|pin|serial|serialnumber|barcode)s?$/;

export function isCodeName(cell: string): boolean {
  return CODE_NAME.test(nameKey(cell));
}

/** The places of the cells that name the code column, if this row is a header. */
export function codeColumnsIn(cells: string[]): number[] {
  const keys = cells.map(nameKey);
  const places = (name: RegExp): number[] => keys.flatMap((key, n) => (name.test(key) ? n : []));
  // Shopify's export of discounts has the code under "Name".
  const isShopify = keys.includes("discountclass") || keys.includes("valuetype");
  const found = [
    places(CODE_NAME).filter((n) => /cod/.test(keys[n] as string)),
    places(CODE_NAME),
    isShopify ? places(/^name$/) : [],
    keys.filter(Boolean).length === 1 ? places(LONE_NAME) : [],
  ];
  return found.find(({ length }) => length > 0) ?? [];
}

const HEADING_WORD =
  /code|coupon|voucher|promo|serial|number|column|field|sheet|table|list|export|batch|ticket|[ck]upon|^ean/i;

export const hasDigit = (text: string): boolean => /\d/.test(text);

const styleOf = (code: string): string =>
  [/\d/, /^[a-z]+[_-]?\d*$/, /^[A-Z][a-z]+[_-]?\d*$/].map((style) => style.test(code)).join();

const hyphensOf = (code: string): string => code.replace(/[^-]/g, "x");

/** Whether the two could come from one generator. */
function areAlike(code: string, other: string): boolean {
  if (code.length !== other.length) {
    return hasDigit(code) && code.replace(/\d+$/, "") === other.replace(/\d+$/, "");
  }
  if (styleOf(code) === styleOf(other)) return true;
  return code.includes("-") && hyphensOf(code) === hyphensOf(other);
}

export function isAlikeAny(code: string, others: string[]): boolean {
  return others.some((other) => areAlike(code, codeIn(other)));
}

function mostShareALength(codes: string[]): boolean {
  const sharing = (code: string): number => codes.filter((it) => it.length === code.length).length;
  return codes.some((code) => sharing(code) >= Math.max(2, 0.7 * codes.length));
}

/**
 * What a cell at the top of a column is, judged by the codes below it. A damaged code is a "code", so
 * that it is reported and not passed over.
 */
export function judgeTopCell(cell: string, below: string[]): "code" | "heading" | "unsure" {
  const text = codeIn(cell);
  const codes = below.filter(holdsCode).map(codeIn);
  if (text === "" || text.startsWith("# ")) return "heading";
  if (!holdsCode(text)) {
    const hasWords = /\p{Letter}\p{Lowercase}{2}|\p{Letter}{3}.* \p{Letter}{3}|\p{Lo}/u.test(text);
    const isDamaged = /^\S*\d\S*$/.test(text) || isAlikeAny(text.replace(/[^\w-]/g, ""), codes);
    return hasWords && !isDamaged && codes.length > 0 ? "heading" : "code";
  }
  const standsOut = (sign: RegExp): boolean =>
    sign.test(text) && !codes.some((it) => sign.test(it));
  if (standsOut(HEADING_WORD) || standsOut(ISO_DATE)) return "unsure";
  return isAlikeAny(text, codes) || (hasDigit(text) && !mostShareALength(codes))
    ? "code"
    : "unsure";
}
