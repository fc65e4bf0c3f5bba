import { UsersRound } from "lucide-react";
import type { ReactNode } from "react";
import { type Output, useFoyerMutation, useFoyerQuery } from "../../../client/hooks.ts";
import { Button } from "../../kit/button.tsx";
import { ConfirmButton } from "../../kit/dialog.tsx";
import { List, Row, Section } from "../../kit/layout.tsx";
import { Paged } from "../../kit/paging.tsx";
import { Badge, Loaded } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import type { Channel } from "./channel-form.tsx";
import { ChatName } from "./deliveries.tsx";

type Group = Output<"listGroups">[number];

export function Groups({ channels }: { channels: readonly Channel[] }): ReactNode {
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
