// What is typed is kept until it is saved or discarded, through a reload or a visit to another page.
import type { CouponDetailsFragment } from "../api/operations.generated.ts";
import type { Setting } from "../words/settings.ts";
import type { Values } from "./values.ts";

export interface Draft {
  values: Values;
  /** For an edit, the coupon as it was when the typing began. */
  original?: CouponDetailsFragment;
  /** The settings of an edit that got no answer, and so may or may not have been saved. */
  unconfirmed?: Setting[];
  idempotencyKey: string;
}

const itemOf = (page: string): string => `coupond:draft:${page}`;

export function loadDraft(page: string): Draft | null {
  return JSON.parse(sessionStorage.getItem(itemOf(page)) ?? "null") as Draft | null;
}

export function storeDraft(page: string, draft: Draft): void {
  sessionStorage.setItem(itemOf(page), JSON.stringify(draft));
}

export function dropDraft(page: string): void {
  sessionStorage.removeItem(itemOf(page));
}
