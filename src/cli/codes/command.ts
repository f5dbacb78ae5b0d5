import type { Command } from "commander";

export function addCodesCommands(_program: Command): void {}
