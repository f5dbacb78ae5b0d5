import { COMMAND } from "../../domain/caller.ts";
import { OperatorError } from "../../domain/fault.ts";
import { periodAt, timeZoneNamed } from "../../domain/period.ts";
import { dailyTotals, type DailyRange } from "../../services/reports/daily.ts";
import { parseTypedTime } from "../typed-time.ts";
import { withOutput } from "../whole-file.ts";
import { couponNamed, withServices } from "../with-services.ts";
import { FORMATS } from "./formats.ts";

export interface ReportOptions {
  from?: string;
  to?: string;
  timeZone: string;
  coupon?: string;
  format?: keyof typeof FORMATS;
  output?: string;
}

export async function report(options: ReportOptions): Promise<void> {
  const { coupon, output } = options;
  const range = rangeOf(options);
  const format = FORMATS[options.format ?? (/\.csv$/i.test(output ?? "") ? "csv" : "table")];

  await withOutput(output, (write) =>
    withServices(async (services) => {
      const only = coupon === undefined ? null : await couponNamed(services, coupon);
      await write(format(dailyTotals(services, COMMAND, range, only), range.timeZone));
    }),
  );
}

function rangeOf(options: ReportOptions): DailyRange {
  const timeZone = timeZoneNamed(options.timeZone.trim());
  if (!timeZone) {
    throw new OperatorError(
      `--time-zone ${JSON.stringify(options.timeZone)} is not an IANA time zone, such as Europe/Paris or UTC.`,
    );
  }
  const from = options.from === undefined ? 0 : parseTypedTime("--from", options.from, timeZone);
  const to = options.to === undefined ? Infinity : parseTypedTime("--to", options.to, timeZone);
  if (to < periodAt("DAY", timeZone, from).start) {
    throw new OperatorError("--to is earlier than --from.");
  }
  return { from, to, timeZone };
}
