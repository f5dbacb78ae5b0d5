import { readConfig } from "../config.ts";
import { withClaimsOf } from "../db/claims/export.ts";
import type { Rows } from "../db/long-read.ts";
import type { Claim } from "../domain/claim.ts";
import { couponCodeKey } from "../domain/code.ts";
import { OperatorError } from "../domain/fault.ts";
import { FORMATS, type Format } from "./export/formats.ts";
import { withWholeFile, type Write } from "./export/whole-file.ts";
import { print, startProgress, type Progress } from "./output.ts";
import { withLongRead } from "./storage.ts";

export interface ExportOptions {
  coupon?: string;
  format?: keyof typeof FORMATS;
  output?: string;
}

export async function exportClaims(
  given: string | undefined,
  options: ExportOptions,
): Promise<void> {
  const { coupon = given, output } = options;
  if (!coupon || (given && given !== coupon)) {
    throw new OperatorError("Name one coupon, by its id or promo code: coupond export SPRING-10");
  }
  const format = FORMATS[options.format ?? (/\.jsonl$/i.test(output ?? "") ? "jsonl" : "csv")];
  const wanted = { id: coupon.trim(), codeKey: couponCodeKey(coupon) };
  const config = readConfig();

  const exportTo = (write: Write): Promise<void> =>
    withLongRead(config, (url, taken) =>
      withClaimsOf(url, wanted, async (claims) => {
        taken();
        if (!claims) {
          throw new OperatorError(`No coupon has the id or code ${JSON.stringify(coupon)}.`);
        }
        // Rows that go to the terminal would tear the bar.
        const progress = startProgress(
          "Exporting",
          claims.count,
          !!output || !process.stdout.isTTY,
        );
        await write(textOf(claims, format, progress)).finally(progress.clear);
      }),
    );
  await (output ? withWholeFile(output, exportTo) : exportTo(print));
}

async function* textOf(
  claims: Rows<Claim>,
  format: Format,
  progress: Progress,
): AsyncGenerator<string> {
  yield format.header;
  for await (const page of claims.pages) {
    yield format.lines(page);
    progress.advance(page.length);
  }
}
