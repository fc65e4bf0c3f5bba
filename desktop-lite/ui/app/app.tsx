import { QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { Router, useRoute } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { FoyerClient } from "../../client/client.ts";
import { ClientContext, useFoyerQuery } from "../../client/hooks.ts";
import { useCell } from "../kit/cell.ts";
import { Loaded } from "../kit/status.tsx";
import { Toasts } from "../kit/toast.tsx";
import { language } from "../language/t.ts";
import { Frame } from "./frame.tsx";
import { Live, LiveContext } from "./live.ts";
import { MeContext } from "./me.tsx";
import { GATEWAY_URL, token } from "./session.ts";
import { SignIn } from "./sign-in.tsx";

export function App(): ReactNode {
  return (
    <Router hook={useHashLocation}>
      <Door />
      <Toasts />
    </Router>
  );
}

function Door(): ReactNode {
  const secret = useCell(token);
  const [, link] = useRoute("/sign-in/:code");
  // By the key, nothing that one person was shown outlives their sign-in.
  return secret && !link ? <SignedIn key={secret} secret={secret} /> : <SignIn linkCode={link?.code} />;
}

function SignedIn({ secret }: { secret: string }): ReactNode {
  const [client] = useState(() => new FoyerClient({ url: GATEWAY_URL, token: secret, language }));
  const [live] = useState(() => new Live(client));
  useEffect(() => live.start(), [live]);

  return (
    <ClientContext value={client}>
      <QueryClientProvider client={live.queries}>
        <LiveContext value={live}>
          <Known />
        </LiveContext>
      </QueryClientProvider>
    </ClientContext>
  );
}

function Known(): ReactNode {
  return (
    <Loaded query={useFoyerQuery("whoAmI", {})}>
      {(me) => (
        <MeContext value={me}>
          <Frame />
        </MeContext>
      )}
    </Loaded>
  );
}
