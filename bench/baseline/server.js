// The opponent: the fastest durable server that spends one statement on each claim.
import Fastify from "fastify";
import mercurius from "mercurius";
import { customAlphabet } from "nanoid";
import pg from "pg";

const schema = `
  type Discount { percentOff: Float }
  type Coupon {
    id: ID!, version: Int!, name: String!, status: String!, quantity: Int!, stock: Int!
    discount: Discount!
  }
  type Claim { id: ID!, code: String!, userId: String!, status: String! }
  interface MutationError { code: String!, message: String! }
  type ConflictError implements MutationError { code: String!, message: String! }
  type ClaimSuccess { claim: Claim!, replayed: Boolean! }
  union ClaimResult = ClaimSuccess | ConflictError
  type Query { coupon(id: ID!): Coupon }
  type Mutation { claimCoupon(couponId: ID!, userId: String, idempotencyKey: String): ClaimResult }
`;

const STATEMENTS = {
  claim: `
    WITH taken AS (
      UPDATE coupons SET stock = stock - 1, version = version + 1
      WHERE id = $1 AND stock > 0 RETURNING id
    )
    INSERT INTO claims (coupon_id, user_id, id, code, idempotency_key)
    SELECT id, $2, $3, $4, $5 FROM taken`,
  held: "SELECT id, code, idempotency_key FROM claims WHERE coupon_id = $1 AND user_id = $2",
  coupon: "SELECT id, version, name, quantity, stock, percent_off FROM coupons WHERE id = $1",
};

let pools = [];
let turn = 0;

/** A pipelined connection is sent its next statements before it answers; each commits alone. */
async function connect({ size, pipeline }) {
  const connectionString = process.env.DATABASE_URL;
  await Promise.all(pools.map((pool) => pool.end()));
  pools = pipeline
    ? Array.from({ length: size }, () => new pg.Client({ connectionString, pipeline }))
    : [new pg.Pool({ connectionString, max: size })];
  if (pipeline) await Promise.all(pools.map((client) => client.connect()));
}

const run = (name, values) =>
  pools[turn++ % pools.length].query({ name, text: STATEMENTS[name], values });

const newCode = customAlphabet("0123456789ABCDEFGHJKMNPQRSTVWXYZ", 12);
const refusal = (code, message) => ({ __typename: "ConflictError", code, message });
const success = ({ id, code }, userId, replayed) => ({
  __typename: "ClaimSuccess",
  claim: { id, code, userId, status: "AVAILABLE" },
  replayed,
});

async function claimCoupon(_, { couponId, userId, idempotencyKey }) {
  const code = newCode();
  // Ids that rise with time keep the primary key's writes on one page.
  const id = `clm_${Date.now().toString(36)}${code}`;
  try {
    const { rowCount } = await run("claim", [couponId, userId, id, code, idempotencyKey]);
    return rowCount ? success({ id, code }, userId, false) : refusal("SOLD_OUT", "None are left.");
  } catch (error) {
    if (error.constraint !== "one_per_user") throw error;
    const [held] = (await run("held", [couponId, userId])).rows;
    return idempotencyKey && held.idempotency_key === idempotencyKey
      ? success(held, userId, true)
      : refusal("USER_LIMIT_REACHED", "This user already has one.");
  }
}

const resolvers = {
  Query: { coupon: async (_, { id }) => (await run("coupon", [id])).rows[0] },
  Mutation: { claimCoupon },
  Coupon: {
    status: (row) => (row.stock > 0 ? "ACTIVE" : "SOLD_OUT"),
    discount: (row) => ({ percentOff: row.percent_off }),
  },
};

const app = Fastify();
const authorization = `Bearer ${process.env.KEY}`;
app.addHook("onRequest", (request, reply, next) => {
  if (request.headers.authorization === authorization) next();
  else reply.code(401).send();
});
await app.register(mercurius, { schema, resolvers, jit: 1 });

process.on("message", (pool) => connect(pool).then(() => process.send("connected")));
process.on("disconnect", () => process.exit());
process.send(await app.listen({ host: "127.0.0.1", port: 0 }));
