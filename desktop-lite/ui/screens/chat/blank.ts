/** The id that the next new conversation will have. It is kept until it is used, and with it whatever was typed there. */
const KEY = "foyer.chat.blank";

export function blankSessionId(): string {
  // A page that came over plain HTTP has no `randomUUID`.
  const bytes = [...crypto.getRandomValues(new Uint8Array(8))];
  const id = localStorage.getItem(KEY) ?? bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  localStorage.setItem(KEY, id);
  return id;
}

export function markUsed(sessionId: string): void {
  if (localStorage.getItem(KEY) === sessionId) localStorage.removeItem(KEY);
}
