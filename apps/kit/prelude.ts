import { foyer } from "./foyer.ts";

Object.assign(window, { foyer });

// A link would take the surface's own frame away, which the host does not allow.
addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[href]");
  if (event.defaultPrevented || !link || link.getAttribute("href")?.startsWith("#")) return;
  event.preventDefault();
  void foyer.open((link as HTMLAnchorElement).href);
});
