import { useState, type ReactNode } from "react";
import { HistoryDocument, type HistoryQueryVariables } from "../api/operations.generated.ts";
import { refresh, useRead } from "../api/read.ts";
import { Button } from "../ui/button.tsx";
import { Filter } from "../ui/filter.tsx";
import { Empty, Loaded } from "../ui/page.tsx";
import { Pager, usePaging } from "../ui/table.tsx";
import { describeActor, describeDeed } from "../words/events.ts";
import { formatTime } from "../words/time.ts";

const COUPON_CHANGES = [
  ...["created", "updated", "paused", "resumed", "archived"].map((deed) => `coupon.${deed}`),
  ...["codes.added", "codes.revoked"],
];

export function HistoryTab({ coupon }: { coupon: { id: string } }): ReactNode {
  const [kind, setKind] = useState<"changes" | "all">("changes");
  return (
    <>
      <div className="toolbar">
        <Filter
          label="Show"
          options={{ changes: "Changes to the coupon", all: "Everything" }}
          value={kind}
          onChange={setKind}
        />
        <Button onClick={refresh}>Refresh</Button>
      </div>
      <History couponId={coupon.id} types={kind === "all" ? null : COUPON_CHANGES} />
    </>
  );
}

/** Events as sentences, newest first. */
export function History(filters: Omit<HistoryQueryVariables, "after">): ReactNode {
  const paging = usePaging(filters);
  const read = useRead(
    HistoryDocument,
    { ...filters, after: paging.after },
    { keepPrevious: true },
  );
  return (
    <Loaded read={read}>
      {({ events: { nodes, pageInfo } }) => (
        <>
          {nodes.length === 0 && (
            <Empty title="Nothing to show">Older history may have been pruned.</Empty>
          )}
          <ol className="history">
            {nodes.map((event) => (
              <li key={event.id}>
                <p>
                  <strong>
                    <bdi>{describeActor(event)}</bdi>
                  </strong>{" "}
                  {describeDeed(event)}
                </p>
                <time dateTime={event.occurredAt}>{formatTime(event.occurredAt)}</time>
              </li>
            ))}
          </ol>
          <Pager paging={paging} page={pageInfo} />
        </>
      )}
    </Loaded>
  );
}
