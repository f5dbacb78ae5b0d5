import { useState, type ReactNode } from "react";
import type { PagingFragment } from "../api/operations.generated.ts";

export interface Column<Row> {
  heading: string;
  /** A column of menus shows no heading, and keeps to the edge. */
  isMenu?: boolean;
  cell(row: Row): ReactNode;
}

interface TableProps<Row> {
  label: string;
  rows: Row[];
  idOf(row: Row): string;
  columns: (Column<Row> | false)[];
}

/** On a phone each row becomes a card, whose cells carry their own headings. */
export function Table<Row>({ label, rows, idOf, columns }: TableProps<Row>): ReactNode {
  const shown = columns.filter((column) => column !== false);
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {shown.map(({ heading, isMenu }) => (
            <th key={heading} scope="col">
              <span className={isMenu ? "unseen" : undefined}>{heading}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={idOf(row)}>
            {shown.map(({ heading, isMenu, cell }) => (
              <td key={heading} data-heading={heading} className={isMenu ? "row-menu" : undefined}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface Paging {
  after: string | null;
  /** The cursor of each page up to this one, but for the first. */
  cursors: string[];
  setCursors(cursors: string[]): void;
}

/** Goes back to the first page whenever the filters change. */
export function usePaging(filters: unknown): Paging {
  const list = JSON.stringify(filters);
  const [state, setState] = useState({ list, cursors: [] as string[] });
  if (state.list !== list) setState({ list, cursors: [] });
  const { cursors } = state;
  return {
    after: cursors.at(-1) ?? null,
    cursors,
    setCursors: (cursors) => setState({ list, cursors }),
  };
}

export function Pager({ paging, page }: { paging: Paging; page: PagingFragment }): ReactNode {
  const { after, cursors, setCursors } = paging;
  const next = page.hasNextPage ? page.endCursor : null;
  if (!after && !next) return null;
  return (
    <div className="pager">
      <span className="muted">Page {cursors.length + 1}</span>
      <button
        className="button plain"
        disabled={!after}
        onClick={() => setCursors(cursors.slice(0, -1))}
      >
        Previous
      </button>
      <button
        className="button plain"
        disabled={!next}
        // Until the next page has come, this one still shows, and must not be stepped past twice.
        onClick={() => next && next !== after && setCursors([...cursors, next])}
      >
        Next
      </button>
    </div>
  );
}
