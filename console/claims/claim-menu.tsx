import type { ReactNode } from "react";
import type { ClaimRowFragment } from "../api/operations.generated.ts";
import { History } from "../history/history.tsx";
import { useMay } from "../sign-in/viewer.ts";
import { Button } from "../ui/button.tsx";
import { closeDialog, Dialog, openDialog } from "../ui/dialog.tsx";
import { Menu } from "../ui/menu.tsx";
import { describeDiscount } from "../words/discount.ts";
import { ExtendDialog, GiveBackDialog, RevokeDialog } from "./dialogs.tsx";

type Props = { claim: ClaimRowFragment };

export function ClaimMenu({ claim }: Props): ReactNode {
  const mayEdit = useMay()("edit");
  const { id, code, userId, status, countsAsIssued, expiresAt } = claim;
  const isUnspent = countsAsIssued && status !== "REDEEMED" && status !== "CANCELLED";
  const target = { ids: [id] };
  const what = `${userId}'s claim`;
  return (
    <Menu
      label={`Actions for claim ${code}`}
      isInRow
      items={[
        { label: "History", choose: () => openDialog(<HistoryDialog claim={claim} />) },
        mayEdit &&
          isUnspent &&
          expiresAt !== null && {
            label: "Extend",
            choose: () => openDialog(<ExtendDialog target={target} what={what} />),
          },
        isUnspent &&
          status !== "RESERVED" && {
            label: "Return to stock",
            choose: () => openDialog(<GiveBackDialog id={id} what={what} />),
          },
        mayEdit &&
          isUnspent && {
            label: "Revoke",
            isDangerous: true,
            choose: () => openDialog(<RevokeDialog target={target} what={what} />),
          },
      ]}
    />
  );
}

function HistoryDialog({ claim }: Props): ReactNode {
  return (
    <Dialog title={`Claim ${claim.code}`} description={describeDiscount(claim.discount)} isWide>
      <History claimId={claim.id} />
      <div className="actions end">
        <Button onClick={closeDialog}>Close</Button>
      </div>
    </Dialog>
  );
}
