export function isoTime(instant: number | null): string | null {
  return instant === null ? null : new Date(instant).toISOString();
}
