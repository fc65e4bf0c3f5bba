import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./app/app.tsx";
import { applyTheme } from "./app/theme.ts";
import { ignoreStrayClicks } from "./kit/double-click.ts";
import { language } from "./language/t.ts";

applyTheme();
ignoreStrayClicks();
document.documentElement.lang = language === "zh" ? "zh-CN" : "en";

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
}
