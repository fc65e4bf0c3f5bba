import { Plus, RadioTower, UsersRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { type Output, useFoyerMutation, useFoyerQuery } from "../../../client/hooks.ts";
import { Button, buttonClasses } from "../../kit/button.tsx";
import { ConfirmButton, Dialog } from "../../kit/dialog.tsx";
import { List, Page, Row, Section } from "../../kit/layout.tsx";
import { Badge, Empty, Loaded, Notice, Paged } from "../../kit/status.tsx";
import { Sentence, Time } from "../../kit/text.tsx";
import { t } from "../../language/t.ts";
import { AddChannel } from "./add-channel.tsx";
import type { Channel } from "./channel-form.tsx";
import { ChannelList } from "./channel-list.tsx";
import { ChatName, Deliveries } from "./deliveries.tsx";

type Status = Output<"getStatus">;

export default function Channels(): ReactNode {
  const channels = useFoyerQuery("listChannels", {});
  const status = useFoyerQuery("getStatus", {}).data;
  const [isAdding, setAdding] = useState(false);
  const close = (): void => setAdding(false);

  return (
    <Page
      title={t`Channels`}
      about={t`Where Foyer talks, and whether its messages arrive.`}
      actions={
        <>
          <Link href="/setup" className={buttonClasses()}>{t`Models and set-up`}</Link>
          <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>{t`Add a channel`}</Button>
        </>
      }
    >
      {status && <Problems {...status} />}
      <Loaded query={channels}>
        {(all) => (
          <>
            {all.length > 0 ? (
              <ChannelList channels={all} />
            ) : (
              <Empty
                icon={RadioTower}
                title={t`No channel yet`}
                next={t`Add one, and your team can talk to Foyer in the chat app that it already uses.`}
              />
            )}
            <Deliveries />
            {all.some(({ platform }) => platform.groups !== "none") && <Groups channels={all} />}
            {isAdding && (
              <Dialog title={t`Add a channel`} onClose={close}>
                <AddChannel taken={all.map(({ id }) => id)} onSaved={close} />
              </Dialog>
            )}
          </>
        )}
      </Loaded>
      {status && status.warnings.length > 0 && <RecentWarnings {...status} />}
    </Page>
  );
}

function Problems({ problems, models, claim_code }: Status): ReactNode {
  const linkTo = (step: string, title: string): ReactNode => (
    <Link href={`/setup/${step}`} className={`${buttonClasses()} text-ink`}>
      {title}
    </Link>
  );
  // The gateway's message about a missing model points to the terminal, so it is left out here.
  const others = problems.filter((problem) => models.length > 0 || !problem.includes("`foyer setup`"));
  return (
    <div className="space-y-2 empty:hidden">
      {models.length === 0 && (
        <Notice tone="warn" action={linkTo("model", t`Choose a model`)}>
          {t`Foyer has no model, so it cannot answer yet.`}
        </Notice>
      )}
      {claim_code && (
        <Notice tone="accent" action={linkTo("owner", t`Claim it`)}>
          {t`Foyer has no owner in any chat yet.`}
        </Notice>
      )}
      {others.map((problem) => (
        <Notice key={problem} tone="bad">
          {problem}
        </Notice>
      ))}
    </div>
  );
}

function RecentWarnings({ warnings }: Status): ReactNode {
  return (
    <Section title={t`Recent warnings`}>
      <List>
        {warnings.toReversed().map(({ at, text }) => (
          <Row
            key={at + text}
            title={
              <span className="font-normal">
                <Sentence text={text} />
              </span>
            }
            detail={<Time at={at} />}
          />
        ))}
      </List>
    </Section>
  );
}

type Group = Output<"listGroups">[number];

function Groups({ channels }: { channels: readonly Channel[] }): ReactNode {
  const channelOf = ({ address }: Group): Channel | undefined =>
    channels.find(({ id }) => address.startsWith(`${id}:`));

  function list(known: readonly Group[]): ReactNode {
    const groups = known.filter((group) => group.mode !== null && channelOf(group));
    if (groups.length === 0)
      return (
        <p className="text-muted">{t`None. Add the bot to a group, and its request appears under Approvals.`}</p>
      );
    return (
      <Paged items={groups} size={20}>
        {(shown) => (
          <List>
            {shown.map((group) => (
              <GroupRow
                key={group.address}
                {...group}
                canListen={channelOf(group)?.platform.groups === "all"}
              />
            ))}
          </List>
        )}
      </Paged>
    );
  }
  return (
    <Section title={t`Approved groups`}>
      <Loaded query={useFoyerQuery("listGroups", {})}>{list}</Loaded>
    </Section>
  );
}

function GroupRow({ address, title, mode, external, canListen }: Group & { canListen: boolean }): ReactNode {
  const approve = useFoyerMutation("approveGroup");
  const withdraw = useFoyerMutation("withdrawGroup");
  const name = title || address;
  return (
    <Row
      icon={UsersRound}
      title={
        <>
          <ChatName title={title} address={address} />
          {external && <Badge tone="warn">{t`With outsiders`}</Badge>}
        </>
      }
      detail={mode === "listen" ? t`Reads everything` : t`Reads only what is addressed to it`}
      actions={
        <>
          {mode === "listen" && (
            <Button
              onClick={() => approve.mutateAsync({ address, mode: "mention" })}
            >{t`Stop listening`}</Button>
          )}
          {mode === "mention" && canListen && (
            <ConfirmButton
              question={t`Read everything in ${name}?`}
              consequence={t`Foyer then keeps every message there, for context, search and digests. The group is told so.`}
              verb={t`Listen`}
              onConfirm={() => approve.mutateAsync({ address, mode: "listen" })}
            >
              {t`Listen`}
            </ConfirmButton>
          )}
          <ConfirmButton
            look="danger"
            question={t`Withdraw from ${name}?`}
            consequence={t`Foyer stops reading and answering there, and what was allowed there is revoked. What it has kept stays.`}
            verb={t`Withdraw`}
            onConfirm={() => withdraw.mutateAsync({ address })}
          >
            {t`Withdraw`}
          </ConfirmButton>
        </>
      }
    />
  );
}
