import { COMMAND } from "../../domain/caller.ts";
import type { Coupon } from "../../domain/coupon.ts";
import { OperatorError } from "../../domain/fault.ts";
import { encodeCursor } from "../../domain/input/page.ts";
import { LIMITS } from "../../domain/limits.ts";
import { poolCodeStatus, type PoolCode, type PoolCodeStatus } from "../../domain/pool.ts";
import { inertText } from "../../domain/spreadsheet.ts";
import { findCodes } from "../../services/codes/list.ts";
import { batchOf } from "../../services/codes/pool.ts";
import type { Services } from "../../services/services.ts";
import { csvLines } from "../csv.ts";
import { startExportProgress } from "../output.ts";
import { withOutput } from "../whole-file.ts";
import { withCoupon } from "./pool.ts";

export interface ExportOptions {
  status?: Lowercase<PoolCodeStatus>;
  batch?: string;
  output?: string;
}

export async function exportCommand(named: string, options: ExportOptions): Promise<void> {
  await withOutput(options.output, (write) =>
    withCoupon(named, async (services, coupon) => {
      const { batch } = options;
      if (batch !== undefined && !(await batchOf(services.db, coupon, batch))) {
        throw new OperatorError(`This coupon has no batch ${JSON.stringify(batch)}.`);
      }
      await write(textOf(services, coupon, options));
    }),
  );
}

/** Page by page, with no snapshot to hold. Codes that are added meanwhile are left out. */
async function* textOf(
  services: Services,
  coupon: Coupon,
  { status, batch: batchId, output }: ExportOptions,
): AsyncGenerator<string> {
  const filter = { batchId, status: status?.toUpperCase() as PoolCodeStatus | undefined };
  const progress = startExportProgress(coupon.pool?.total ?? 0, output);
  try {
    yield csvLines([["code", "status", "batchId", "claimId"]]);
    for (let position = 0; ;) {
      const page = { ...filter, first: LIMITS.pageSize, after: encodeCursor(String(position)) };
      const { nodes, hasNextPage } = await findCodes(services, COMMAND, coupon, page);
      yield csvLines(nodes.map(cellsOf));
      if (!hasNextPage) return;
      const reached = (nodes.at(-1) as PoolCode).position;
      progress.advance(reached - position);
      position = reached;
    }
  } finally {
    progress.clear();
  }
}

function cellsOf(code: PoolCode): string[] {
  return [inertText(code.code), poolCodeStatus(code), code.batchId, code.claimId ?? ""];
}
