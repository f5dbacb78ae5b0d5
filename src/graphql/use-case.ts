import type { GraphQLResolveInfo } from "graphql";
import type { Caller } from "../domain/caller.ts";
import type { Result } from "../domain/result.ts";
import type { Services } from "../services/services.ts";
import type { Context } from "./context.ts";
import { underIfMatch } from "./if-match.ts";

type UseCase<Input, Outcome> = (
  services: Services,
  caller: Caller,
  input: Input,
) => Promise<Outcome>;

/** Makes a use case a mutation's resolver: If-Match on the way in; metrics and the ETag on the way out. */
export function mutation<Input extends object, Outcome extends Result | Result[]>(
  useCase: UseCase<Input, Outcome>,
): (root: unknown, input: Input, context: Context, info: GraphQLResolveInfo) => Promise<Outcome> {
  async function run(name: string, input: Input, context: Context): Promise<Outcome> {
    const { services, caller, trace, onResource } = context;
    const start = performance.now();
    let outcome: Result | Result[];
    try {
      outcome = await useCase(services, caller, input);
    } catch (error) {
      services.observer.failed(name, start, error);
      throw error;
    }
    services.observer.answered(name, start, outcome, trace);
    if (!Array.isArray(outcome)) {
      if (outcome.kind === "coupon") onResource?.(outcome.coupon);
      if (outcome.kind === "claim") onResource?.(outcome.claim);
    }
    return outcome as Outcome;
  }

  return (_, input, context, { fieldName }) =>
    context.ifMatch
      ? underIfMatch(context.ifMatch, input, (input) => run(fieldName, input, context))
      : run(fieldName, input, context);
}
