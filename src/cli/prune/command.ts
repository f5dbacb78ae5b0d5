import type { Command } from "commander";
import type { PruneOptions } from "./prune.ts";

export function addPruneCommand(program: Command): void {
  program
    .command("prune")
    .description("delete old events, in small steps, while the service runs")
    .requiredOption(
      "--before <time>",
      'delete events older than this: 2026-01-31, or "90 days ago"',
    )
    .option("--dry-run", "say what would be deleted, and delete nothing")
    .action(async (options: PruneOptions) => (await import("./prune.ts")).prune(options));
}
