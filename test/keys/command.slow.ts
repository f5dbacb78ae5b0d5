import { describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";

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
});
