import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "yaml";
import { findHome } from "../../gateway/config/home.ts";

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
