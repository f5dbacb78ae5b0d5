const latest = (name: string): string => JSON.stringify({ [name]: "latest" }, null, 2);

/** The tabs that the page opens with, to be run from left to right. */
export const examples = [
  {
    query: `# Run the tabs from left to right, with Ctrl-Enter.
#
# Every tab uses the key that you signed in with.
# To call as someone else, put this under Headers:
#   { "Authorization": "Bearer KEY_OR_TOKEN" }

mutation Create {
  createCoupon(
    input: {
      name: "Flash sale"
      quantity: 100
      visibility: PUBLIC
      discount: { percentOff: 20 }
    }
  ) {
    ... on CouponSuccess {
      coupon { id version stock }
    }
    ... on InputError {
      problems { path message }
    }
  }
}
`,
  },
  {
    query: `# On this page, the id "latest" under Variables
# stands for the one that you made last.
#
# Run it twice: a user may hold one claim.

mutation Claim($couponId: ID!) {
  claimCoupon(couponId: $couponId, userId: "user-1") {
    ... on ClaimSuccess {
      claim {
        id
        code
        coupon { version stock }
      }
    }
    ... on MutationError { code message }
  }
}
`,
    variables: latest("couponId"),
  },
  {
    query: `# The claim took the coupon to version 2, so a
# write that expects version 1 is refused.
#
# Change EXACT to COMPATIBLE and it goes through,
# because only the stock has moved.

mutation Conflict($couponId: ID!) {
  claimCoupon(
    couponId: $couponId
    userId: "user-2"
    expectedVersion: 1
    match: EXACT
  ) {
    __typename
    ... on ClaimSuccess { claim { code } }
    ... on MutationError { code message retryable }
    ... on ConflictError { currentVersion }
  }
}
`,
    variables: latest("couponId"),
  },
  {
    query: `# Amounts are in minor units: this order is $49.99.

mutation Redeem($claimId: ID!) {
  redeemClaim(
    id: $claimId
    order: { id: "order-1", subtotal: 4999, currency: "USD" }
  ) {
    ... on ClaimSuccess {
      replayed
      claim {
        status
        redemption { amountOff total }
      }
    }
    ... on MutationError { code message }
  }
}
`,
    variables: latest("claimId"),
  },
  {
    query: `# The stock, live, as claims arrive from elsewhere.

subscription Watch($couponId: ID!) {
  couponUpdated(id: $couponId) {
    version
    stock
    status
  }
}
`,
    variables: latest("couponId"),
  },
];
