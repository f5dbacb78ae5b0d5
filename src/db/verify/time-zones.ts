// The zones' offsets come from this process. The database's own list of zones may be of another year,
// may lack a name, and reads some, such as CET, as fixed offsets.
import { Temporal } from "temporal-polyfill";
import { timeZoneNamed } from "../../domain/period.ts";
import { onlyRow, withSnapshot } from "../long-read.ts";
import { millis } from "./table.ts";

/** A zone's offset from UTC between two changes of its clocks, all in milliseconds. */
interface Offset {
  zone: string;
  since: number;
  until: number;
  shift: number;
}

/** No period reaches further than this from an instant in it. */
const MARGIN = "interval '32 days'";

/** The events are read only if some coupon's zone has been edited. */
const ZONES = `
  SELECT ${millis(`min(created_at) - ${MARGIN}`)} AS since, ${millis(`now() + ${MARGIN}`)} AS until, ARRAY(
    SELECT time_zone FROM coupons
    UNION SELECT data->'to'->>'timeZone' FROM pruned_edits
    UNION SELECT data->'to'->>'timeZone' FROM events
    WHERE claim_id IS NULL AND EXISTS (SELECT FROM coupons WHERE field_versions ? 'timeZone')
    UNION SELECT event->'data'->'to'->>'timeZone' FROM pending_events, json_array_elements(events) event
    WHERE strpos(events::text, '"timeZone"') > 0
    EXCEPT SELECT NULL
  ) AS zones FROM coupons`;

interface Zones {
  zones: string[];
  since: number;
  until: number;
}

/** For every zone that a coupon has had, over the time in which there have been coupons. */
export async function readOffsets(url: string): Promise<Offset[]> {
  const { zones, since, until } = await withSnapshot<{ zones: Zones }, Zones>(
    url,
    { zones: { text: ZONES } },
    async ({ zones }) => (await onlyRow(zones))!,
  );
  return zones.filter(timeZoneNamed).flatMap((zone) => [...offsetsOf(zone, since, until)]);
}

function* offsetsOf(zone: string, since: number, end: number): Generator<Offset> {
  while (since < end) {
    const time = Temporal.Instant.fromEpochMilliseconds(since).toZonedDateTimeISO(zone);
    const until = time.getTimeZoneTransition("next")?.epochMilliseconds ?? end;
    yield { zone, since, until, shift: time.offsetNanoseconds / 1e6 };
    since = until;
  }
}
