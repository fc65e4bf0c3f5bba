import { Inbox, UserRoundPlus, UsersRound } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";
import type { Approval } from "../../../client/follow.ts";
import { type Output, useFoyerMutation, useFoyerQuery } from "../../../client/hooks.ts";
import { useLive } from "../../app/live.ts";
import { useMe } from "../../app/me.tsx";
import { Button, buttonClasses } from "../../kit/button.tsx";
import { useCell } from "../../kit/cell.ts";
import { Dialog } from "../../kit/dialog.tsx";
import { Checkbox, SelectField } from "../../kit/fields.tsx";
import { Form, Submit } from "../../kit/form.tsx";
import { Page, Row, Section } from "../../kit/layout.tsx";
import { Empty, Paged, PagedList, Spinner } from "../../kit/status.tsx";
import { Sentence } from "../../kit/text.tsx";
import { t } from "../../language/t.ts";
import { ApprovalCard } from "./card.tsx";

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

type EntryRequest = Output<"getStatus">["requests"][number];

function EntryRequests({ requests }: { requests: readonly EntryRequest[] }): ReactNode {
  return (
    <Section title={t`Asking to be let in`}>
      <PagedList items={requests}>
        {(request) =>
          request.kind === "person" ? (
            <Person key={request.code} {...request} />
          ) : (
            <Group key={request.code} {...request} />
          )
        }
      </PagedList>
    </Section>
  );
}

function Person({ code, name, address }: EntryRequest): ReactNode {
  const admit = useFoyerMutation("admitPerson");
  const decline = useFoyerMutation("removePerson");
  return (
    <Row
      icon={UserRoundPlus}
      title={name || address}
      detail={t`${address} was given the pairing code ${code}.`}
      actions={
        <>
          <Button onClick={() => admit.mutateAsync({ who: code })}>{t`Let in as a member`}</Button>
          <Button look="danger" onClick={() => decline.mutateAsync({ who: code })}>{t`Decline`}</Button>
        </>
      }
    />
  );
}

function Group({ code, name, address, can_listen }: EntryRequest): ReactNode {
  const approve = useFoyerMutation("approveGroup");
  const decline = useFoyerMutation("withdrawGroup");
  const [isChoosing, setChoosing] = useState(false);
  const close = (): void => setChoosing(false);
  // Left unticked, what the platform has reported of outsiders stands.
  const submit = ({ mode, external }: Record<string, string>): Promise<void> =>
    approve
      .mutateAsync({
        address: code,
        mode: mode === "listen" ? "listen" : "mention",
        external: external ? true : undefined,
      })
      .then(close);

  return (
    <Row
      icon={UsersRound}
      title={name || address}
      detail={t`The group ${address} is unread until you approve it.`}
      actions={
        <>
          <Button onClick={() => setChoosing(true)}>{t`Approve…`}</Button>
          <Button look="danger" onClick={() => decline.mutateAsync({ address: code })}>{t`Decline`}</Button>
          {isChoosing && (
            <Dialog title={t`Approve ${name || address}`} onClose={close}>
              <Form onSubmit={submit}>
                <SelectField
                  name="mode"
                  label={t`What Foyer reads`}
                  hint={t`Either way, it answers only when it is addressed.`}
                >
                  <option value="mention">{t`Only what is addressed to it`}</option>
                  {can_listen && (
                    <option value="listen">{t`Everything, for context, search and digests`}</option>
                  )}
                </SelectField>
                <Checkbox
                  name="external"
                  label={t`Outsiders are in this group`}
                  hint={t`It then sees nothing that the team shares.`}
                />
                <Submit onCancel={close}>{t`Approve`}</Submit>
              </Form>
            </Dialog>
          )}
        </>
      }
    />
  );
}
