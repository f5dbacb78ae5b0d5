import { useState, type ReactNode } from "react";
import { LIMITS } from "../../src/domain/limits.ts";
import { CouponsDocument, GiveDocument } from "../api/operations.generated.ts";
import { useRead } from "../api/read.ts";
import { newIdempotencyKey, write } from "../api/write.ts";
import { ActionDialog } from "../ui/dialog.tsx";
import { Choice, Field } from "../ui/field.tsx";
import { Loaded } from "../ui/page.tsx";
import { SearchBox, useDebounced } from "../ui/search-box.tsx";
import { describeMainTerms } from "../words/discount.ts";
import { formatCount } from "../words/numbers.ts";

export function GiveDialog(given: { couponId?: string; userId?: string }): ReactNode {
  const [idempotencyKey] = useState(newIdempotencyKey);
  const [couponId, setCouponId] = useState(given.couponId);
  const [typedUser, setTypedUser] = useState(given.userId ?? "");

  async function give(): Promise<string> {
    if (!couponId) throw new Error("Choose a coupon.");
    const userId = typedUser.trim();
    const { claim } = await write(GiveDocument, { couponId, userId, idempotencyKey });
    return `Given to ${userId}. The claim's code is ${claim.code}.`;
  }

  return (
    <ActionDialog
      title="Give a coupon"
      description="It takes one from the stock, within the coupon's limits."
      confirm="Give"
      action={give}
    >
      <Field label="User ID" hint="Exactly as your shop knows them.">
        <input
          required
          autoComplete="off"
          maxLength={LIMITS.identifierLength}
          value={typedUser}
          onChange={(event) => setTypedUser(event.target.value)}
        />
      </Field>
      {!given.couponId && <CouponPicker chosen={couponId} onChoose={setCouponId} />}
    </ActionDialog>
  );
}

function CouponPicker({
  chosen,
  onChoose,
}: {
  chosen?: string;
  onChoose(id?: string): void;
}): ReactNode {
  const [text, setText] = useState("");
  const search = useDebounced(text.trim()) || null;
  const read = useRead(
    CouponsDocument,
    { first: 5, status: "ACTIVE", search },
    { keepPrevious: true },
  );
  function type(text: string): void {
    setText(text);
    onChoose(undefined);
  }
  return (
    <fieldset>
      <legend>Coupon</legend>
      <div className="stack">
        <SearchBox
          label="Search active coupons"
          maxLength={LIMITS.nameLength}
          value={text}
          onChange={type}
        />
        <Loaded read={read}>
          {({ coupons: { nodes } }) =>
            nodes.length === 0 ? (
              <p className="muted">No active coupon matches.</p>
            ) : (
              nodes.map(({ id, name, discount, stock }) => (
                <Choice
                  key={id}
                  type="radio"
                  name="coupon"
                  label={<bdi>{name}</bdi>}
                  hint={`${describeMainTerms(discount)}. ${formatCount(stock)} left.`}
                  checked={id === chosen}
                  onChange={() => onChoose(id)}
                />
              ))
            )
          }
        </Loaded>
      </div>
    </fieldset>
  );
}
