import { z } from "zod";
import { APP_NAME, APP_NAME_RULE, type AppSettings, BOARD } from "../../../runtime/capabilities/apps/app.ts";
import { permission } from "../../../runtime/capabilities/apps/permissions.ts";
import { configSection } from "../../config/config.ts";
import { listOf, proxyFor, section, webAddress, yesOrNo } from "../../config/values.ts";
import { SERVER_NAME, SERVER_NAME_RULE } from "../integrations/config.ts";

/** It need not be under `mcp` yet: until it is, the app shows its Connect card. */
const server = z.string().toLowerCase().regex(SERVER_NAME, { error: SERVER_NAME_RULE });

const appSchema = section({
  title: z.string().max(80).optional(),
  description: z.string().max(300).optional(),
  builtin: yesOrNo.optional(),
  url: webAddress
    .refine((url) => /^\w+:\/\/[a-z\d.-]+(:\d+)?([/?#]|$)/i.test(url), {
      error: "must name its host in plain letters or as an IPv4 address, and take no password.",
    })
    .optional(),
  frame: yesOrNo.optional(),
  mcp: server.optional(),
  needs: listOf(server).default([]),
  allow: listOf(permission).default([]),
});

const appsSchema = z
  .record(z.string().toLowerCase().regex(APP_NAME, { error: APP_NAME_RULE }), appSchema)
  .check((context) => {
    for (const [name, { builtin, url, mcp, frame }] of Object.entries(context.value)) {
      const refuse = (key: string, message: string): void =>
        void context.issues.push({ code: "custom", input: name, path: [name, key], message });
      if (builtin && (name !== BOARD || url || mcp))
        refuse("builtin", `goes only with the name ${BOARD}, and with no \`url\` or \`mcp\`.`);
      if (!builtin && !url && !mcp)
        refuse("url", "is missing. An app needs a `url`, an `mcp` server, or both.");
      if (frame !== undefined && !url) refuse("frame", "goes only with `url`.");
    }
  });

function resolveApps(apps: z.infer<typeof appsSchema>, commonProxy: string | undefined): AppSettings[] {
  return Object.entries(apps).map(([name, app]) => ({
    ...app,
    name,
    proxy: app.url && proxyFor(undefined, commonProxy, app.url),
  }));
}

export const appsSection = configSection({
  key: "apps",
  schema: appsSchema.default({}),
  resolve: (written, { proxy }) => resolveApps(written, proxy),
});
