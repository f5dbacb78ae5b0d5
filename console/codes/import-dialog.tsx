import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { checkList, readCodes, type Choices } from "../../src/code-lists/code-list.ts";
import { AddCodesDocument } from "../api/operations.generated.ts";
import { refresh } from "../api/read.ts";
import { accepted, newIdempotencyKey, send } from "../api/write.ts";
import { Button } from "../ui/button.tsx";
import { ActionDialog, closeDialog, Dialog, openDialog, type Progress } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Loaded } from "../ui/page.tsx";
import { counted, formatCount } from "../words/numbers.ts";
import { CODES_PER_CALL, newBatch, record, type Batch } from "./batch.ts";
import { saveFile } from "./download-dialog.tsx";
import { ImportPreview } from "./import-preview.tsx";

interface Job {
  id: string;
  file: File;
  choices: Choices;
  batch: Batch;
}

const newJob = (file: File, choices: Choices): Job => ({
  id: newIdempotencyKey(),
  file,
  choices,
  batch: newBatch(),
});

const summary = ({ added, existing }: Batch): string =>
  `Added ${counted(added, "code")}.${existing > 0 ? ` Another ${formatCount(existing)} were repeats, or there already.` : ""}`;

export function ImportDialog({ couponId }: { couponId: string }): ReactNode {
  const [job, setJob] = useState<Job>();
  const check = useQuery({
    queryKey: ["list of codes", job?.id],
    queryFn: () => (job ? checkList(job.file, job.choices) : null),
    staleTime: "static",
    gcTime: 0,
  });

  async function start(report: (progress: Progress) => void): Promise<string | void> {
    if (!job || !check.data) throw new Error("Choose a file, and wait for its preview.");
    if (check.data.obstacle) throw new Error("Nothing was imported. See the reason above.");
    const { file, batch } = job;
    const total = check.data.codes;
    let call = 0;
    try {
      // Opened empty: if the answer to the first codes were lost, they would be left in a batch apart.
      batch.batchId ??= accepted(await send(AddCodesDocument, { couponId, codes: [] })).batchId;
      for await (const codes of readCodes(file, check.data, CODES_PER_CALL)) {
        const done = call * CODES_PER_CALL;
        if (call++ < batch.calls) continue;
        report({ label: `${formatCount(done)} of ${formatCount(total)} imported`, done, total });
        record(batch, await send(AddCodesDocument, { couponId, codes, batchId: batch.batchId }));
      }
    } finally {
      refresh();
    }
    return batch.taken.length > 0 ? openDialog(<TakenDialog batch={batch} />) : summary(batch);
  }

  return (
    <ActionDialog
      title="Import codes"
      description="From a CSV or text file. Nothing is added until you confirm."
      confirm="Import"
      isWide
      action={start}
    >
      <Field label="File">
        <input
          type="file"
          required
          onChange={({ target: { files } }) => setJob(files?.[0] && newJob(files[0], {}))}
        />
      </Field>
      {job && (
        <Loaded read={check}>
          {(report) =>
            report && (
              <ImportPreview
                report={report}
                onChoose={(choices) => setJob(newJob(job.file, choices))}
              />
            )
          }
        </Loaded>
      )}
    </ActionDialog>
  );
}

function TakenDialog({ batch }: { batch: Batch }): ReactNode {
  const { taken } = batch;
  const save = (): void => saveFile("codes-left-out.txt", [taken.join("\n")]);
  return (
    <Dialog
      title={`${counted(taken.length, "code")} left out`}
      description={`${summary(batch)} These already belong to another coupon or to a claim:`}
    >
      <p>
        <code>{taken.slice(0, 20).join(", ")}</code>
        {taken.length > 20 && ", and more."}
      </p>
      <div className="actions end">
        <Button onClick={save}>Download the list</Button>
        <Button kind="primary" onClick={closeDialog}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
