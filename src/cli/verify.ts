import { readConfig } from "../config.ts";
import type { Rows } from "../db/long-read.ts";
import { findMismatches, type Checked, type Mismatch } from "../db/verify/find-mismatches.ts";
import { counted, print } from "./output.ts";
import { withLongRead } from "./storage.ts";

export async function verify({ json }: { json?: boolean }): Promise<void> {
  await withLongRead(readConfig(), (url, taken) =>
    findMismatches(url, (checked, mismatches) => {
      taken();
      if (mismatches.count > 0) process.exitCode = 1;
      return print((json ? asJson : asText)(checked, mismatches));
    }),
  );
}

async function* asText(checked: Checked, { count, pages }: Rows<Mismatch>): AsyncGenerator<string> {
  for await (const page of pages) yield page.map(lineOf).join("");
  const { coupons, claims, redemptions, events } = checked;
  const found = count === 0 ? "no mismatches" : counted(count, "mismatch", "mismatches");
  yield `Checked ${counted(coupons, "coupon")}, ${counted(claims, "claim")}, ${counted(redemptions, "redemption")} and ${counted(events, "event")}: ${found}.\n`;
}

function lineOf({ check, couponId, claimId, message }: Mismatch): string {
  return `${check}: ${couponId}${claimId ? ` ${claimId}` : ""}: ${message}\n`;
}

/** One document, written piece by piece: the mismatches may be too many to hold. */
async function* asJson(checked: Checked, { count, pages }: Rows<Mismatch>): AsyncGenerator<string> {
  yield `{"ok":${count === 0},"checked":${JSON.stringify(checked)},"mismatchCount":${count},"mismatches":[`;
  let separator = "";
  for await (const page of pages) {
    yield separator + page.map((mismatch) => `\n${JSON.stringify(mismatch)}`).join(",");
    separator = ",";
  }
  yield "]}\n";
}
