import { useState, type ReactNode } from "react";
import type { ClaimStatus, CouponRowFragment } from "../api/operations.generated.ts";
import { refresh } from "../api/read.ts";
import { useMay } from "../sign-in/viewer.ts";
import { Button } from "../ui/button.tsx";
import { openDialog } from "../ui/dialog.tsx";
import { Filter } from "../ui/filter.tsx";
import { Menu } from "../ui/menu.tsx";
import { CLAIM_STATUS_NAMES, ClaimList } from "./claims-table.tsx";
import { ExtendDialog, RevokeDialog } from "./dialogs.tsx";
import { GiveDialog } from "./give-dialog.tsx";

export function ClaimsTab({ coupon }: { coupon: CouponRowFragment }): ReactNode {
  const may = useMay();
  const [status, setStatus] = useState<ClaimStatus | "ALL">("ALL");
  const all = { target: { couponId: coupon.id }, what: `all unused claims of “${coupon.name}”` };
  return (
    <>
      <div className="toolbar">
        <Filter
          label="Status"
          options={{ ALL: "All", ...CLAIM_STATUS_NAMES }}
          value={status}
          onChange={setStatus}
        />
        <div className="actions">
          <Button onClick={refresh}>Refresh</Button>
          <Button onClick={() => openDialog(<GiveDialog couponId={coupon.id} />)}>
            Give to a user
          </Button>
          {may("edit") && (
            <Menu
              label="Actions for all claims"
              items={[
                {
                  label: "Extend all unused claims",
                  choose: () => openDialog(<ExtendDialog {...all} />),
                },
                {
                  label: "Revoke all unused claims",
                  isDangerous: true,
                  choose: () => openDialog(<RevokeDialog {...all} />),
                },
              ]}
            />
          )}
        </div>
      </div>
      <ClaimList couponId={coupon.id} status={status === "ALL" ? null : status} />
    </>
  );
}
