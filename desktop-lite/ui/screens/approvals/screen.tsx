import { Inbox } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";
import { useFoyerQuery } from "../../../client/hooks.ts";
import { type Approval, useLive } from "../../app/live.ts";
import { useMe } from "../../app/me.tsx";
import { Button, buttonClasses } from "../../kit/button.tsx";
import { useCell } from "../../kit/cell.ts";
import { Page } from "../../kit/layout.tsx";
import { Paged } from "../../kit/paging.tsx";
import { Empty, Spinner } from "../../kit/status.tsx";
import { Sentence } from "../../kit/text.tsx";
import { t } from "../../language/t.ts";
import { ApprovalCard } from "./card.tsx";
import { EntryRequests } from "./entry-requests.tsx";

const PAGE_SIZE = 20;
const STEPS: Readonly<Record<string, number>> = { j: 1, k: -1 };

export default function Approvals(): ReactNode {
  const known = useCell(useLive().approvals);
  const requests = useFoyerQuery("getStatus", {}, { enabled: useMe().is_owner }).data?.requests ?? [];
  const endedIds = (): string[] => (known ?? []).filter(hasEnded).map(({ id }) => id);
  // One that ends keeps its place until it is cleared, so that no other card's button slides under the pointer.
  const [cleared, setCleared] = useState(endedIds);
  const shown = known?.filter(({ id }) => !cleared.includes(id));
  useEffect(moveFocusByKeys, []);

  return (
    <Page
      title={t`Approvals`}
      about={t`What no rule allows waits here, with its exact arguments.`}
      actions={
        shown?.some(hasEnded) && <Button onClick={() => setCleared(endedIds())}>{t`Clear decided`}</Button>
      }
    >
      {!shown && <Spinner />}
      {shown?.length === 0 && requests.length === 0 && (
        <Empty
          icon={Inbox}
          title={t`Nothing is waiting`}
          next={t`Requests appear here the moment they are made. To see one, ask the agent to change a file.`}
          action={<Link href="/chat" className={buttonClasses()}>{t`Open the chat`}</Link>}
        />
      )}
      {shown && shown.length > 0 && (
        <div className="space-y-4">
          <Paged items={shown} size={PAGE_SIZE}>
            {(page) => page.map((approval) => <ApprovalCard key={approval.id} approval={approval} />)}
          </Paged>
          <p className="hidden text-center text-xs text-muted md:block">
            <Sentence text={t`\`J\` and \`K\` choose a request, \`A\` allows it once, \`D\` denies it.`} />
          </p>
        </div>
      )}
      {requests.length > 0 && <EntryRequests requests={requests} />}
    </Page>
  );
}

function hasEnded({ state }: Approval): boolean {
  return state !== "pending";
}

function moveFocusByKeys(): () => void {
  function onKey({ key, target, metaKey, ctrlKey }: KeyboardEvent): void {
    const step = STEPS[key];
    if (!step || metaKey || ctrlKey || (target instanceof Element && target.closest("input, select, dialog")))
      return;
    const cards = [...document.querySelectorAll<HTMLElement>("main article")];
    const current = cards.findIndex((card) => card.contains(document.activeElement));
    cards[Math.max(current + step, 0)]?.focus();
  }
  addEventListener("keydown", onKey);
  return () => removeEventListener("keydown", onKey);
}
