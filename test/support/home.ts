import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "yaml";
import { ConfigFile } from "../../gateway/config/config.ts";
import { findHome, type Home } from "../../gateway/config/home.ts";
import { FEATURES } from "../../gateway/features/index.ts";

/** A scratch home. Its server takes any free port, and it takes no backups unless a test asks for them. */
export function scratchHome(config?: object) {
  const parent = mkdtempSync(join(tmpdir(), "foyer-"));
  const home = {
    ...findHome({ FOYER_HOME: parent }),
    configure: (config: object) =>
      writeFileSync(
        home.config,
        stringify({ server: { port: 0 }, ...config, ...(!("backups" in config) && { backups: false }) }),
      ),
    remove: () => rmSync(parent, { recursive: true, force: true }),
  };
  if (config) home.configure(config);
  return home;
}

const SECTIONS = await Promise.all(FEATURES.flatMap(({ config }) => config?.() ?? []));

export function configFileOf(home: Home, environment) {
  return new ConfigFile(home, environment, SECTIONS);
}
