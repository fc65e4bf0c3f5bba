/** An id begins with the milliseconds since this moment, so ids tell the time and sort by it. */
const EPOCH_MS = Date.UTC(2015, 0, 1);

export function timeOf(id: string): number {
  return Number(BigInt(id) >> 22n) + EPOCH_MS;
}

export function compareIds(left: string, right: string): number {
  return Number(BigInt(left) - BigInt(right));
}

/** Below the id of everything made from that moment on, and above that of everything older. */
export function idAt(timeMs: number): string {
  return String(BigInt(Math.max(Math.ceil(timeMs) - EPOCH_MS, 0)) << 22n);
}
