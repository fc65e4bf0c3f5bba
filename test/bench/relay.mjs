// The floor: the least that a program must do to pass a message to a model and keep both on disk.
import { fdatasyncSync, openSync, writeSync } from "node:fs";

const { TELEGRAM_URL, MODEL_URL, MODEL_KEY, JOURNAL } = process.env;
const journal = openSync(JOURNAL, "a");
const headers = { "content-type": "application/json", authorization: `Bearer ${MODEL_KEY}` };
const post = (url, body) => fetch(url, { method: "POST", headers, body: JSON.stringify(body) });

function keep(entry) {
  writeSync(journal, `${JSON.stringify(entry)}\n`);
  fdatasyncSync(journal);
}

async function answer({ chat, text }) {
  const response = await post(MODEL_URL, {
    model: "fake",
    stream: true,
    messages: [{ role: "user", content: text }],
  });
  const events = (await response.text()).match(/{.*}/g).map((json) => JSON.parse(json));
  const reply = events.map((event) => event.choices[0]?.delta.content ?? "").join("");
  keep(reply);
  await (await post(`${TELEGRAM_URL}/sendMessage`, { chat_id: chat.id, text: reply })).text();
}

for (let offset; ; ) {
  const { result } = await (await post(`${TELEGRAM_URL}/getUpdates`, { offset, timeout: 25 })).json();
  for (const update of result) {
    keep(update);
    offset = update.update_id + 1;
    await answer(update.message);
  }
}
