const formats = new Map<string, Intl.DateTimeFormat>();

/** "Fri 2026-12-25 09:30". Throws a RangeError for an unknown zone. */
export function localTime(at: number, timeZone: string): string {
  const parts = Object.fromEntries(
    formatFor(timeZone)
      .formatToParts(at)
      .map((part) => [part.type, part.value]),
  );
  return `${parts.weekday} ${parts.year}-${parts.month}-${parts.day} ${parts.hour}:${parts.minute}`;
}

/** "Fri 2026-12-25 09:30:05". */
export function localSecond(at: number, timeZone: string): string {
  return `${localTime(at, timeZone)}:${String(new Date(at).getUTCSeconds()).padStart(2, "0")}`;
}

/** "2026-12-25". */
export function localDay(at: number, timeZone: string): string {
  return localTime(at, timeZone).split(" ")[1] ?? "";
}

/** The wall-clock time of a zone at an instant, expressed as a UTC timestamp. */
export function toWall(at: number, timeZone: string): number {
  const [, day = "", time] = localTime(at, timeZone).split(" ");
  return Date.parse(`${day.padStart(10, "0")}T${time}Z`) + (at - new Date(at).setUTCSeconds(0, 0));
}

export function fromWall(wall: number, timeZone: string): number {
  const offsetAt = (at: number): number => toWall(at, timeZone) - at;
  // The offset at a first guess may lie across a change of the clocks.
  return wall - offsetAt(wall - offsetAt(wall));
}

/** A zone's name in its one spelling, or undefined when there is no such zone. */
export function zoneNamed(typed: string): string | undefined {
  try {
    const { timeZone } = new Intl.DateTimeFormat("en-US", { timeZone: typed.trim() }).resolvedOptions();
    // Intl answers with the oldest name of a zone, such as Calcutta for Kolkata.
    return timeZone.toLowerCase() === typed.trim().toLowerCase() ? timeZone : typed.trim();
  } catch {
    return undefined;
  }
}

export function hostTimezone(): string {
  const { timeZone } = new Intl.DateTimeFormat("en-US").resolvedOptions();
  // An unset or odd TZ gives a name that cannot be passed back in.
  return timeZone && timeZone !== "Etc/Unknown" ? timeZone : "UTC";
}

/** Making a format costs far more than using one. */
function formatFor(timeZone: string): Intl.DateTimeFormat {
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat("en-US", {
      timeZone,
      weekday: "short",
      year: "numeric",
      month: "2-digit",
      day: "2-digit",
      hour: "2-digit",
      minute: "2-digit",
      hourCycle: "h23",
    });
  formats.set(timeZone, format);
  return format;
}

export function isoTime(at: number): string {
  return new Date(at).toISOString();
}
