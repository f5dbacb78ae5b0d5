import { writeFileSync } from "node:fs";
import { join } from "node:path";

const CODES = `query ($id: ID!, $first: Int, $after: String, $status: PoolCodeStatus, $batchId: ID) {
  coupon(id: $id) {
    codes(first: $first, after: $after, status: $status, batchId: $batchId) {
      nodes { code status batchId claim { id } } pageInfo { hasNextPage endCursor }
    }
  }
}`;

export const codePage = async (client, { id }, filter = {}) =>
  (await client.query(CODES, { id, first: 1000, ...filter })).coupon.codes;

/** The first thousand codes of a pool, as text. */
export const codesOf = async (app, coupon, filter = {}) =>
  (await codePage(app.admin, coupon, filter)).nodes.map(({ code }) => code);

export const poolOf = async (client, { id }) =>
  (await client.query("query ($id: ID!) { coupon(id: $id) { pool { total unused } } }", { id }))
    .coupon.pool;

export const numbered = (prefix, count) => Array.from({ length: count }, (_, n) => `${prefix}${n}`);

/** Writes a list of codes into the folder, and gives its path. */
export function listFile(folder, text) {
  const path = join(folder, "list.csv");
  writeFileSync(path, text);
  return path;
}
