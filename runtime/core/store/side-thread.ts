/** The thread behind a `SideConnection`. */
import { parentPort, workerData } from "node:worker_threads";
import Sqlite from "better-sqlite3";
import { codeOf, messageOf } from "../errors.ts";
import type { SideAnswer, SideRequest } from "./side-connection.ts";

const db = new Sqlite(workerData, { fileMustExist: true });
db.pragma("synchronous = FULL");
db.pragma("secure_delete = ON");

function answer(request: SideRequest): SideAnswer {
  try {
    if ("transaction" in request) {
      db.transaction(() => db.exec(request.transaction.join(";"))).immediate();
      return { rows: [] };
    }
    const statement = db.prepare(request.sql);
    if (statement.reader) return { rows: statement.all(...request.parameters) };
    statement.run(...request.parameters);
    return { rows: [] };
  } catch (error) {
    return { message: messageOf(error), code: codeOf(error) };
  }
}

parentPort?.on("message", (request: SideRequest) => parentPort?.postMessage(answer(request)));
