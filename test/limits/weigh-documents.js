// Prints, for each shape of document, the heap that it retains and the cache's estimate of that.
// It needs `node --expose-gc`, and a heap of its own.
import { createPreparer } from "../../dist/graphql/documents.js";
import { RUNS_BEFORE_COMPILING } from "../../dist/graphql/executor.js";
import { createSchema } from "../../dist/graphql/schema.js";

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join(" ");
const CLAIM = "id code status coupon { id name stock discount { percentOff amountOff } }";
const SHAPES = {
  tiny: "{ __typename }",
  claim: `mutation ($id: ID!, $user: String) { claimCoupon(couponId: $id, userId: $user) {
    ... on ClaimSuccess { claim { ${CLAIM} } } ... on MutationError { code message } } }`,
  comments: `{ __typename } ${"#\n".repeat(20_000)}`,
  escapes: `{ coupon(id: "${"ab\\n".repeat(1_900)}") { id } }`,
  list: `mutation { updateCoupon(id: 1, patch: { metadata: [${"a ".repeat(3_000)}] }) { __typename } }`,
  fields: `{ ${times(40, (n) => `a${n}: claim(id: 1) { ${CLAIM} }`)} }`,
  interfaces: `mutation { ${times(50, (n) => `a${n}: pauseCoupon(id: 1) { ...R }`)} }
    fragment R on MutationError { code ... on ConflictError { current { id version } } }`,
  variables: `mutation (${times(40, (n) => `$v${n}: CouponInput!`)}) {
    ${times(40, (n) => `a${n}: createCoupon(input: $v${n}) { __typename }`)} }`,
  operations: `${times(50, (n) => `query Q${n} { ...F }`)} fragment F on Query {
    ${times(90, (n) => `a${n}: claims(first: 1) { __typename }`)} }`,
};

const schema = createSchema();
const KEY = { role: "service", actor: "service" };
const LEAST_COPIES = 20;
/** A reading of the heap is off by up to a few pages of 256 KiB, so small documents need more copies. */
const LEAST_BYTES = 8 * 1024 * 1024;

function heap() {
  for (let n = 0; n < 3; n++) globalThis.gc();
  return process.memoryUsage().heapUsed;
}

async function load(text, label, runs) {
  const prepare = createPreparer(schema, (_, work) => work());
  const operationName = text.includes("query Q0") ? "Q0" : undefined;
  const documents = [];
  for (let copy = 0; copy < LEAST_COPIES || copy * documents[0].bytes < LEAST_BYTES; copy++) {
    // An alias of its own, so that V8 does not share the compiled code.
    const query = text.replace(/\) \{|^\{/, `$& ${label}${copy}: __typename `);
    let prepared;
    for (let run = 0; run < runs; run++) prepared = prepare({ query, operationName }, KEY);
    // V8 compiles a function as it is first called. With no context, every resolver fails.
    await prepared.operation.compiled?.({}, { id: "1" });
    documents.push(prepared.document);
  }
  return documents;
}

const results = [];
const kept = [];
for (const [shape, text] of Object.entries(SHAPES)) {
  for (const runs of [1, RUNS_BEFORE_COMPILING]) {
    kept.push(await load(text, `warm${runs}_`, runs));
    const before = heap();
    const documents = await load(text, `real${runs}_`, runs);
    const real = Math.round((heap() - before) / documents.length);
    results.push({ shape, runs, real, estimate: documents[0].bytes });
    kept.push(documents);
  }
}
console.log(JSON.stringify(results));
