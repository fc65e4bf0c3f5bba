import { type Logger, pino } from "pino";
import { messageOf } from "../runtime/core/errors.ts";
import type { Secrets } from "./secrets.ts";

export type Log = Logger;

/** JSON lines. Secrets are taken out of the finished line, so no field or nested error can carry one past. */
export function openLog(secrets: Secrets, write: (line: string) => void): Log {
  return pino(
    {
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      // SDK errors hold whole requests, with people's messages in them.
      serializers: { err: (error: unknown) => (error instanceof Error && error.stack) || messageOf(error) },
    },
    { write: (line) => write(secrets.redact(line)) },
  );
}

/** A log line for a person at a terminal. */
export function readable(line: string): string {
  const { time, level, msg, ...fields } = JSON.parse(line) as Record<string, unknown>;
  const details = Object.entries(fields).map(([key, value]) => ` ${key}=${String(value)}`);
  return `${new Date(String(time)).toTimeString().slice(0, 8)} ${String(level).padEnd(5)} ${msg}${details.join("")}\n`;
}
