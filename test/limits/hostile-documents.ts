export const times = (count, make, separator = " ") =>
  Array.from({ length: count }, (_, n) => make(n)).join(separator);

/** Fragments F0 and on, each of which spreads the next twice. */
const doubling = (type, count, leaf) =>
  times(count, (n) => `fragment F${n} on ${type} { ...F${n + 1} ...F${n + 1} }`) +
  ` fragment F${count} on ${type} { ${leaf} }`;

const BLANK_LINES = "\n".repeat(30_000);
const TOO_COMPLEX = "TOO_COMPLEX";
const INVALID = "GRAPHQL_VALIDATION_FAILED";

/** Each fits in an end user's body, and would take seconds or gigabytes if it were let loose. */
export const HOSTILE = [
  ["doubling fragments", TOO_COMPLEX, `{ ...F0 } ${doubling("Query", 40, "__typename")}`],
  [
    "doubling fragments in an operation that is not run",
    TOO_COMPLEX,
    `query A { __typename } query B { __schema { ...F0 } } ${doubling("__Schema", 40, "description")}`,
  ],
  [
    "doubling fragments under an unused one",
    TOO_COMPLEX,
    `{ __typename } fragment U on Query { __schema { ...F0 } } ${doubling("__Schema", 40, "description")}`,
  ],
  [
    "fragments that all spread each other",
    TOO_COMPLEX,
    `{ __schema { ...F0 } } ${times(30, (n) => `fragment F${n} on __Schema { ${times(30, (m) => `...F${m}`)} }`)}`,
  ],
  ["one field repeated", TOO_COMPLEX, `{ ${times(1_900, () => "__typename")} }`],
  [
    "one field repeated with a long argument",
    TOO_COMPLEX,
    `{ ${times(90, () => `coupon(id: [${times(400, () => 1)}]) { id }`)} }`,
  ],
  [
    "fields that conflict pair by pair",
    INVALID,
    `${BLANK_LINES}{ node(id: 1) { ... on Coupon { ${times(200, () => "code")} } } node(id: 1) { ... on Claim { ${times(200, () => "code")} } } }`,
  ],
  [
    "one argument repeated",
    INVALID,
    `${BLANK_LINES}{ node(${times(7_000, () => "id:1")}) { id } }`,
  ],
  [
    "one variable repeated",
    INVALID,
    `${BLANK_LINES}query (${times(5_000, () => "$a:ID")}) { __typename }`,
  ],
  ["one directive repeated", INVALID, `{ __typename ${times(5_000, () => "@skip(if:true)")} }`],
  [
    "many operations that share many variables",
    INVALID,
    `${times(99, (n) => `query Q${n}($a:ID) { ...F }`)} fragment F on Query { node(id: [${times(20_000, () => "$a")}]) { id } }`,
  ],
  ["a deep list", TOO_COMPLEX, `{ node(id: ${"[".repeat(20_000)}${"]".repeat(20_000)}) { id } }`],
  ["a deep object", TOO_COMPLEX, `{ node(id: ${"{a:".repeat(500)}1${"}".repeat(500)}) { id } }`],
  ["a deep type", TOO_COMPLEX, `query ($a: ${"[".repeat(500)}ID${"]".repeat(500)}) { __typename }`],
  [
    "deep inline fragments",
    TOO_COMPLEX,
    `{ ${"... {".repeat(1_000)} __typename ${"}".repeat(1_000)} }`,
  ],
  [
    "a long alias on every item",
    TOO_COMPLEX,
    `{ coupons(first: 1000) { nodes { ${"a".repeat(90_000)}: id } } }`,
  ],
  [
    "pages of pages",
    TOO_COMPLEX,
    "{ coupons(first: 1000) { nodes { claims(first: 1000) { nodes { id } } } } }",
  ],
  [
    "pages of pages sized by a variable",
    TOO_COMPLEX,
    "query ($n: Int) { coupons(first: $n) { nodes { claims(first: $n) { nodes { id } } } } }",
    { n: 1_000 },
  ],
  ...["n", "constructor"].map((n) => [
    `pages of pages sized by the default of $${n}`,
    TOO_COMPLEX,
    `query ($${n}: Int = 1000) { coupons(first: $${n}) { nodes { claims(first: $${n}) { nodes { id } } } } }`,
  ]),
  [
    "pages of pages of the default size",
    TOO_COMPLEX,
    `{ coupons { nodes { ${"claims { nodes { coupon { ".repeat(4)} id ${"} } }".repeat(4)} } } }`,
  ],
  [
    "a hundred full pages with nothing selected",
    TOO_COMPLEX,
    `{ ${times(100, (n) => `p${n}: coupons(first: 1000) { __typename }`)} }`,
  ],
  [
    "the schema a hundred times",
    TOO_COMPLEX,
    `{ ${times(100, (n) => `s${n}: __schema { types { fields { description args { description } } } }`)} }`,
  ],
  [
    "introspection that goes round in circles",
    INVALID,
    `{ __type(name: "Coupon") { ${"fields { type { ofType { ".repeat(4)} name ${"} } }".repeat(4)} } }`,
  ],
  [
    "a long list for a variable of a skipped field",
    TOO_COMPLEX,
    "mutation ($c: [ClaimRequest!]!) { claimCoupons(claims: $c) @skip(if: true) { __typename } }",
    { c: Array(30_000).fill({}) },
  ],
  [
    "a long list where one value belongs",
    TOO_COMPLEX,
    "query ($id: ID!) { node(id: $id) { id } }",
    { id: Array(40_000).fill(1) },
  ],
  [
    "an input object with thousands of unknown fields",
    "BAD_USER_INPUT",
    "mutation ($i: CouponInput!) { createCoupon(input: $i) { __typename } }",
    { i: Object.fromEntries(Array.from({ length: 7_000 }, (_, n) => [`name${n}`, 1])) },
  ],
];
