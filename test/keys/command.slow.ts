import { describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { freePort } from "../support/process.js";
import { requires } from "../support/requires.ts";
import { whileHolding } from "../support/row-lock.ts";

const app = useApp();

describe("coupond keys", () => {
  test("makes, lists and revokes a key of a running server", async () => {
    const made = await app.cli(["keys", "create", "Night shift", "--role", "editor"]);
    const caller = app.bearer(made.stdout.trim());
    const { keyId, role } = await caller.viewer();
    expect([role, made.stderr]).toEqual(["EDITOR", expect.stringContaining(keyId)]);

    expect(await app.cli(["keys", "revoke", keyId])).toMatchObject({ code: 0 });
    await eventually(async () => (await caller.post("{ __typename }")).status === 401);
    const { stdout } = await app.cli(["keys", "list"]);
    expect(stdout).toMatch(new RegExp(`^${keyId}  EDITOR +\\S+Z  \\S+Z  Night shift$`, "m"));
  });

  test("names the roles when given another", async () => {
    const { code, stderr } = await app.cli(["keys", "create", "Root", "--role", "owner"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("ADMIN, EDITOR, SERVICE, READER")]);
  });

  test("runs with the settings of a server that locks in Redis", async () => {
    // A command never connects to Redis.
    const REDIS_URL = `redis://127.0.0.1:${await freePort()}`;
    const listed = await app.cli(["keys", "list"], { COUPOND_STRATEGY: "redis-lock", REDIS_URL });
    expect(listed).toMatchObject({ code: 0, stderr: "" });
  });
});

describe("coupond keys on a locked table", () => {
  requires("postgres");

  test("says to run it again, with no stack trace", async () => {
    const listed = await whileHolding(app, "LOCK api_keys", [], () =>
      app.cli(["keys", "list"], { COUPOND_LOCK_TIMEOUT_MS: "100" }),
    );
    expect(listed).toMatchObject({
      code: 1,
      stderr: "coupond: The database is busy. Run the same command again.\n",
    });
  });
});
