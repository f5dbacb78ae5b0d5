import { expect, test } from "@jest/globals";
import { runCli } from "../support/server.js";
import { SECRET } from "./receiver.ts";

const URL = "http://hook:hunter2@127.0.0.1/in";

test.each([
  ["a URL alone", URL, "", "set both this and COUPOND_WEBHOOK_SECRET"],
  ["a secret alone", "", SECRET, "set both this and COUPOND_WEBHOOK_SECRET"],
  ["a URL of another scheme", URL.replace("http", "ftp"), SECRET, "must be an http or https URL"],
  ["a secret with no prefix", URL, SECRET.slice(6), "must be whsec_"],
  ["a short secret", URL, `whsec_${btoa("hunter2")}`, "must be whsec_"],
  ["a secret that is not base64", URL, `whsec_${"hunter2!".repeat(8)}`, "must be whsec_"],
])("%s stops the start, with a message that quotes neither", async (_, url, secret, message) => {
  const env = { COUPOND_WEBHOOK_URL: url, COUPOND_WEBHOOK_SECRET: secret };
  const { code, stdout, stderr } = await runCli(["serve"], env);

  expect(code).toBe(1);
  expect(stderr).toContain(message);
  for (const hidden of ["hunter2", SECRET.slice(6)]) expect(stdout + stderr).not.toContain(hidden);
});
