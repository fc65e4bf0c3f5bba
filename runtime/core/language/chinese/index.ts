import { agents } from "./agents.ts";
import { apps } from "./apps.ts";
import { audiences } from "./audiences.ts";
import { backups } from "./backups.ts";
import { browser } from "./browser.ts";
import { companion } from "./companion.ts";
import { core } from "./core.ts";
import { documents } from "./documents.ts";
import { integrations } from "./integrations.ts";
import { knowledge } from "./knowledge.ts";
import { limits } from "./limits.ts";
import { media } from "./media.ts";
import { memory } from "./memory.ts";
import { operations } from "./operations.ts";
import { privacy } from "./privacy.ts";
import { recall } from "./recall.ts";
import { schedules } from "./schedules.ts";
import { setup } from "./setup.ts";
import { skills } from "./skills.ts";

/** Simplified Chinese, by the English text. Commands, settings and scopes stay as they are typed. */
export const CHINESE: Readonly<Record<string, string>> = {
  ...core,
  ...companion,
  ...agents,
  ...memory,
  ...integrations,
  ...recall,
  ...privacy,
  ...schedules,
  ...setup,
  ...skills,
  ...apps,
  ...audiences,
  ...browser,
  ...documents,
  ...knowledge,
  ...limits,
  ...media,
  ...backups,
  ...operations,
};
