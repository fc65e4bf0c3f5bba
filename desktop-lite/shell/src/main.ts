import electron from "electron";
import { Desktop } from "./desktop.ts";

const { app } = electron;

if (app.requestSingleInstanceLock()) {
  app.enableSandbox();
  // Windows shows notifications only for an app that has its installer's id.
  if (process.platform === "win32") app.setAppUserModelId("foyer.desktop");
  void app.whenReady().then(() => new Desktop(electron, import.meta.dirname).start());
} else {
  app.quit();
}
