import { readConfig } from "../../config.ts";
import { withClaimsOf } from "../../db/claims/export.ts";
import type { Rows } from "../../db/long-read.ts";
import { withRecordsOf } from "../../db/users/export.ts";
import type { Claim } from "../../domain/claim.ts";
import { couponCodeKey } from "../../domain/code.ts";
import { OperatorError } from "../../domain/fault.ts";
import { identifier } from "../../domain/input/values.ts";
import { startExportProgress, type Progress } from "../output.ts";
import { withLongRead } from "../storage.ts";
import { withOutput, type Write } from "../whole-file.ts";
import { FORMATS, type Format } from "./formats.ts";
import { userDocument } from "./user.ts";

export interface ExportOptions {
  coupon?: string;
  user?: string;
  format?: keyof typeof FORMATS;
  output?: string;
}

type Export = (write: Write) => Promise<void>;

export async function exportCommand(
  given: string | undefined,
  options: ExportOptions,
): Promise<void> {
  const { user, output } = options;
  const run = user === undefined ? couponExport(given, options) : userExport(given, options);
  await withOutput(output, run);
}

function couponExport(given: string | undefined, options: ExportOptions): Export {
  const { coupon = given, output } = options;
  if (!coupon || (given && given !== coupon)) {
    throw new OperatorError("Name one coupon, by its id or promo code: coupond export SPRING-10");
  }
  const format = FORMATS[options.format ?? (/\.jsonl$/i.test(output ?? "") ? "jsonl" : "csv")];
  const wanted = { id: coupon.trim(), codeKey: couponCodeKey(coupon) };
  const config = readConfig();

  return (write) =>
    withLongRead(config, (url, taken) =>
      withClaimsOf(url, wanted, async (claims) => {
        taken();
        if (!claims) {
          throw new OperatorError(`No coupon has the id or code ${JSON.stringify(coupon)}.`);
        }
        const progress = startExportProgress(claims.count, output);
        await write(textOf(claims, format, progress)).finally(progress.clear);
      }),
    );
}

function userExport(given: string | undefined, options: ExportOptions): Export {
  if (given ?? options.coupon) throw new OperatorError("Name a coupon or a user, but not both.");
  if (options.format) throw new OperatorError("--user writes JSON, so leave out --format.");
  const { data: userId, error } = identifier.safeParse(options.user);
  if (error) throw new OperatorError(`--user ${error.issues[0]?.message}.`);
  const config = readConfig();

  return (write) =>
    withLongRead(config, (url, taken) =>
      withRecordsOf(url, userId, (records) => {
        taken();
        return write(userDocument(userId, records));
      }),
    );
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
