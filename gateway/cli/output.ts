import type { Command } from "commander";
import { parseDocument } from "yaml";
import { hostTimezone, localTime, zoneNamed } from "../../runtime/core/local-time.ts";
import { findHome, readFile } from "../config/home.ts";

/** Names and answers come from other people, and must not be able to drive the terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, "");
}

export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function wantsJson(command: Command): boolean {
  return command.optsWithGlobals().json === true;
}

/** Prints a result as JSON when that was asked for, and in words otherwise. */
export function show<T>(command: Command, result: T, inWords: (result: T) => string): void {
  print(wantsJson(command) ? JSON.stringify(result, null, 2) : inWords(result));
}

export function table(rows: readonly (readonly string[])[], indent = ""): string {
  const cells = rows.map((row) => row.map((cell) => cell.replace(/\s+/g, " ")));
  const widthOf = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const widths = cells[0]?.map((_, column) => widthOf(column)) ?? [];
  return cells
    .map(
      (row) =>
        indent +
        row
          .map((cell, column) => cell.padEnd(widths[column] ?? 0))
          .join("  ")
          .trimEnd(),
    )
    .join("\n");
}

let timezone: string | undefined;

/** In the zone of `foyer.yaml`. Only that line is read, so that a mistake elsewhere in the file stops no command. */
export function timeOf(iso: string): string {
  const configured = (): unknown => parseDocument(readFile(findHome(process.env).config)).get("timezone");
  timezone ??= zoneNamed(String(configured())) ?? hostTimezone();
  return localTime(Date.parse(iso), timezone);
}

/** How this user runs the CLI: from a checkout, it is not on the PATH. */
export function commandLine(words: string): string {
  const isFromCheckout = process.env.npm_package_name === "foyer-gateway";
  if (!isFromCheckout) return `foyer ${words}`;
  return words === "start" ? "npm start" : `npm run foyer ${words}`;
}

/** A command that an earlier feature has added, for another to add its own under. */
export function commandNamed(program: Command, name: string): Command {
  const found = program.commands.find((command) => command.name() === name);
  if (!found) throw new Error(`There is no command "${name}" yet.`);
  return found;
}

/** The code goes after the `#`, which a browser sends to no server, so it is in no proxy's log. */
export function signInLink(url: string, code: string): string {
  return `${url}/#/sign-in/${code}`;
}

export function forwardHint(url: string): string {
  const { port, hostname } = new URL(url);
  return `From another computer, forward the port first: ssh -N -L ${port}:${hostname}:${port} SERVER`;
}
