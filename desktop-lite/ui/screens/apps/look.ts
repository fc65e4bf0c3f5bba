import type {
  McpUiHostContext,
  McpUiStyles,
  McpUiStyleVariableKey,
} from "@modelcontextprotocol/ext-apps/app-bridge";
import { shell } from "../../app/session.ts";
import { chosenTheme } from "../../app/theme.ts";
import { locale } from "../../language/t.ts";

export const DARK = matchMedia("(prefers-color-scheme: dark)");

/** By the companion's own names for them. */
const COLOURS: Partial<Record<McpUiStyleVariableKey, string>> = {
  "--color-background-primary": "surface",
  "--color-background-secondary": "page",
  "--color-background-tertiary": "sunken",
  "--color-background-info": "accent-soft",
  "--color-background-success": "good-soft",
  "--color-background-warning": "warn-soft",
  "--color-background-danger": "bad-soft",
  "--color-text-primary": "ink",
  "--color-text-secondary": "muted",
  "--color-text-tertiary": "muted",
  "--color-text-inverse": "on-accent",
  "--color-text-info": "accent",
  "--color-text-success": "good",
  "--color-text-warning": "warn",
  "--color-text-danger": "bad",
  "--color-border-primary": "line",
  "--color-border-secondary": "edge",
  "--color-ring-primary": "accent",
};

export function hostContextOf(frame: HTMLElement): McpUiHostContext {
  const chosen = chosenTheme();
  return {
    theme: chosen === "system" ? (DARK.matches ? "dark" : "light") : chosen,
    styles: { variables: variables() },
    locale,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    platform: shell ? "desktop" : "web",
    displayMode: "inline",
    availableDisplayModes: ["inline"],
    containerDimensions: { width: frame.clientWidth, height: frame.clientHeight },
  };
}

/** Each has a light and a dark value, and only an element tells which of them holds. */
function variables(): McpUiStyles {
  const probe = document.body.appendChild(document.createElement("span"));
  const colours = Object.entries(COLOURS).map(([key, name]) => {
    probe.style.color = `var(--color-${name})`;
    return [key, getComputedStyle(probe).color];
  });
  const font = getComputedStyle(probe).fontFamily;
  probe.remove();
  return Object.fromEntries([...colours, ["--font-sans", font]]);
}
