import { expect, test } from "@jest/globals";
import { readdirSync, readFileSync } from "node:fs";
import { useApp } from "./support/app.ts";

const app = useApp();

const SQL_TYPES = {
  String: "text",
  "String[]": "text[]",
  Int: "integer",
  BigInt: "bigint",
  "@db.Decimal(38, 0)": "numeric(38,0)",
  Boolean: "boolean",
  Json: "jsonb",
  "@db.Json": "json",
  DateTime: "timestamp(3) without time zone",
  "@db.Timestamptz(3)": "timestamp(3) with time zone",
};

/** What the Prisma schema declares, in the words of the queries below. `prisma migrate diff` needs a download. */
function readModel() {
  const source = readdirSync("prisma")
    .filter((name) => name.endsWith(".prisma"))
    .map((name) => readFileSync(`prisma/${name}`, "utf8"))
    .join("\n");
  const models = [...source.matchAll(/^model (\w+) \{([^]*?)^\}/gm)];
  const columns = [];
  const indexes = [];
  for (const [, , body] of models) {
    const table = body.match(/@@map\("(\w+)"\)/)[1];
    const columnOf = {};
    for (const [, field, type, optional, rest] of body.matchAll(
      /^ {2}(\w+) +([\w[\]]+)(\??)(.*)/gm,
    )) {
      if (models.some(([, name]) => name === type.replace("[]", ""))) continue;
      columnOf[field] = rest.match(/@map\("(\w+)"\)/)?.[1] ?? field;
      const sqlType = SQL_TYPES[rest.match(/@db\.\w+(\(.*?\))?/)?.[0] ?? type];
      columns.push(`${table}.${columnOf[field]} ${sqlType}${optional}`);
      if (/@id|@unique/.test(rest)) indexes.push(`unique ${table}(${columnOf[field]})`);
    }
    for (const [, kind, fields] of body.matchAll(/@@(index|unique|id)\(\[(.*?)\]/g)) {
      const names = fields.split(", ").map((field) => columnOf[field]);
      indexes.push(`${kind === "index" ? "index" : "unique"} ${table}(${names})`);
    }
  }
  return { columns: columns.sort(), indexes: indexes.sort() };
}

const OUR_TABLES = `relnamespace = 'public'::regnamespace AND relkind = 'r'
  AND relname <> '_prisma_migrations'`;

const lines = async (query) => (await app.sql(query)).map(({ line }) => line).sort();

test("the migrated tables have the model's columns, types and nullability", async () => {
  const columns = await lines(`
    SELECT format('%s.%s %s%s', relname, attname, format_type(atttypid, atttypmod),
      CASE WHEN NOT attnotnull THEN '?' END) AS line
    FROM pg_class JOIN pg_attribute ON attrelid = oid
    WHERE ${OUR_TABLES} AND attnum > 0 AND NOT attisdropped`);
  expect(columns).toEqual(readModel().columns);
});

test("their plain keys and indexes are the model's", async () => {
  const indexes = await lines(`
    SELECT format('%s %s(%s)', CASE WHEN indisunique THEN 'unique' ELSE 'index' END, relname,
      (SELECT string_agg(pg_get_indexdef(indexrelid, n, true), ',' ORDER BY n)
       FROM generate_series(1, indnkeyatts) n)) AS line
    FROM pg_class JOIN pg_index ON indrelid = oid
    WHERE ${OUR_TABLES} AND indpred IS NULL AND indexprs IS NULL`);
  expect(indexes.map((line) => line.replaceAll('"', "")).sort()).toEqual(readModel().indexes);
});
