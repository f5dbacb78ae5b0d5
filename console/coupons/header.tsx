import { PauseIcon, Pencil1Icon, PlayIcon } from "@radix-ui/react-icons";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import {
  ArchiveDocument,
  PauseDocument,
  ResumeDocument,
  type CouponDetailsFragment,
} from "../api/operations.generated.ts";
import { useAction } from "../api/use-action.ts";
import { write } from "../api/write.ts";
import { useMay } from "../sign-in/viewer.ts";
import { Button } from "../ui/button.tsx";
import { ActionDialog, openDialog } from "../ui/dialog.tsx";
import { Menu } from "../ui/menu.tsx";
import { Notice } from "../ui/notice.tsx";
import { PageHeader } from "../ui/page.tsx";
import { toast } from "../ui/toast.tsx";
import { describeMainTerms } from "../words/discount.ts";
import { StatusBadges } from "./status.tsx";

type Props = { coupon: CouponDetailsFragment };

export function CouponHeader({ coupon }: Props): ReactNode {
  const { id, status, redemptionsPaused } = coupon;
  const may = useMay();
  const [, navigate] = useLocation();
  const isArchived = status === "ARCHIVED";
  const isStopped = status === "PAUSED" || redemptionsPaused;
  const toggle = useAction(async (pause: boolean) => {
    await (pause
      ? write(PauseDocument, { id, redemptions: false })
      : write(ResumeDocument, { id }));
    toast(pause ? "Paused. Claims already made can still be used." : "Resumed.");
  });

  return (
    <>
      <PageHeader
        back={{ to: "/", label: "Coupons" }}
        title={coupon.name}
        badges={<StatusBadges coupon={coupon} />}
        subtitle={describeMainTerms(coupon.discount)}
      >
        {may("edit") && (
          <>
            {(isStopped || (!isArchived && status !== "ENDED")) && (
              <Button isBusy={toggle.isBusy} onClick={() => toggle.run(!isStopped)}>
                {isStopped ? <PlayIcon aria-hidden /> : <PauseIcon aria-hidden />}
                {isStopped ? "Resume" : "Pause"}
              </Button>
            )}
            {!isArchived && (
              <Link className="button plain" to={`/coupons/${id}/edit`}>
                <Pencil1Icon aria-hidden /> Edit
              </Link>
            )}
            <Menu
              label="More actions"
              items={[
                { label: "Duplicate", choose: () => navigate(`/coupons/${id}/duplicate`) },
                !redemptionsPaused && {
                  label: "Stop redemptions",
                  isDangerous: true,
                  choose: () => openDialog(<StopDialog coupon={coupon} />),
                },
                !isArchived && {
                  label: "Archive",
                  isDangerous: true,
                  choose: () => openDialog(<ArchiveDialog coupon={coupon} />),
                },
              ]}
            />
          </>
        )}
      </PageHeader>
      {toggle.error && <Notice tone="bad">{toggle.error.message}</Notice>}
    </>
  );
}

function StopDialog({ coupon: { id, name } }: Props): ReactNode {
  return (
    <ActionDialog
      title={`Stop redemptions of “${name}”?`}
      description="Nobody can claim it or use it at checkout until you resume it, not even those who already have it. Orders that are being paid now may finish."
      confirm="Stop redemptions"
      isDangerous
      action={() =>
        write(PauseDocument, { id, redemptions: true }).then(() => "Redemptions stopped.")
      }
    />
  );
}

function ArchiveDialog({ coupon: { id, name } }: Props): ReactNode {
  return (
    <ActionDialog
      title={`Archive “${name}”?`}
      description="It can never be claimed or edited again. Claims already made can still be used. This cannot be undone."
      confirm="Archive"
      isDangerous
      action={() => write(ArchiveDocument, { id }).then(() => "Archived.")}
    />
  );
}
