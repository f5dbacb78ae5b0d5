import { useState, type ReactNode } from "react";
import { inertText } from "../../src/domain/spreadsheet.ts";
import { CodesToDownloadDocument, type PoolCodeStatus } from "../api/operations.generated.ts";
import { request } from "../api/request.ts";
import { ActionDialog, type Progress } from "../ui/dialog.tsx";
import { Field, Options } from "../ui/field.tsx";
import { counted } from "../words/numbers.ts";

const WHICH = {
  UNUSED: "Unused codes",
  USED: "Used codes",
  REVOKED: "Revoked codes",
  "": "All codes",
};

export function saveFile(name: string, parts: string[]): void {
  const href = URL.createObjectURL(new Blob(parts));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function DownloadDialog({
  couponId,
  batchId,
}: {
  couponId: string;
  batchId?: string;
}): ReactNode {
  const [status, setStatus] = useState<PoolCodeStatus | "">("UNUSED");

  async function download(report: (progress: Progress) => void): Promise<string> {
    // No cell can hold a comma or a quote, so none needs quoting.
    const lines = ["code,status,batchId\r\n"];
    let after = null as string | null;
    do {
      report({ label: `${counted(lines.length - 1, "code")} read so far` });
      const variables = { id: couponId, batchId, status: status || null, after };
      const { coupon } = await request(CodesToDownloadDocument, variables);
      if (!coupon) throw new Error("There is no such coupon.");
      const { nodes, pageInfo } = coupon.codes;
      lines.push(...nodes.map((row) => `${inertText(row.code)},${row.status},${row.batchId}\r\n`));
      after = pageInfo.hasNextPage ? pageInfo.endCursor : null;
    } while (after);
    saveFile(`codes-${batchId ?? couponId}.csv`, lines);
    return `Downloaded ${counted(lines.length - 1, "code")}.`;
  }

  return (
    <ActionDialog
      title={batchId ? "Download this batch" : "Download codes"}
      description="You get a CSV file. Keep it safe: whoever has an unused code can use it."
      confirm="Download"
      action={download}
    >
      <Field label="Which">
        <select
          value={status}
          onChange={(event) => setStatus(event.target.value as PoolCodeStatus)}
        >
          <Options of={WHICH} />
        </select>
      </Field>
    </ActionDialog>
  );
}
