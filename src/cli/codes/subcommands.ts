import { Option, type Command } from "commander";
import type { ExportOptions } from "./export.ts";
import type { GenerateOptions } from "./generate.ts";
import type { ImportOptions } from "./import.ts";

const COUPON = ["<coupon>", "the coupon's id or promo code"] as const;

export function addCodesCommands(program: Command): void {
  const codes = program.command("codes").description("fill or list a pool of single-use codes");

  codes
    .command("generate")
    .description("add a batch of random codes; the same command again finishes that batch")
    .argument(...COUPON)
    .requiredOption("--count <n>", "how many codes the batch has")
    .option("--pattern <pattern>", "each # is a random character (default: ####-####-####)")
    .option("--name <name>", "tells the batch from an earlier one of the same count and pattern")
    .action(async (coupon: string, options: GenerateOptions) =>
      (await import("./generate.ts")).generateCommand(coupon, options),
    );

  codes
    .command("import")
    .description("check a CSV or text file of codes, and then add them; safe to repeat")
    .argument(...COUPON)
    .argument("<file>", "the list, in UTF-8")
    .option("--column <column>", "the name or number of the column that has the codes")
    .option("--header <line>", "the line that has the header; the codes are below it")
    .option("--no-header", "the first line is a code")
    .option(
      "--where <column=value>",
      "take only such rows, or with != leave them out; may be repeated",
      (filter: string, earlier: string[] = []) => [...earlier, filter],
    )
    .option("--all-rows", "take rows that are marked as used, expired or inactive too")
    .option("--dry-run", "say what would be added, and write nothing")
    .action(async (coupon: string, file: string, options: ImportOptions) =>
      (await import("./import.ts")).importCommand(coupon, file, options),
    );

  codes
    .command("export")
    .description("write the pool's codes as CSV, oldest first")
    .argument(...COUPON)
    .addOption(
      new Option("--status <status>", "only these codes").choices(["unused", "used", "revoked"]),
    )
    .option("--batch <id>", "only this batch's codes")
    .option("-o, --output <file>", "write to a file instead of stdout")
    .action(async (coupon: string, options: ExportOptions) =>
      (await import("./export.ts")).exportCommand(coupon, options),
    );
}
