import type { Pair } from "./preload.ts";
import { type Words, wordsFor } from "./words.ts";

declare const foyerPair: Pair;

const words = wordsFor(navigator.language);
const field = (name: string): HTMLInputElement => document.getElementById(name) as HTMLInputElement;
const write = (id: string, text = ""): void => document.getElementById(id)?.replaceChildren(text);

for (const element of document.querySelectorAll<HTMLElement>("[data-words]"))
  element.textContent = words[element.dataset.words as keyof Words];
if (location.hash === "#retrying") write("notice", words.retrying);

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const problems = await foyerPair({ address: field("address").value, code: field("code").value });
  for (const name of ["address", "code"] as const) {
    write(`${name}-problem`, problems[name]);
    field(name).ariaInvalid = String(name in problems);
    if (name in problems) field(name).focus();
  }
});
