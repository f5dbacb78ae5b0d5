import { PlusIcon } from "@radix-ui/react-icons";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { LIMITS } from "../../src/domain/limits.ts";
import {
  CouponsDocument,
  type CouponRowFragment,
  type CouponStatus,
} from "../api/operations.generated.ts";
import { useRead } from "../api/read.ts";
import { useMay } from "../sign-in/viewer.ts";
import { Filter } from "../ui/filter.tsx";
import { Empty, Loaded, PageHeader } from "../ui/page.tsx";
import { SearchBox, useDebounced } from "../ui/search-box.tsx";
import { createStore, useStore } from "../ui/store.ts";
import { Pager, Table, usePaging, type Column } from "../ui/table.tsx";
import { describeMainTerms } from "../words/discount.ts";
import { formatCount } from "../words/numbers.ts";
import { formatTime } from "../words/time.ts";
import { Meter, STATUS_NAMES, StatusBadges } from "./status.tsx";

// Outside the page, so that they are still set after a visit to a coupon.
const filters = createStore({ text: "", status: "ALL" as CouponStatus | "ALL" });

const COLUMNS: Column<CouponRowFragment>[] = [
  {
    heading: "Coupon",
    cell: ({ id, name, code }) => (
      <>
        <Link className="row-link" to={`/coupons/${id}`}>
          <bdi>{name}</bdi>
        </Link>
        {code && <code className="hint">{code}</code>}
      </>
    ),
  },
  { heading: "Offer", cell: ({ discount }) => describeMainTerms(discount) },
  { heading: "Status", cell: (coupon) => <StatusBadges coupon={coupon} /> },
  {
    heading: "Stock",
    cell: ({ stock, quantity }) => (
      <div className="stock">
        <span>
          {formatCount(stock)} <span className="muted">of {formatCount(quantity)} left</span>
        </span>
        <Meter left={stock} of={quantity} />
      </div>
    ),
  },
  {
    heading: "Claim until",
    cell({ endsAt, redeemBy }) {
      const [end] = [endsAt, redeemBy].filter((time) => time !== null).sort();
      return <span className="muted unbroken">{end ? formatTime(end) : "No end"}</span>;
    },
  },
];

export function CouponList(): ReactNode {
  const may = useMay();
  const { text, status } = useStore(filters);
  const search = useDebounced(text.trim()) || null;
  const paging = usePaging([search, status]);
  const read = useRead(
    CouponsDocument,
    { first: 25, after: paging.after, search, status: status === "ALL" ? null : status },
    { everyMs: 5_000, keepPrevious: true },
  );
  return (
    <>
      <PageHeader title="Coupons">
        {may("edit") && (
          <Link className="button primary" to="/coupons/new">
            <PlusIcon aria-hidden /> New coupon
          </Link>
        )}
      </PageHeader>
      <div className="toolbar">
        <Filter
          label="Status"
          options={{ ALL: "All", ...STATUS_NAMES }}
          value={status}
          onChange={(status) => filters.set({ text, status })}
        />
        <SearchBox
          label="Search by name or code"
          value={text}
          maxLength={LIMITS.nameLength}
          onChange={(text) => filters.set({ text, status })}
        />
      </div>
      <Loaded read={read}>
        {({ coupons: { nodes, pageInfo } }) => (
          <>
            {nodes.length > 0 ? (
              <Table label="Coupons" rows={nodes} idOf={({ id }) => id} columns={COLUMNS} />
            ) : search || status !== "ALL" ? (
              <Empty title="No coupon matches">Try other words, or another status.</Empty>
            ) : (
              <Empty title="No coupons yet">
                A coupon is an offer with a limited stock, such as 20% off for the first 500 people.
                {may("edit") && <Link to="/coupons/new">Create the first one</Link>}
              </Empty>
            )}
            <Pager paging={paging} page={pageInfo} />
          </>
        )}
      </Loaded>
    </>
  );
}
