import type { Refused } from "../api/write.ts";
import type { Path, Problems } from "./read-values.ts";
import { BLANK } from "./values.ts";

const FIELD_OF_CODE: Partial<Record<Refused["code"], Path>> = {
  CODE_TAKEN: "code",
  QUANTITY_BELOW_ISSUED: "quantity",
};

/** The form's field for a path in the API's input, from below the argument's name. */
function fieldAt(path: string[]): Path | undefined {
  const [setting = "", term = "", index, otherTerm] = path;
  if (setting === "periodLimits") return `periodLimits.${Number(term)}.max`;
  if (setting === "budgets") {
    return `budgets.${Number(term)}.${index === "amount" ? index : "currency"}`;
  }
  if (setting !== "discount") return setting in BLANK ? (setting as Path) : undefined;
  if (term === "otherCurrencies") {
    return `amounts.${Number(index ?? 0) + 1}.${otherTerm ?? "currency"}` as Path;
  }
  return (term in BLANK ? term : `amounts.0.${term || "currency"}`) as Path;
}

/** Puts each reason of a refusal beside the field that it is about. */
export function problemsOf({ code, message, problems }: Refused): Problems {
  const field = FIELD_OF_CODE[code];
  if (field) return new Map([[field, message]]);
  return new Map(
    problems.flatMap(({ path, message }) => {
      const field = fieldAt(path.slice(1));
      return field ? [[field, `It ${message}.`]] : [];
    }),
  );
}
