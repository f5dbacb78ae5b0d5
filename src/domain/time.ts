let latest = { instant: NaN, text: "" };

export function isoTime(instant: number | null): string | null {
  if (instant === null) return null;
  // A batch asks for one instant many times, and spelling it takes 0.7 µs.
  if (instant !== latest.instant) latest = { instant, text: new Date(instant).toISOString() };
  return latest.text;
}
