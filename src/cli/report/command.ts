import { Option, type Command } from "commander";
import type { ReportOptions } from "./report.ts";

export function addReportCommand(program: Command): void {
  program
    .command("report")
    .description("write each coupon's claims, redemptions and money, by day and currency")
    .option(
      "--from <day>",
      'the first day, such as 2027-03-01 or "30 days ago" (default: all so far)',
    )
    .option("--to <day>", "the last day, which is included (default: today)")
    .option("--time-zone <zone>", "the IANA time zone of the days", "UTC")
    .option("--coupon <id>", "only the coupon with this id or promo code")
    .addOption(
      new Option("--format <format>", "(default: csv for a .csv file, or else table)").choices([
        "table",
        "csv",
      ]),
    )
    .option("-o, --output <file>", "write to a file instead of stdout")
    .action(async (options: ReportOptions) => (await import("./report.ts")).report(options));
}
