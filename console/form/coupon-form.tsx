import { useEffect, useRef, useState, type ReactNode } from "react";
import { FormProvider, set, useForm, type Resolver } from "react-hook-form";
import { useLocation } from "wouter";
import { CreateCouponDocument, type CouponDetailsFragment } from "../api/operations.generated.ts";
import { useAction } from "../api/use-action.ts";
import { newIdempotencyKey, Refused, write } from "../api/write.ts";
import { Button } from "../ui/button.tsx";
import { openDialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/notice.tsx";
import { toast } from "../ui/toast.tsx";
import { settingsOf } from "../words/settings.ts";
import { changesTo, fieldsOf } from "./changes.ts";
import { ConflictDialog } from "./conflict-dialog.tsx";
import { DiscountSection } from "./discount-section.tsx";
import { dropDraft, loadDraft, storeDraft, type Draft } from "./draft.ts";
import { LimitsSection } from "./limits-section.tsx";
import { Preview } from "./preview.tsx";
import { readValues } from "./read-values.ts";
import { problemsOf } from "./refusals.ts";
import { saveEdit } from "./save-edit.ts";
import { BasicsSection, MoreSection, ScheduleSection } from "./sections.tsx";
import type { Values } from "./values.ts";

interface Props {
  /** Names its draft. */
  page: string;
  initial: Values;
  /** The coupon to edit, as it stands now. Without it, the form creates one. */
  editing?: CouponDetailsFragment;
  cancelTo: string;
}

const ALREADY_CREATED =
  "An earlier try did create this coupon, without your latest changes. It is in the list, where you can edit it. If you go on here, there will be two.";

const resolver: Resolver<Values> = (values) => {
  const { problems } = readValues(values);
  const errors = {};
  for (const [path, message] of problems) set(errors, path, { type: "value", message });
  return problems.size > 0 ? { values: {}, errors } : { values, errors: {} };
};

export function CouponForm({ page, initial, editing, cancelTo }: Props): ReactNode {
  const [, navigate] = useLocation();
  const [restored] = useState(() => loadDraft(page));
  const { current: draft } = useRef<Draft>(
    restored ?? { values: initial, original: editing, idempotencyKey: newIdempotencyKey() },
  );
  const form = useForm({ defaultValues: draft.values, resolver });
  useEffect(
    () =>
      form.subscribe({
        formState: { values: true },
        callback: ({ values }) => storeDraft(page, { ...draft, values }),
      }),
    [form, page, draft],
  );

  function leave(to: string): void {
    navigate(to);
    dropDraft(page);
  }

  async function create(values: Values): Promise<void> {
    const { idempotencyKey } = draft;
    storeDraft(page, { ...draft, values });
    const input = readValues(values).settings;
    const { coupon } = await write(CreateCouponDocument, { input, idempotencyKey });
    leave(`/coupons/${coupon.id}`);
    toast("Coupon created.");
  }

  async function edit(original: CouponDetailsFragment, values: Values): Promise<void> {
    const patch = changesTo(settingsOf(original), values, draft.unconfirmed);
    const conflict = await saveEdit(original, patch).catch((error: unknown) => {
      if (!(error instanceof Refused)) draft.unconfirmed = fieldsOf(patch);
      storeDraft(page, { ...draft, values: form.getValues() });
      throw error;
    });
    if (conflict) {
      return openDialog(<ConflictDialog first={conflict} onSaved={() => leave(cancelTo)} />);
    }
    leave(cancelTo);
    toast(fieldsOf(patch).length > 0 ? "Saved." : "Nothing was changed.");
  }

  function explain(error: unknown): never {
    if (!(error instanceof Refused)) throw error;
    if (error.code === "IDEMPOTENCY_KEY_REUSED") {
      draft.idempotencyKey = newIdempotencyKey();
      throw new Error(ALREADY_CREATED);
    }
    const problems = [...problemsOf(error)];
    problems.forEach(([path, message], n) =>
      form.setError(path, { message }, { shouldFocus: n === 0 }),
    );
    throw new Error(`Not saved. ${error.message.replaceAll(/\b(input|patch)\./g, "")}`);
  }

  const save = useAction(
    form.handleSubmit((values) =>
      (draft.original ? edit(draft.original, values) : create(values)).catch(explain),
    ),
  );

  return (
    <FormProvider {...form}>
      {restored && (
        <Notice tone="info">Your unsaved changes are back. Cancel discards them.</Notice>
      )}
      <div className="columns">
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            save.run();
          }}
        >
          <BasicsSection />
          <DiscountSection />
          <LimitsSection issued={editing?.issued} />
          <ScheduleSection />
          <MoreSection isNew={!editing} />
          <div className="save-bar stack">
            {save.error && <Notice tone="bad">{save.error.message}</Notice>}
            <div className="actions end">
              <Button isBusy={save.isBusy} onClick={() => leave(cancelTo)}>
                Cancel
              </Button>
              <Button type="submit" kind="primary" isBusy={save.isBusy}>
                {editing ? "Save changes" : "Create coupon"}
              </Button>
            </div>
          </div>
        </form>
        <Preview />
      </div>
    </FormProvider>
  );
}
