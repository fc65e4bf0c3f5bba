import { contextBridge, ipcRenderer } from "electron";
import type { ShellBridge } from "../../client/bridge.ts";
import type { PairingForm, Problems } from "./pairing.ts";

export type Pair = (form: PairingForm) => Promise<Problems>;

const bridge: ShellBridge = {
  token: () => ipcRenderer.invoke("token"),
  unpair: () => ipcRenderer.invoke("unpair"),
  catchRedirect: () => ipcRenderer.invoke("catchRedirect"),
  openIsolated: (url) => ipcRenderer.invoke("openIsolated", url),
};
const pair: Pair = ({ address, code }) => ipcRenderer.invoke("pair", address, code);

if (location.protocol === "file:") contextBridge.exposeInMainWorld("foyerPair", pair);
else contextBridge.exposeInMainWorld("foyerShell", bridge);
