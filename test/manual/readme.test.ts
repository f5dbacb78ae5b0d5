import { expect, test } from "@jest/globals";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { useApp } from "../support/app.ts";
import { ADMIN_KEY } from "../support/credentials.js";
import { runProcess } from "../support/process.js";
import { useTempFolders } from "../support/temp-folder.ts";

const app = useApp();
const tempFolder = useTempFolders();

test("the README's first requests print what it says they do", async () => {
  const readme = readFileSync(new URL("../../README.md", import.meta.url), "utf8");
  const [, block] = readme.match(/```sh\n(gql\(\)[^`]+)```/);
  const cwd = tempFolder();
  mkdirSync(join(cwd, ".coupond"));
  writeFileSync(join(cwd, ".coupond", "admin-key"), ADMIN_KEY);

  const script = block.replace("http://127.0.0.1:4000", app.url);
  const { stdout, stderr } = await runProcess("sh", ["-c", script], { cwd });
  const promised = [...block.matchAll(/^# (.+\n)/gm)].map(([, line]) => line).join("");
  expect({ stdout, stderr }).toEqual({ stdout: promised, stderr: "" });
  expect(await app.count("claims WHERE state = 'REDEEMED'")).toBe(1);
});
