// Loaded with --import. It kills the process as soon as a file is renamed to a path that ends in $KILLED_AFTER.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const { renameSync } = fs;
fs.renameSync = (from, to) => {
  renameSync(from, to);
  if (to.endsWith(process.env.KILLED_AFTER)) process.kill(process.pid, "SIGKILL");
};
syncBuiltinESMExports();
