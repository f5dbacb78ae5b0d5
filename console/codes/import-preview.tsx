import type { ReactNode } from "react";
import { codeIn } from "../../src/code-lists/cells.ts";
import type { Choices, Report } from "../../src/code-lists/code-list.ts";
import { TOP_ROWS } from "../../src/code-lists/header.ts";
import { Button } from "../ui/button.tsx";
import { Field, Options } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { counted } from "../words/numbers.ts";

interface Props {
  report: Report;
  onChoose(choices: Choices): void;
}

const SHOWN = 5;
const HEADER_LINES = Object.fromEntries(
  Array.from({ length: TOP_ROWS + 1 }, (_, line) => [
    line,
    line === 0 ? "No heading" : `Line ${line}`,
  ]),
);

/** How the file was read, by the command's own parser, with the choices that the command has. */
export function ImportPreview({ report, onChoose }: Props): ReactNode {
  const { layout, choices, codes, leftOut, marks, problems, problemCount, obstacle } = report;
  const { columns, column, header, titles, preview } = layout;
  const choose = (more: Choices): void => onChoose({ ...choices, ...more });
  const where = choices.where ?? [];
  return (
    <>
      <div className="fields">
        <Field label="Column with the codes">
          <select
            value={column === null ? "" : column + 1}
            onChange={({ target }) => choose({ column: target.value || undefined })}
          >
            {column === null && <option value="">Choose…</option>}
            <Options
              of={Object.fromEntries(
                columns.map((name, n) => [n + 1, header ? name : `Column ${n + 1}`]),
              )}
            />
          </select>
        </Field>
        <Field
          label="Heading"
          hint={titles.length > 0 && `${counted(titles.length, "line")} of titles skipped.`}
        >
          <select
            value={choices.headerLine ?? ""}
            onChange={({ target }) =>
              choose({ headerLine: target.value ? Number(target.value) : undefined })
            }
          >
            <option value="">Find it for me{header && ` (line ${header.line})`}</option>
            <Options of={HEADER_LINES} />
          </select>
        </Field>
      </div>
      <ul className="samples" aria-label="The first rows">
        {preview.slice(0, SHOWN).map(({ line, cells }) => (
          <li key={line}>
            <span className="muted">Line {line}:</span>{" "}
            <code>{column === null ? cells.join("  ") : codeIn(cells[column])}</code>
          </li>
        ))}
      </ul>
      <Notice tone={obstacle ? "warn" : "good"}>
        {obstacle?.message ?? `Ready to import ${counted(codes, "code")}.`}
        {leftOut > 0 && ` ${counted(leftOut, "row")} left out.`}
      </Notice>
      {marks.length > 0 && (
        <div className="actions">
          {marks.map(({ column, value }) => (
            <Button
              key={column}
              onClick={() => choose({ where: [...where, { column, value, not: true }] })}
            >
              Leave out rows whose {column} is “{value}”
            </Button>
          ))}
          {marks.map(
            ({ column, goodValue: value }) =>
              value !== null && (
                <Button
                  key={column}
                  onClick={() => choose({ where: [...where, { column, value }] })}
                >
                  Keep only rows whose {column} is {value ? `“${value}”` : "empty"}
                </Button>
              ),
          )}
          <Button onClick={() => choose({ allRows: true })}>Take all rows</Button>
        </div>
      )}
      {problemCount > 0 && (
        <ul className="samples" aria-label="Rows to correct">
          {problems.slice(0, SHOWN).map(({ line, message }) => (
            <li key={line}>
              Line {line}: {message}.
            </li>
          ))}
          {problemCount > SHOWN && <li>And {counted(problemCount - SHOWN, "more row")}.</li>}
        </ul>
      )}
    </>
  );
}
