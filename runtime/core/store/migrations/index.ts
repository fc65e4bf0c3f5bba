import { spine } from "./001-spine.ts";
import { permissions } from "./002-permissions.ts";
import { channels } from "./003-channels.ts";
import { memory } from "./004-memory.ts";
import { skills } from "./005-skills.ts";
import { schedules } from "./006-schedules.ts";
import { integrations } from "./007-integrations.ts";
import { tokens } from "./008-tokens.ts";
import { recipes } from "./009-recipes.ts";
import { devices } from "./010-devices.ts";
import { timeline } from "./011-timeline.ts";
import { agents } from "./012-agents.ts";
import { media } from "./013-media.ts";
import { apps } from "./014-apps.ts";
import { retention } from "./015-retention.ts";
import { audiences } from "./016-audiences.ts";

/** A database's format is the number of these that it has had. Add to the end; never edit a released one. */
export const MIGRATIONS: readonly string[] = [
  spine,
  permissions,
  channels,
  memory,
  skills,
  schedules,
  integrations,
  tokens,
  recipes,
  devices,
  timeline,
  agents,
  media,
  apps,
  retention,
  audiences,
];
