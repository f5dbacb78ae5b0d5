import { createHash } from "node:crypto";
import { openAsBlob } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { checkList, readCodes } from "../../code-lists/code-list.ts";
import type { Choices, Report, RowFilter } from "../../code-lists/code-list.ts";
import { quoted } from "../../code-lists/columns.ts";
import { COMMAND } from "../../domain/caller.ts";
import type { Coupon } from "../../domain/coupon.ts";
import { refuseAdding } from "../../domain/decide-pool.ts";
import { OperatorError } from "../../domain/fault.ts";
import { addCodes, previewCodes, type Counts } from "../../services/codes/add.ts";
import { resumeBatch } from "../../services/codes/pool.ts";
import type { Services } from "../../services/services.ts";
import { counted, numeral, startProgress } from "../output.ts";
import { addChunk, chunkSize, withCoupon } from "./pool.ts";

export interface ImportOptions {
  column?: string;
  header?: string | false;
  where?: string[];
  allRows?: boolean;
  dryRun?: boolean;
}

/** How many bad rows, or taken codes, are named. */
const SHOWN = 20;

export async function importCommand(
  named: string,
  path: string,
  options: ImportOptions,
): Promise<void> {
  const choices = choicesOf(options);
  const file = await open(path);
  await withCoupon(named, async (services, coupon) => {
    const report = await checkList(file, choices);
    if (report.obstacle) throw new OperatorError(`Cannot import ${path}. ${explain(report)}`);
    const refusal = refuseAdding(coupon, report.codes);
    if (refusal) throw new OperatorError(refusal.message);
    console.log(describe(report));
    await (options.dryRun ? dryRun : write)(services, coupon, file, report);
  }).catch((error: unknown) => {
    if (!(error instanceof DOMException)) throw error;
    throw new OperatorError(`${path} changed while it was being read. Run the command again.`);
  });
}

function choicesOf({ column, header, where = [], allRows }: ImportOptions): Choices {
  if (typeof header === "string" && !/^[1-9]\d*$/.test(header)) {
    throw new OperatorError("--header must be a line number, such as 1.");
  }
  const headerLine = header === undefined ? undefined : Number(header);
  return { column, headerLine, where: where.map(filterOf), allRows };
}

function filterOf(given: string): RowFilter {
  const [, column, sign, value = ""] = /^(.+?)(!?=)(.*)$/s.exec(given) ?? [];
  if (column) return { column: column.trim(), value, not: sign === "!=" };
  throw new OperatorError("--where takes a column and a value, such as --where Status=Active.");
}

/** Reading the blob fails if the file changes, so what is written is what was checked. */
async function open(path: string): Promise<Blob> {
  try {
    await access(path, constants.R_OK);
    if (!(await stat(path)).isFile())
      throw new Error("it is read twice, so it must be a plain file.");
    return await openAsBlob(path);
  } catch (error) {
    throw new OperatorError(`Cannot read ${path}: ${(error as Error).message}`);
  }
}

function explain({ obstacle, marks, problems, problemCount }: Report): string {
  const good = marks.find(({ goodValue }) => goodValue !== null);
  const example = good && `${good.column}=${good.goodValue}`;
  // Only what a shell takes literally is offered for pasting.
  const filter = example && /^[\w =.:/+-]+$/.test(example) ? `"${example}"` : "COLUMN=VALUE";
  const remedies = {
    column: "Pass --column with the name or the number of the one that has the codes.",
    headerLine:
      "Pass --header with the number of the last line above the codes, or else --no-header.",
    rows: `Pass --where ${filter} to select rows, or --all-rows to take marked ones too.`,
  };
  const lines = problems.slice(0, SHOWN).map(({ line, message }) => `  Line ${line}: ${message}.`);
  if (problemCount > SHOWN) lines.push(`  And ${numeral(problemCount - SHOWN)} more.`);
  if (problemCount > 0)
    lines.push("Correct or delete those lines, or leave them out with --where.");
  const remedy = obstacle?.choose ? [remedies[obstacle.choose]] : [];
  return [obstacle?.message, ...remedy, ...lines, "Nothing was written."].join("\n");
}

/** How the file was read, so that a wrong reading shows. */
function describe({ layout, codes, leftOut }: Report): string {
  const { header, columns, column, titles, preview } = layout;
  const name = columns[column as number] as string;
  const source = `column ${header ? quoted(name) : name}, from line ${preview[0]?.line}`;
  return [
    ...titles.map(({ line, cells }) => `Skipped line ${line}: ${quoted(cells.join(" "))}.`),
    `Read ${counted(codes, "code")} in ${source}.`,
    ...(leftOut > 0 ? [`--where left out ${counted(leftOut, "row")}.`] : []),
  ].join("\n");
}

async function write(
  services: Services,
  coupon: Coupon,
  file: Blob,
  report: Report,
): Promise<void> {
  const digest = createHash("sha256");
  for await (const bytes of file.stream()) digest.update(bytes as Uint8Array);
  const purpose = ["import", digest.digest("hex"), report.choices];
  const { id: batchId } = await resumeBatch(services, coupon, purpose);
  const { added, rest } = await eachChunk("Importing", file, report, (codes) =>
    addChunk(() => addCodes(services, COMMAND, { couponId: coupon.id, batchId, codes })),
  );
  console.log(`Batch ${batchId}: ${added} added, ${rest}`);
}

async function dryRun(
  services: Services,
  coupon: Coupon,
  file: Blob,
  report: Report,
): Promise<void> {
  const { added, rest } = await eachChunk("Checking", file, report, (codes) =>
    previewCodes(services, coupon, codes),
  );
  // A code that repeats one in an earlier chunk shows only once that chunk has been written.
  const bound = report.codes > chunkSize() ? "up to " : "";
  console.log(`Dry run, nothing written: ${bound}${added} to add, ${rest}`);
}

async function eachChunk(
  label: string,
  file: Blob,
  report: Report,
  send: (codes: string[]) => Promise<Counts>,
): Promise<{ added: string; rest: string }> {
  const sum = { added: 0, existing: 0, taken: 0 };
  const shown: string[] = [];
  const progress = startProgress(label, report.codes);
  try {
    for await (const codes of readCodes(file, report, chunkSize())) {
      const { added, existing, taken } = await send(codes);
      sum.added += added;
      sum.existing += existing;
      sum.taken += taken.length;
      shown.push(...taken.slice(0, SHOWN - shown.length));
      progress.advance(codes.length);
    }
  } finally {
    progress.clear();
  }
  if (sum.taken > 0) {
    const more = sum.taken > SHOWN ? `, and ${numeral(sum.taken - SHOWN)} more` : "";
    console.log(`Taken by another pool, a promo code or a claim: ${shown.join(", ")}${more}.`);
  }
  const rest = `${numeral(sum.existing)} existing, ${numeral(sum.taken)} taken.`;
  return { added: numeral(sum.added), rest };
}
