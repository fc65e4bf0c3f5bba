// Generated from the OpenAPI document by `npm test -- -u client`. Do not edit.

export interface Operations {
  /** Whether Foyer can take messages */
  getHealth: {
    input: Record<string, never>;
    output: {
      status: string;
    };
  };
  /** Ask the agent, and wait for its answer */
  run: {
    input: {
      /** A message for the agent, or a chat command */
      instruction: string;
      /** Goes on with that conversation, or starts it. Without one, a new id is made */
      session_id?: string | null;
      workspace_id?: "default" | null;
      /** A key of `models` in foyer.yaml */
      model_id?: string | null;
      provider_id?: "builtin" | null;
      attachments?: Array<{
        name: string;
        mime_type?: string;
        /** The content, in base64 */
        data: string;
      }>;
      /** Answer with events, as does `Accept: text/event-stream` */
      stream?: boolean;
    };
    output: {
      /** Markdown: the answer, or why there is none */
      text: string;
      status: "done" | "failed" | "cancelled" | "parked";
      session_id: string;
      /** Null for a command */
      turn_id: number | null;
      /** What a parked turn waits for */
      approval_id: string | null;
      usage: {
        input_tokens: number;
        cached_tokens: number;
        output_tokens: number;
      };
    };
    event: {
      type: "accepted";
      session_id: string;
    } | {
      type: "text";
      delta: string;
    } | {
      type: "restart";
    } | {
      type: "tool";
      name: string;
    } | {
      type: "result";
      result: {
        /** Markdown: the answer, or why there is none */
        text: string;
        status: "done" | "failed" | "cancelled" | "parked";
        session_id: string;
        /** Null for a command */
        turn_id: number | null;
        /** What a parked turn waits for */
        approval_id: string | null;
        usage: {
          input_tokens: number;
          cached_tokens: number;
          output_tokens: number;
        };
      };
    } | {
      type: "error";
      error: string;
    };
  };
  /** What was said in a session */
  listSessionMessages: {
    input: {
      session_id: string;
      limit?: number;
      /** Only messages with a lower id */
      before?: number;
    };
    output: Array<{
      id: number;
      from: "person" | "foyer";
      text: string;
      sent_at: string;
    }>;
  };
  /** How a session's last turns ended, for a caller who was gone by then */
  listSessionResults: {
    input: {
      session_id: string;
      limit?: number;
    };
    output: Array<{
      /** Markdown: the answer, or why there is none */
      text: string;
      status: "done" | "failed" | "cancelled" | "parked";
      session_id: string;
      /** Null for a command */
      turn_id: number | null;
      /** What a parked turn waits for */
      approval_id: string | null;
      usage: {
        input_tokens: number;
        cached_tokens: number;
        output_tokens: number;
      };
    }>;
  };
  /** The whole installation at a glance */
  getStatus: {
    input: Record<string, never>;
    output: {
      version: string;
      started_at: string;
      /** The first is the default */
      models: Array<string>;
      channels: Array<{
        id: string;
        type: string;
        state: "connecting" | "connected" | "reconnecting" | "stopped";
        since: string;
        bot: string | null;
        problem: string | null;
        warnings: Array<string>;
      }>;
      turns: {
        running: number;
        queued: number;
        /** Waiting for approval */
        parked: number;
      };
      /** What the outbox is still trying to deliver */
      waiting: Array<{
        chat: string;
        count: number;
        problem: string | null;
      }>;
      /** What a platform refused, newest first */
      undelivered: Array<{
        id: number;
        chat: string;
        problem: string;
        created_at: string;
      }>;
      /** Who is waiting to be let in */
      requests: Array<{
        code: string;
        kind: "person" | "group";
        address: string;
        name: string;
      }>;
      /** Makes the first owner */
      claim_code: string | null;
      /** What is wrong now */
      problems: Array<string>;
      /** What the owners were told lately */
      warnings: Array<{
        at: string;
        text: string;
      }>;
    };
  };
  /** Send an undelivered message again */
  retryUndelivered: {
    input: {
      id: number;
    };
    output: {
      id: number;
    };
  };
  /** Give an undelivered message up */
  dismissUndelivered: {
    input: {
      id: number;
    };
    output: {
      id: number;
    };
  };
  /** The owners and members */
  listPeople: {
    input: Record<string, never>;
    output: Array<{
      address: string;
      name: string | null;
      role: "owner" | "member";
      /** Named in foyer.yaml */
      configured: boolean;
    }>;
  };
  /** Let someone in, and tell them so */
  admitPerson: {
    input: {
      /** A pairing code, or CHANNEL:USER */
      who: string;
      role?: "owner" | "member";
    };
    output: {
      address: string;
      name: string | null;
      role: "owner" | "member";
      /** Named in foyer.yaml */
      configured: boolean;
    };
  };
  /** Make the people of a group members. Gives those who were not */
  admitGroupPeople: {
    input: {
      address: string;
    };
    output: Array<{
      address: string;
      name: string | null;
      role: "owner" | "member";
      /** Named in foyer.yaml */
      configured: boolean;
    }>;
  };
  /** Take someone's role away, in foyer.yaml too, or decline their request */
  removePerson: {
    input: {
      /** A pairing code, or CHANNEL:USER */
      who: string;
    };
    output: {
      address: string;
    };
  };
  /** The groups that Foyer knows of */
  listGroups: {
    input: Record<string, never>;
    output: Array<{
      address: string;
      title: string;
      /** Null until an owner approves it */
      mode: "mention" | "listen" | null;
      external: boolean;
      /** Named in foyer.yaml */
      configured: boolean;
    }>;
  };
  /** Approve a group, or change how it is read */
  approveGroup: {
    input: {
      /** CHANNEL:CHAT, or the code of its request */
      address: string;
      mode?: "mention" | "listen";
      external?: boolean;
    };
    output: {
      address: string;
      title: string;
      /** Null until an owner approves it */
      mode: "mention" | "listen" | null;
      external: boolean;
      /** Named in foyer.yaml */
      configured: boolean;
    };
  };
  /** Stop reading a group, or decline its request */
  withdrawGroup: {
    input: {
      /** CHANNEL:CHAT, or the code of its request */
      address: string;
    };
    output: {
      address: string;
      title: string;
      /** Null until an owner approves it */
      mode: "mention" | "listen" | null;
      external: boolean;
      /** Named in foyer.yaml */
      configured: boolean;
    };
  };
  /** Post text and files through the outbox, with no model call */
  postMessage: {
    input: {
      /** CHANNEL:CHAT, CHANNEL:CHAT:THREAD, CHANNEL:USER or a group's title */
      address: string;
      /** Markdown */
      text?: string;
      attachments?: Array<{
        name: string;
        mime_type?: string;
        /** The content, in base64 */
        data: string;
      }>;
    };
    output: {
      outbox_ids: Array<number>;
    };
  };
  /** The pending approvals, oldest first */
  listApprovals: {
    input: Record<string, never>;
    output: Array<{
      /** Also the code that people type */
      id: string;
      state: "pending" | "approved" | "declined" | "expired" | "cancelled";
      asker: {
        address: string;
        name: string;
      };
      chat: {
        address: string;
        title: string;
        thread: string | null;
      };
      tool: string;
      arguments: unknown;
      scope: string;
      resource: string;
      /** All that no rule allows. `scope` and `resource` repeat the first */
      needs: Array<{
        scope: string;
        resource: string;
      }>;
      /** The arguments as a card shows them: for an edit, a diff */
      detail: string;
      warnings: Array<string>;
      /** For how long it can be allowed */
      durations: Array<"once" | "hour" | "chat" | "members">;
      duration: "once" | "hour" | "chat" | "members" | null;
      decided_by: string | null;
      created_at: string;
      expires_at: string;
      decided_at: string | null;
    }>;
  };
  /** One approval, and what came of it */
  getApproval: {
    input: {
      id: string;
      /** Seconds to wait for its decision and for the turn that follows */
      wait?: number;
    };
    output: {
      /** Also the code that people type */
      id: string;
      state: "pending" | "approved" | "declined" | "expired" | "cancelled";
      asker: {
        address: string;
        name: string;
      };
      chat: {
        address: string;
        title: string;
        thread: string | null;
      };
      tool: string;
      arguments: unknown;
      scope: string;
      resource: string;
      /** All that no rule allows. `scope` and `resource` repeat the first */
      needs: Array<{
        scope: string;
        resource: string;
      }>;
      /** The arguments as a card shows them: for an edit, a diff */
      detail: string;
      warnings: Array<string>;
      /** For how long it can be allowed */
      durations: Array<"once" | "hour" | "chat" | "members">;
      duration: "once" | "hour" | "chat" | "members" | null;
      decided_by: string | null;
      created_at: string;
      expires_at: string;
      decided_at: string | null;
      /** The turn that followed, if it was the caller's own */
      result: {
        /** Markdown: the answer, or why there is none */
        text: string;
        status: "done" | "failed" | "cancelled" | "parked";
        session_id: string;
        /** Null for a command */
        turn_id: number | null;
        /** What a parked turn waits for */
        approval_id: string | null;
        usage: {
          input_tokens: number;
          cached_tokens: number;
          output_tokens: number;
        };
      } | null;
    };
  };
  /** Allow a call. The first decision wins */
  approve: {
    input: {
      id: string;
      duration?: "once" | "hour" | "chat" | "members";
    };
    output: {
      /** Also the code that people type */
      id: string;
      state: "pending" | "approved" | "declined" | "expired" | "cancelled";
      asker: {
        address: string;
        name: string;
      };
      chat: {
        address: string;
        title: string;
        thread: string | null;
      };
      tool: string;
      arguments: unknown;
      scope: string;
      resource: string;
      /** All that no rule allows. `scope` and `resource` repeat the first */
      needs: Array<{
        scope: string;
        resource: string;
      }>;
      /** The arguments as a card shows them: for an edit, a diff */
      detail: string;
      warnings: Array<string>;
      /** For how long it can be allowed */
      durations: Array<"once" | "hour" | "chat" | "members">;
      duration: "once" | "hour" | "chat" | "members" | null;
      decided_by: string | null;
      created_at: string;
      expires_at: string;
      decided_at: string | null;
    };
  };
  /** Decline a call. The first decision wins */
  deny: {
    input: {
      id: string;
    };
    output: {
      /** Also the code that people type */
      id: string;
      state: "pending" | "approved" | "declined" | "expired" | "cancelled";
      asker: {
        address: string;
        name: string;
      };
      chat: {
        address: string;
        title: string;
        thread: string | null;
      };
      tool: string;
      arguments: unknown;
      scope: string;
      resource: string;
      /** All that no rule allows. `scope` and `resource` repeat the first */
      needs: Array<{
        scope: string;
        resource: string;
      }>;
      /** The arguments as a card shows them: for an edit, a diff */
      detail: string;
      warnings: Array<string>;
      /** For how long it can be allowed */
      durations: Array<"once" | "hour" | "chat" | "members">;
      duration: "once" | "hour" | "chat" | "members" | null;
      decided_by: string | null;
      created_at: string;
      expires_at: string;
      decided_at: string | null;
    };
  };
  /** Approvals as they come and go. It starts with all that are pending, so a reconnection leaves no gap */
  watchEvents: {
    input: {
      /** False gives the pending ones and ends */
      stream?: string;
    };
    output: Array<{
      /** Also the code that people type */
      id: string;
      state: "pending" | "approved" | "declined" | "expired" | "cancelled";
      asker: {
        address: string;
        name: string;
      };
      chat: {
        address: string;
        title: string;
        thread: string | null;
      };
      tool: string;
      arguments: unknown;
      scope: string;
      resource: string;
      /** All that no rule allows. `scope` and `resource` repeat the first */
      needs: Array<{
        scope: string;
        resource: string;
      }>;
      /** The arguments as a card shows them: for an edit, a diff */
      detail: string;
      warnings: Array<string>;
      /** For how long it can be allowed */
      durations: Array<"once" | "hour" | "chat" | "members">;
      duration: "once" | "hour" | "chat" | "members" | null;
      decided_by: string | null;
      created_at: string;
      expires_at: string;
      decided_at: string | null;
    }>;
    event: {
      type: "pending";
      approvals: Array<{
        /** Also the code that people type */
        id: string;
        state: "pending" | "approved" | "declined" | "expired" | "cancelled";
        asker: {
          address: string;
          name: string;
        };
        chat: {
          address: string;
          title: string;
          thread: string | null;
        };
        tool: string;
        arguments: unknown;
        scope: string;
        resource: string;
        /** All that no rule allows. `scope` and `resource` repeat the first */
        needs: Array<{
          scope: string;
          resource: string;
        }>;
        /** The arguments as a card shows them: for an edit, a diff */
        detail: string;
        warnings: Array<string>;
        /** For how long it can be allowed */
        durations: Array<"once" | "hour" | "chat" | "members">;
        duration: "once" | "hour" | "chat" | "members" | null;
        decided_by: string | null;
        created_at: string;
        expires_at: string;
        decided_at: string | null;
      }>;
    } | {
      type: "approval";
      approval: {
        /** Also the code that people type */
        id: string;
        state: "pending" | "approved" | "declined" | "expired" | "cancelled";
        asker: {
          address: string;
          name: string;
        };
        chat: {
          address: string;
          title: string;
          thread: string | null;
        };
        tool: string;
        arguments: unknown;
        scope: string;
        resource: string;
        /** All that no rule allows. `scope` and `resource` repeat the first */
        needs: Array<{
          scope: string;
          resource: string;
        }>;
        /** The arguments as a card shows them: for an edit, a diff */
        detail: string;
        warnings: Array<string>;
        /** For how long it can be allowed */
        durations: Array<"once" | "hour" | "chat" | "members">;
        duration: "once" | "hour" | "chat" | "members" | null;
        decided_by: string | null;
        created_at: string;
        expires_at: string;
        decided_at: string | null;
      };
    } | {
      type: "result";
    };
  };
  /** The rules, from foyer.yaml and from decisions */
  listRules: {
    input: Record<string, never>;
    output: Array<{
      id: string;
      effect: "allow" | "deny";
      scope: string;
      resource: string;
      /** A role or an account. Null for anyone */
      who: string | null;
      /** Null for anywhere */
      where: string | null;
      until: string | null;
      /** foyer.yaml, or the account whose decision made it */
      source: string;
    }>;
  };
  /** Revoke a rule from the next call on. One from foyer.yaml is taken out of the file */
  revokeRule: {
    input: {
      id: string;
    };
    output: {
      id: string;
      effect: "allow" | "deny";
      scope: string;
      resource: string;
      /** A role or an account. Null for anyone */
      who: string | null;
      /** Null for anywhere */
      where: string | null;
      until: string | null;
      /** foyer.yaml, or the account whose decision made it */
      source: string;
    };
  };
  /** Every tool that an agent can ask for */
  listCapabilities: {
    input: Record<string, never>;
    output: Array<{
      id: string;
      kind: "tool";
      description: string;
      /** Null for tool_call, which needs the scope of the tool that it calls */
      scope: string | null;
      /** In every request, rather than found with tool_search */
      listed: boolean;
      input_schema: unknown;
    }>;
  };
  /** The audit log, newest first */
  listAudit: {
    input: {
      /** The asker, as CHANNEL:USER */
      who?: string;
      /** CHANNEL:CHAT */
      chat?: string;
      tool?: string;
      /** `*` works in it */
      scope?: string;
      decision?: "allowed" | "denied" | "asked" | "invalid" | "approved" | "declined" | "expired" | "cancelled" | "refused";
      since?: string | string;
      until?: string | string;
      limit?: number;
      /** Only entries with a lower id */
      before?: number;
    };
    output: Array<{
      id: number;
      at: string;
      asker: {
        address: string;
        name: string;
      };
      chat: {
        address: string;
        title: string;
        thread: string | null;
      };
      tool: string;
      arguments: unknown;
      needs: Array<{
        scope: string;
        resource: string;
      }>;
      decision: "allowed" | "denied" | "asked" | "invalid" | "approved" | "declined" | "expired" | "cancelled" | "refused";
      /** A rule, an account, `default` for what needs no rule, or `Foyer` */
      decided_by: string;
      approval_id: string | null;
      /** Only a call that ran has one */
      outcome: "ok" | "error" | "unknown" | null;
      problem: string | null;
    }>;
  };
  /** All of the audit log that matches, oldest first, as JSON Lines */
  exportAudit: {
    input: {
      /** The asker, as CHANNEL:USER */
      who?: string;
      /** CHANNEL:CHAT */
      chat?: string;
      tool?: string;
      /** `*` works in it */
      scope?: string;
      decision?: "allowed" | "denied" | "asked" | "invalid" | "approved" | "declined" | "expired" | "cancelled" | "refused";
      since?: string | string;
      until?: string | string;
    };
    line: {
      id: number;
      at: string;
      asker: {
        address: string;
        name: string;
      };
      chat: {
        address: string;
        title: string;
        thread: string | null;
      };
      tool: string;
      arguments: unknown;
      needs: Array<{
        scope: string;
        resource: string;
      }>;
      decision: "allowed" | "denied" | "asked" | "invalid" | "approved" | "declined" | "expired" | "cancelled" | "refused";
      /** A rule, an account, `default` for what needs no rule, or `Foyer` */
      decided_by: string;
      approval_id: string | null;
      /** Only a call that ran has one */
      outcome: "ok" | "error" | "unknown" | null;
      problem: string | null;
    };
  };
}

export const ROUTES = {
  getHealth: { method: "GET", path: "/healthz" },
  run: { method: "POST", path: "/api/v1/run" },
  listSessionMessages: { method: "GET", path: "/api/v1/sessions/{session_id}/messages" },
  listSessionResults: { method: "GET", path: "/api/v1/sessions/{session_id}/results" },
  getStatus: { method: "GET", path: "/api/v1/status" },
  retryUndelivered: { method: "POST", path: "/api/v1/outbox/{id}/retry" },
  dismissUndelivered: { method: "DELETE", path: "/api/v1/outbox/{id}" },
  listPeople: { method: "GET", path: "/api/v1/people" },
  admitPerson: { method: "POST", path: "/api/v1/people" },
  admitGroupPeople: { method: "POST", path: "/api/v1/chats/{address}/admit" },
  removePerson: { method: "DELETE", path: "/api/v1/people/{who}" },
  listGroups: { method: "GET", path: "/api/v1/chats" },
  approveGroup: { method: "PUT", path: "/api/v1/chats/{address}" },
  withdrawGroup: { method: "DELETE", path: "/api/v1/chats/{address}" },
  postMessage: { method: "POST", path: "/api/v1/chats/{address}/messages" },
  listApprovals: { method: "GET", path: "/api/v1/approvals" },
  getApproval: { method: "GET", path: "/api/v1/approvals/{id}" },
  approve: { method: "POST", path: "/api/v1/approvals/{id}/approve" },
  deny: { method: "POST", path: "/api/v1/approvals/{id}/deny" },
  watchEvents: { method: "GET", path: "/api/v1/events" },
  listRules: { method: "GET", path: "/api/v1/rules" },
  revokeRule: { method: "DELETE", path: "/api/v1/rules/{id}" },
  listCapabilities: { method: "GET", path: "/api/v1/capabilities" },
  listAudit: { method: "GET", path: "/api/v1/audit" },
  exportAudit: { method: "GET", path: "/api/v1/audit.jsonl" },
} as const;
