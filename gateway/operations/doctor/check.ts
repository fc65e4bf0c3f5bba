import { matches } from "../../../runtime/core/permissions/patterns.ts";
import { grouped } from "../../../runtime/core/text.ts";
import type { Config, ConfigFile } from "../../config/config.ts";
import type { Environment, Home } from "../../config/home.ts";

export interface Finding {
  /** Only `failed` makes the doctor fail. */
  readonly level: "failed" | "warning" | "unchecked";
  /** What is wrong, and its remedy. */
  readonly text: string;
}

export interface Report {
  readonly ok: boolean;
  readonly checks: readonly { readonly name: string; readonly findings: readonly Finding[] }[];
}

export interface CheckContext {
  readonly home: Home;
  readonly environment: Environment;
  readonly config: Config;
  readonly configFile: ConfigFile;
  /** Aborts at the deadline. */
  readonly signal: AbortSignal;
}

export interface Check {
  readonly name: string;
  /** What is said if it has not ended at the deadline. */
  readonly ifLate?: string;
  /** Gives nothing when all is well. What it throws is a failure. */
  run(): Finding[] | Promise<Finding[]>;
  /** Ends what it has started, and removes what it has made. */
  close?(): Promise<void>;
}

export const failed = (text: string): Finding => ({ level: "failed", text });
export const warning = (text: string): Finding => ({ level: "warning", text });
export const unchecked = (text: string): Finding => ({ level: "unchecked", text });

export function megabytes(bytes: number): string {
  return `${grouped(Math.round(bytes / 1e6))} MB`;
}

export function allows({ rules }: Config, scope: string): boolean {
  return rules.some((rule) => rule.effect === "allow" && matches(rule.scope, scope));
}
