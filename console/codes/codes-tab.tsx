import { useState, type ReactNode } from "react";
import {
  CodesDocument,
  type CodesQuery,
  type CouponDetailsFragment,
  type PoolCodeStatus,
} from "../api/operations.generated.ts";
import { useRead } from "../api/read.ts";
import { SearchLink } from "../support/search-link.tsx";
import { Button } from "../ui/button.tsx";
import { openDialog } from "../ui/dialog.tsx";
import { Filter } from "../ui/filter.tsx";
import { Menu } from "../ui/menu.tsx";
import { Badge } from "../ui/notice.tsx";
import { Empty, Loaded } from "../ui/page.tsx";
import { Pager, Table, usePaging, type Column } from "../ui/table.tsx";
import { counted, formatCount } from "../words/numbers.ts";
import { DownloadDialog } from "./download-dialog.tsx";
import { GenerateDialog } from "./generate-dialog.tsx";
import { ImportDialog } from "./import-dialog.tsx";
import { RevokeBatchDialog, RevokeCodesDialog } from "./revoke-dialogs.tsx";

type Code = NonNullable<CodesQuery["coupon"]>["codes"]["nodes"][number];

const NAMES = { UNUSED: "Unused", USED: "Used", REVOKED: "Revoked" };
const TONES = { UNUSED: "info", USED: "good", REVOKED: "neutral" } as const;

const columnsFor = (couponId: string): Column<Code>[] => [
  { heading: "Code", cell: ({ code }) => <code>{code}</code> },
  { heading: "Status", cell: ({ status }) => <Badge tone={TONES[status]}>{NAMES[status]}</Badge> },
  {
    heading: "Used by",
    cell: ({ claim }) =>
      claim ? <SearchLink text={claim.userId} /> : <span className="muted">Nobody</span>,
  },
  { heading: "Batch", cell: ({ batchId }) => <code className="muted">{batchId}</code> },
  {
    heading: "Actions",
    isMenu: true,
    cell: ({ code, status, batchId }) => (
      <Menu
        label={`Actions for code ${code}`}
        isInRow
        items={[
          {
            label: "Download its batch",
            choose: () => openDialog(<DownloadDialog {...{ couponId, batchId }} />),
          },
          status !== "REVOKED" && {
            label: "Revoke this code",
            isDangerous: true,
            choose: () => openDialog(<RevokeCodesDialog {...{ couponId, code }} />),
          },
          {
            label: "Revoke its batch",
            isDangerous: true,
            choose: () => openDialog(<RevokeBatchDialog {...{ couponId, batchId }} />),
          },
        ]}
      />
    ),
  },
];

export function CodesTab({ coupon }: { coupon: CouponDetailsFragment }): ReactNode {
  const { id, pool, stock } = coupon;
  const [filter, setFilter] = useState<PoolCodeStatus | "ALL">("ALL");
  const paging = usePaging(filter);
  const status = filter === "ALL" ? null : filter;
  const read = useRead(CodesDocument, { id, status, after: paging.after }, { keepPrevious: true });
  return (
    <>
      <div className="toolbar">
        <Filter
          label="Status"
          options={{ ALL: "All", ...NAMES }}
          value={filter}
          onChange={setFilter}
        />
        <div className="actions">
          {coupon.status !== "ARCHIVED" && (
            <>
              <Button onClick={() => openDialog(<GenerateDialog couponId={id} />)}>Generate</Button>
              <Button onClick={() => openDialog(<ImportDialog couponId={id} />)}>Import</Button>
            </>
          )}
          {pool && (
            <>
              <Button onClick={() => openDialog(<DownloadDialog couponId={id} />)}>Download</Button>
              <Button onClick={() => openDialog(<RevokeCodesDialog couponId={id} />)}>
                Revoke
              </Button>
            </>
          )}
        </div>
      </div>
      {pool && (
        <p className="muted">
          {formatCount(pool.unused)} of {counted(pool.total, "code")} unused.
          {pool.unused > stock && ` The stock is enough for ${formatCount(stock)} of them.`}
        </p>
      )}
      <Loaded read={read}>
        {({ coupon }) =>
          coupon?.codes.nodes.length ? (
            <>
              <Table
                label="Codes"
                rows={coupon.codes.nodes}
                idOf={({ code }) => code}
                columns={columnsFor(id)}
              />
              <Pager paging={paging} page={coupon.codes.pageInfo} />
            </>
          ) : (
            <Empty title={status ? "No code has this status" : "No single-use codes"}>
              Each works once, for whoever types it first. Generate some to send out, or import a
              list of your own.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
