import type { ReactNode } from "react";
import { Redirect } from "wouter";
import { useAddressNames } from "../../kit/address.ts";
import { useTitle } from "../../kit/layout.tsx";
import { t } from "../../language/t.ts";
import { blankSessionId } from "../chat/blank.ts";
import { Panes } from "../chat/panes.tsx";
import { browserPath } from "./link.tsx";
import { BrowserPane } from "./pane.tsx";

/** `/browser/SESSION` */
export default function Browser(): ReactNode {
  const [sessionId] = useAddressNames();
  useTitle(t`Browser`);
  if (!sessionId) return <Redirect replace to={browserPath(blankSessionId())} />;
  return (
    <Panes sessionId={sessionId} id="browser" title={t`Browser`}>
      <BrowserPane />
    </Panes>
  );
}
