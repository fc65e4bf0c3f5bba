import { statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { readToken } from "../../gateway/config/home.ts";
import { runFoyer } from "../support/process.ts";
import { median } from "./median.ts";
import { setUp } from "./subjects.ts";

const RUNS = 5;
const MESSAGES = 1_000_000;

/** The built `foyer doctor` as a whole process beside a running Foyer, on a new database and on a large one. */
export async function measureDoctor() {
  const bench = await setUp("foyer");
  bench.start();
  await bench.timeReply(bench.newcomer());

  async function doctor(): Promise<string> {
    const { code, stdout } = await runFoyer(bench.home, ["doctor", "--json"]);
    if (code !== 0) throw new Error(`The doctor found a fault: ${stdout}`);
    return JSON.parse(stdout).checks.find(({ name }) => name === "database").findings[0]?.level ?? "checked";
  }
  async function scrape(): Promise<string> {
    const headers = { authorization: `Bearer ${readToken(bench.home)}` };
    const response = await fetch(`${bench.url()}/metrics`, { headers });
    if (!response.ok) throw new Error(`/metrics answered ${response.status}.`);
    return response.text();
  }

  const small = await timed(doctor);
  const path = join(bench.home.root, "foyer.db");
  fill(path);
  const [large, scraped] = [await timed(doctor), await timed(scrape)];
  const megabytes = statSync(path).size / 1e6;
  await bench.close();
  return { smallMs: small.ms, largeMs: large.ms, database: large.result, megabytes, scrapeMs: scraped.ms };
}

async function timed(work: () => Promise<string>): Promise<{ ms: number; result: string }> {
  const times: number[] = [];
  let result: string;
  while (times.length < RUNS) {
    const start = performance.now();
    result = await work();
    times.push(performance.now() - start);
  }
  return { ms: median(times), result };
}

/** Old messages, each with what its answer used, as copies of the first turn's. */
function fill(path: string): void {
  const copies = `WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ${MESSAGES})`;
  const db = new Sqlite(path);
  db.exec(`
    ${copies} INSERT INTO messages (chat_id, session_id, text, sent_at)
      SELECT chat_id, session_id, hex(randomblob(50)), n FROM copies, messages WHERE id = 1;
    ${copies} INSERT INTO usage (turn_id, person_id, chat_id, model, input_tokens, cached_tokens, output_tokens, day, at)
      SELECT turn_id, person_id, chat_id, model, 1, 0, 1, '1970-01-01', n FROM copies, usage WHERE usage.rowid = 1;
    UPDATE chat_index_progress SET indexed_through = (SELECT max(id) FROM messages);
    PRAGMA wal_checkpoint(TRUNCATE);`);
  db.close();
}
