import { type ReactNode, useMemo } from "react";
import { Redirect } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { useFoyerQuery } from "../../../client/hooks.ts";
import { useMe, useWorkspace } from "../../app/me.tsx";
import { Page, useTitle } from "../../kit/layout.tsx";
import { Notice } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import { blankSessionId } from "../chat/blank.ts";
import { Panes } from "../chat/panes.tsx";
import { pathOf } from "./app.ts";
import { AppPane } from "./app-pane.tsx";
import { Gallery } from "./gallery.tsx";

/** `/apps/NAME/SESSION`. A link from a chat has no session, and outside the default workspace has `NAME@WORKSPACE`. */
export default function Apps(): ReactNode {
  const [location] = useHashLocation();
  const [, name, wanted, session] = /^\/apps\/([\w-]+)(?:@([^/]+))?(?:\/(.+))?/.exec(location) ?? [];
  const workspace = useWorkspace();

  if (!name) return <Gallery />;
  if (wanted && wanted !== workspace) return <Elsewhere workspace={wanted} />;
  if (!session) return <Redirect replace to={pathOf(name, blankSessionId())} />;
  return <Beside key={name} name={name} sessionId={decodeURIComponent(session)} />;
}

function Beside({ name, sessionId }: { name: string; sessionId: string }): ReactNode {
  const workspace = useWorkspace();
  const named = useMemo(() => ({ name, workspace_id: workspace }), [name, workspace]);
  const query = useFoyerQuery("getApp", named);
  const title = query.data?.title ?? name;
  useTitle(title);
  return (
    <Panes sessionId={sessionId} id={`app.${name}`} title={title}>
      <AppPane key={sessionId} named={named} query={query} sessionId={sessionId} />
    </Panes>
  );
}

function Elsewhere({ workspace }: { workspace: string }): ReactNode {
  const isTheirs = useMe().workspaces.includes(workspace);
  return (
    <Page title={t`Apps`}>
      <Notice>
        {isTheirs
          ? t`This link is for the workspace ${workspace}. Choose that in the menu to open it.`
          : t`This link is for the workspace ${workspace}, which is not yours.`}
      </Notice>
    </Page>
  );
}
