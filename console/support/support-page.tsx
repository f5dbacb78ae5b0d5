import { useState, type FormEvent, type ReactNode } from "react";
import { useLocation } from "wouter";
import { LIMITS } from "../../src/domain/limits.ts";
import { LookUpDocument } from "../api/operations.generated.ts";
import { refresh, useRead } from "../api/read.ts";
import { ClaimList, ClaimsTable } from "../claims/claims-table.tsx";
import { GiveDialog } from "../claims/give-dialog.tsx";
import { useMay } from "../sign-in/viewer.ts";
import { Button } from "../ui/button.tsx";
import { openDialog } from "../ui/dialog.tsx";
import { Empty, Loaded, PageHeader } from "../ui/page.tsx";
import { SearchBox } from "../ui/search-box.tsx";
import { CodeVerdict } from "./code-verdict.tsx";
import { EraseDialog } from "./erase-dialog.tsx";
import { useSearched } from "./search-link.tsx";

export function SupportPage(): ReactNode {
  const searched = useSearched();
  return (
    <>
      <PageHeader title="Support" />
      <SearchForm searched={searched} />
      {searched ? (
        <Results key={searched} text={searched} />
      ) : (
        <Empty title="Who are you helping?">
          Paste a user ID or an order ID to see its claims, or any code to see whether it works, and
          why not.
        </Empty>
      )}
    </>
  );
}

function SearchForm({ searched }: { searched: string }): ReactNode {
  const [, navigate] = useLocation();
  const [typed, setTyped] = useState({ searched, text: searched });
  if (typed.searched !== searched) setTyped({ searched, text: searched });
  function submit(event: FormEvent): void {
    event.preventDefault();
    const search = typed.text.trim();
    if (search === searched) refresh();
    else navigate("/support", { state: { search } });
  }
  return (
    <form className="look-up" role="search" onSubmit={submit}>
      <SearchBox
        label="User ID, order ID or code"
        maxLength={LIMITS.identifierLength}
        value={typed.text}
        onChange={(text) => setTyped({ searched, text })}
      />
      <Button type="submit" kind="primary">
        Search
      </Button>
    </form>
  );
}

/** One text can be several things at once, such as user 1001 and order 1001. */
function Results({ text }: { text: string }): ReactNode {
  const may = useMay();
  const read = useRead(LookUpDocument, { text, id: text });
  const give = (
    <Button onClick={() => openDialog(<GiveDialog userId={text} />)}>Give a coupon</Button>
  );
  return (
    <Loaded read={read}>
      {({ ofUser, ofOrder, claim, claimByCode, checkCode: { reason } }) => {
        const isCode =
          claimByCode !== null || (reason !== "NOT_FOUND" && reason !== "INVALID_INPUT");
        const isUser = ofUser.nodes.length > 0;
        const isOrder = ofOrder.nodes.length > 0;
        return (
          <>
            {isCode && (
              <Found kind="Code" text={text}>
                <CodeVerdict code={text} holder={claimByCode?.userId} />
              </Found>
            )}
            {claim && (
              <Found kind="Claim" text={text}>
                <ClaimsTable claims={[claim]} showsCoupon />
              </Found>
            )}
            {isUser && (
              <Found
                kind="User"
                text={text}
                actions={
                  <>
                    {give}
                    {may("administer") && (
                      <Button onClick={() => openDialog(<EraseDialog userId={text} />)}>
                        Erase this user
                      </Button>
                    )}
                  </>
                }
              >
                <ClaimList userId={text} />
              </Found>
            )}
            {isOrder && (
              <Found kind="Order" text={text}>
                <ClaimList orderId={text} />
              </Found>
            )}
            {!(isCode || claim || isUser || isOrder) && (
              <Empty title={`Nothing matches “${text}”`}>
                No coupon or claim has this code, and no user or order with this ID has a claim. IDs
                must match exactly. If it is a new user, you can give them their first coupon.
                {give}
              </Empty>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

interface FoundProps {
  kind: string;
  text: string;
  actions?: ReactNode;
  children: ReactNode;
}

function Found({ kind, text, actions, children }: FoundProps): ReactNode {
  return (
    <section className="stack" aria-label={kind}>
      <div className="toolbar">
        <h2>
          <span className="muted">{kind}</span> <bdi>{text}</bdi>
        </h2>
        <div className="actions">{actions}</div>
      </div>
      {children}
    </section>
  );
}
