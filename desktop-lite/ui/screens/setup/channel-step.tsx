import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useFoyerQuery } from "../../../client/hooks.ts";
import { Button } from "../../kit/button.tsx";
import { Loaded } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import { AddChannel } from "../channels/add-channel.tsx";
import { ChannelList } from "../channels/channel-list.tsx";
import { Step, type StepProps } from "./step.tsx";

export function ChannelStep({ setup, next }: StepProps): ReactNode {
  const channels = useFoyerQuery("listChannels", {});
  // Decided once, so that the form is not taken away between a scan's saving and its last word.
  const [isAdding, setAdding] = useState(setup.channels.length === 0);
  return (
    <Step
      title={t`Connect a chat platform`}
      about={t`Foyer dials out to it, so your server needs no public address.`}
    >
      {isAdding ? (
        <AddChannel taken={setup.channels} onSaved={next} />
      ) : (
        <>
          <Loaded query={channels}>{(all) => all.length > 0 && <ChannelList channels={all} />}</Loaded>
          <Button icon={Plus} onClick={() => setAdding(true)}>{t`Add a channel`}</Button>
        </>
      )}
    </Step>
  );
}
