// Lets the examples run one after another with no id copied by hand.
type Variables = Record<string, unknown>;

export interface Made {
  createCoupon?: { coupon?: { id?: string } };
  claimCoupon?: { claim?: { id?: string } };
}

export function rememberIds(data?: Made | null): void {
  const ids = { couponId: data?.createCoupon?.coupon?.id, claimId: data?.claimCoupon?.claim?.id };
  for (const [name, id] of Object.entries(ids)) {
    if (id) sessionStorage.setItem(`coupond:${name}`, id);
  }
}

/** Replaces the value "latest" of `$couponId` and `$claimId` by the id last made on this page. */
export function withLatestIds(variables: Variables = {}): Variables {
  const latest = ["couponId", "claimId"]
    .filter((name) => variables[name] === "latest")
    .map((name) => [name, sessionStorage.getItem(`coupond:${name}`) ?? "latest"]);
  return { ...variables, ...Object.fromEntries(latest) };
}
