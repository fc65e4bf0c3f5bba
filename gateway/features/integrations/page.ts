/** For the page at the end of a sign-in. It is plain text, since it quotes a service's errors, and its address holds a code. */
export const PAGE_HEADERS = {
  "content-type": "text/plain; charset=utf-8",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
  "referrer-policy": "no-referrer",
};
