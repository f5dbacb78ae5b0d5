const COUPONS = [
  {
    name: "Early bird",
    description: "For the first three through the door.",
    quantity: 3,
    discount: { percentOff: 50, maxAmountOff: 4000, currency: "USD" },
  },
  {
    name: "Big basket",
    description: "Two for each shopper.",
    quantity: 100,
    perUserLimit: 2,
    discount: { amountOff: 1500, minSubtotal: 6000, currency: "USD" },
  },
  {
    name: "Flash sale",
    description: "Good for a week.",
    quantity: 1000,
    claimLifetimeSeconds: 7 * 24 * 60 * 60,
    discount: { percentOff: 20 },
  },
];

const query = `mutation ($input: CouponInput!) {
  createCoupon(input: $input) { __typename ... on MutationError { message } }
}`;

export async function seed(api, adminKey) {
  for (const coupon of COUPONS) {
    const response = await fetch(api, {
      method: "POST",
      headers: { authorization: `Bearer ${adminKey}`, "content-type": "application/json" },
      body: JSON.stringify({ query, variables: { input: { ...coupon, visibility: "PUBLIC" } } }),
    });
    const answer = await response.json();
    if (answer.data?.createCoupon?.__typename !== "CouponSuccess") {
      throw new Error(`Could not create ${coupon.name}: ${JSON.stringify(answer)}`);
    }
  }
}
