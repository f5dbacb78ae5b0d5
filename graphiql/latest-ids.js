// Lets the examples run one after another with no id copied by hand.
const SOURCES = {
  couponId: (data) => data.createCoupon?.coupon?.id,
  claimId: (data) => data.claimCoupon?.claim?.id,
};

export function rememberIds(data) {
  for (const [name, idIn] of Object.entries(SOURCES)) {
    if (data && idIn(data)) sessionStorage.setItem(`coupond:${name}`, idIn(data));
  }
}

/** Replaces the value "latest" of `$couponId` and `$claimId` by the id last made on this page. */
export function withLatestIds(variables = {}) {
  const latest = Object.keys(SOURCES)
    .filter((name) => variables[name] === "latest")
    .map((name) => [name, sessionStorage.getItem(`coupond:${name}`) ?? "latest"]);
  return { ...variables, ...Object.fromEntries(latest) };
}
