import { PlusIcon } from "@radix-ui/react-icons";
import { use, type ReactNode } from "react";
import { KeysDocument, RevokeKeyDocument, type KeysQuery } from "../api/operations.generated.ts";
import { useRead } from "../api/read.ts";
import { write } from "../api/write.ts";
import { ROLES, ViewerContext } from "../sign-in/viewer.ts";
import { Button } from "../ui/button.tsx";
import { ActionDialog, openDialog } from "../ui/dialog.tsx";
import { Badge } from "../ui/notice.tsx";
import { Empty, Loaded, PageHeader } from "../ui/page.tsx";
import { Table, type Column } from "../ui/table.tsx";
import { formatTime } from "../words/time.ts";
import { NewKeyDialog } from "./new-key-dialog.tsx";

type Key = KeysQuery["keys"][number];

const COLUMNS: Column<Key>[] = [
  {
    heading: "Name",
    cell: ({ name }) => (
      <strong>
        <bdi>{name}</bdi>
      </strong>
    ),
  },
  { heading: "Role", cell: ({ role }) => ROLES[role].name },
  {
    heading: "Status",
    cell: ({ revokedAt }) =>
      revokedAt ? (
        <>
          <Badge tone="neutral">Revoked</Badge>
          <span className="hint">{formatTime(revokedAt)}</span>
        </>
      ) : (
        <Badge tone="good">Active</Badge>
      ),
  },
  {
    heading: "Created",
    cell: ({ createdAt }) => <span className="muted">{formatTime(createdAt)}</span>,
  },
  {
    heading: "Actions",
    isMenu: true,
    cell: (key) =>
      !key.revokedAt && (
        <Button
          kind="quiet"
          aria-label={`Revoke ${key.name}`}
          onClick={() => openDialog(<RevokeKeyDialog {...key} />)}
        >
          Revoke
        </Button>
      ),
  },
];

export function KeysPage(): ReactNode {
  const read = useRead(KeysDocument, {});
  return (
    <>
      <PageHeader
        title="Keys"
        subtitle="Give each person and program a key of its own, so that the history can name them."
      >
        <Button kind="primary" onClick={() => openDialog(<NewKeyDialog />)}>
          <PlusIcon aria-hidden /> New key
        </Button>
      </PageHeader>
      <Loaded read={read}>
        {({ keys }) =>
          keys.length > 0 ? (
            <Table label="Keys" rows={keys} idOf={({ id }) => id} columns={COLUMNS} />
          ) : (
            <Empty title="No keys yet">
              Keys in the server's own settings work, but are not listed here.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

function RevokeKeyDialog({ id, name }: Key): ReactNode {
  const isOwn = use(ViewerContext).keyId === id;
  return (
    <ActionDialog
      title={`Revoke “${name}”?`}
      description={`${isOwn ? "You are signed in with this key. " : ""}It stops working within five seconds. This cannot be undone.`}
      confirm="Revoke"
      isDangerous
      action={() => write(RevokeKeyDocument, { id }).then(() => "Key revoked.")}
    />
  );
}
