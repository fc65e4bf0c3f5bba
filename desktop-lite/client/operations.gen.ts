// Generated from the OpenAPI document by `npm test -- client --update`. Do not edit.

export interface Operations {
  /** Whether Foyer can take messages */
  getHealth: {
    input: Record<string, never>;
    output: {
      status: string;
    };
  };
  /** The providers and platforms that can be set up, and what each needs */
  getSetupChoices: {
    input: Record<string, never>;
    output: {
      presets: Array<{
        id: "openai" | "anthropic" | "openrouter" | "gemini" | "xai" | "mistral" | "azure" | "deepseek" | "kimi" | "kimi-cn" | "kimi-coding" | "glm" | "glm-cn" | "glm-coding" | "glm-coding-cn" | "qwen" | "qwen-cn" | "minimax" | "minimax-cn" | "ollama" | "lmstudio" | "llamacpp";
        title: string;
        /** Empty where each customer has their own */
        base_url: string;
        /** What is assumed of a model that Foyer does not know */
        context_tokens: number;
        needs_key: boolean;
        /** A sign-in can give its key */
        signs_in: boolean;
      }>;
      apis: Array<"openai" | "openai-responses" | "anthropic">;
      efforts: Array<"none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max">;
      platforms: Array<{
        type: string;
        title: string;
        credentials: Array<{
          key: string;
          label: string;
          is_secret: boolean;
          choices: Array<string> | null;
        }>;
        /** How to obtain the credentials */
        steps: Array<string>;
        handout: {
          file_name: string;
          content: string;
        } | null;
        /** A QR code can give the credentials */
        scans: boolean;
        has_api_url: boolean;
        /** What a bot gets of a group */
        groups: "all" | "mentions" | "none";
      }>;
    };
  };
  /** How far the first run has come */
  getSetup: {
    input: Record<string, never>;
    output: {
      /** The first is the default */
      models: Array<{
        id: string;
        model: string;
        api: "openai" | "openai-responses" | "anthropic";
        base_url: string;
        preset: string | null;
        context_tokens: number;
        /** foyer.yaml sets `context_tokens` */
        is_window_set: boolean;
        /** Null where Foyer finds it */
        max_output_tokens: number | null;
        /** Null where Foyer finds it */
        vision: boolean | null;
        effort: "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max" | null;
        fallback: string | null;
        /** Null where foyer.yaml does not set it */
        stall_seconds: number | null;
        has_key: boolean;
        version: string;
      }>;
      /** Those that are set up, the default first */
      agents: Array<"builtin" | "codex" | "claude-code">;
      starter_rules: Array<{
        scope: "web.search" | "web.open" | "files.write" | "schedules.write" | "shell.run";
        resource: string;
        label: string;
        is_written: boolean;
      }>;
      channels: Array<string>;
      /** Makes the first owner */
      claim_code: string | null;
      /** Those on a channel, each with how far an answer in their direct chat has come */
      owners: Array<{
        address: string;
        name: string;
        channel: string;
        reply: "none" | "working" | "parked" | "failed" | "undelivered" | "delivered";
      }>;
    };
  };
  /** Write starter rules into foyer.yaml */
  addStarterRules: {
    input: {
      scopes: Array<"web.search" | "web.open" | "files.write" | "schedules.write" | "shell.run">;
    };
    output: {
      warnings: Array<string>;
    };
  };
  /** Add or change a model, once it has come through a short conversation with a tool call */
  saveModel: {
    input: {
      /** Its key in foyer.yaml */
      id: string;
      preset?: "openai" | "anthropic" | "openrouter" | "gemini" | "xai" | "mistral" | "azure" | "deepseek" | "kimi" | "kimi-cn" | "kimi-coding" | "glm" | "glm-cn" | "glm-coding" | "glm-coding-cn" | "qwen" | "qwen-cn" | "minimax" | "minimax-cn" | "ollama" | "lmstudio" | "llamacpp";
      /** By default the preset's */
      base_url?: string;
      api?: "openai" | "openai-responses" | "anthropic";
      /** Without one the saved key stays, unless the address changes */
      api_key?: string;
      /** In place of a key, after `startModelSignIn` */
      sign_in_code?: string;
      /** Change the one with that id. Otherwise the id must be new */
      replace?: boolean;
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
      model: string;
      /** Such as 128000 or 128k. Empty to have Foyer find it */
      context_tokens?: string;
      /** Empty to have Foyer find it */
      max_output_tokens?: string;
      /** true or false. Empty to have Foyer find it */
      vision?: string;
      /** One of none, minimal, low, medium, high, xhigh, max. Empty for the provider's own */
      effort?: string;
      /** Another model's id. Empty for none */
      fallback?: string;
      /** Up to 300. Empty for 120, and for 20 in the check */
      stall_seconds?: string;
    };
    output: {
      id: string;
      warnings: Array<string>;
    };
  };
  /** Hold that short conversation with a model that is saved */
  checkModel: {
    input: {
      /** Its key in foyer.yaml */
      id: string;
    };
    output: {
      id: string;
      warnings: Array<string>;
    };
  };
  /** Make a model the default, by moving it to the top of `models` */
  setDefaultModel: {
    input: {
      /** Its key in foyer.yaml */
      id: string;
    };
    output: {
      id: string;
    };
  };
  /** The models that a provider offers. None where it has no list, or refuses the key */
  listProviderModels: {
    input: {
      /** Its key in foyer.yaml */
      id: string;
      preset?: "openai" | "anthropic" | "openrouter" | "gemini" | "xai" | "mistral" | "azure" | "deepseek" | "kimi" | "kimi-cn" | "kimi-coding" | "glm" | "glm-cn" | "glm-coding" | "glm-coding-cn" | "qwen" | "qwen-cn" | "minimax" | "minimax-cn" | "ollama" | "lmstudio" | "llamacpp";
      /** By default the preset's */
      base_url?: string;
      api?: "openai" | "openai-responses" | "anthropic";
      /** Without one the saved key stays, unless the address changes */
      api_key?: string;
      /** In place of a key, after `startModelSignIn` */
      sign_in_code?: string;
    };
    output: {
      models: Array<{
        id: string;
        context_tokens: number | null;
        price: {
          /** In dollars for a million tokens */
          input: number;
          /** In dollars for a million tokens */
          output: number;
        } | null;
      }>;
    };
  };
  /** Take a model out of foyer.yaml, and its key out of .env */
  removeModel: {
    input: {
      /** Its key in foyer.yaml */
      id: string;
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
    };
    output: {
      id: string;
    };
  };
  /** The link to OpenRouter's sign-in, which ends in a code for `saveModel` */
  startModelSignIn: {
    input: {
      base_url?: string;
    };
    output: {
      url: string;
    };
  };
  /** Each channel's health and settings, without its secrets */
  listChannels: {
    input: Record<string, never>;
    output: Array<{
      id: string;
      type: string;
      state: "connecting" | "connected" | "reconnecting" | "stopped";
      since: string;
      bot: string | null;
      problem: string | null;
      warnings: Array<string>;
      platform: {
        type: string;
        title: string;
        credentials: Array<{
          key: string;
          label: string;
          is_secret: boolean;
          choices: Array<string> | null;
        }>;
        /** How to obtain the credentials */
        steps: Array<string>;
        handout: {
          file_name: string;
          content: string;
        } | null;
        /** A QR code can give the credentials */
        scans: boolean;
        has_api_url: boolean;
        /** What a bot gets of a group */
        groups: "all" | "mentions" | "none";
      };
      /** Only those that are no secret */
      credentials: Record<string, string>;
      api_url: string | null;
      language: "en" | "zh";
    }>;
  };
  /** Add or change a channel, once its platform has accepted the credentials */
  saveChannel: {
    input: {
      /** Its key in foyer.yaml */
      id: string;
      /** Change the one with that id. Otherwise the id must be new */
      replace?: boolean;
      type: string;
      /** By the platform's keys. One that is left out or empty stays, unless the address changes */
      credentials?: Record<string, string>;
      /** Empty for the platform's usual address */
      api_url?: string;
      /** Of Foyer's own cards and notices there */
      language?: "en" | "zh";
    };
    output: {
      id: string;
      warnings: Array<string>;
    };
  };
  /** Take a channel out of foyer.yaml, and its secrets out of .env. Its history stays */
  removeChannel: {
    input: {
      /** Its key in foyer.yaml */
      id: string;
    };
    output: {
      id: string;
    };
  };
  /** Try the stopped channels again, after their cause was mended on the platform */
  restartChannels: {
    input: Record<string, never>;
    output: Array<{
      id: string;
      type: string;
      state: "connecting" | "connected" | "reconnecting" | "stopped";
      since: string;
      bot: string | null;
      problem: string | null;
      warnings: Array<string>;
      platform: {
        type: string;
        title: string;
        credentials: Array<{
          key: string;
          label: string;
          is_secret: boolean;
          choices: Array<string> | null;
        }>;
        /** How to obtain the credentials */
        steps: Array<string>;
        handout: {
          file_name: string;
          content: string;
        } | null;
        /** A QR code can give the credentials */
        scans: boolean;
        has_api_url: boolean;
        /** What a bot gets of a group */
        groups: "all" | "mentions" | "none";
      };
      /** Only those that are no secret */
      credentials: Record<string, string>;
      api_url: string | null;
      language: "en" | "zh";
    }>;
  };
  /** Add or renew a channel by a QR code. Whoever scans it becomes an owner. Hanging up cancels it */
  scanChannel: {
    input: {
      /** Its key in foyer.yaml */
      id: string;
      /** Change the one with that id. Otherwise the id must be new */
      replace?: boolean;
      type: string;
      /** By the platform's keys. One that is left out or empty stays, unless the address changes */
      credentials?: Record<string, string>;
      /** Empty for the platform's usual address */
      api_url?: string;
      /** Of Foyer's own cards and notices there */
      language?: "en" | "zh";
      stream?: true;
    };
    output: {
      id: string;
    };
    event: {
      type: "code";
      url: string;
    } | {
      type: "news";
      text: string;
    } | {
      type: "question";
      id: string;
      text: string;
    } | {
      type: "result";
      result: {
        id: string;
      };
    } | {
      type: "error";
      error: string;
    };
  };
  /** Answer a scan's question, such as for the digits on the phone */
  answerScan: {
    input: {
      id: string;
      answer: string;
    };
    output: Record<string, never>;
  };
  /** Send an owner one message of each kind, and report what the platform refused */
  tryChannel: {
    input: {
      id: string;
    };
    output: {
      owner: string;
      outcomes: Array<{
        kind: string;
        /** Null when the platform took it */
        problem: string | null;
      }>;
      warnings: Array<string>;
    };
  };
  /** The whole installation at a glance */
  getStatus: {
    input: Record<string, never>;
    output: {
      version: string;
      started_at: string;
      /** The first is the default */
      models: Array<string>;
      /** Those that can be used. The first is the default */
      agents: Array<string>;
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
        /** Its platform gives a bot more than mentions */
        can_listen: boolean;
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
  /** What is still being delivered, and what a platform refused */
  getOutbox: {
    input: {
      limit?: number;
    };
    output: {
      waiting: Array<{
        chat: {
          address: string;
          title: string;
          thread: string | null;
        };
        count: number;
        problem: string | null;
      }>;
      /** Newest first, up to `limit` */
      undelivered: Array<{
        id: number;
        chat: {
          address: string;
          title: string;
          thread: string | null;
        };
        problem: string;
        /** Null in someone else's direct chat */
        excerpt: string | null;
        created_at: string;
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
  /** Every tool that an agent can ask for, every skill that is in use, and every integration */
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
    } | {
      /** Its name, or WORKSPACE/NAME outside the default workspace */
      id: string;
      kind: "skill";
      description: string;
      workspace_id: string;
    } | {
      id: string;
      kind: "integration";
      description: string;
      personal: boolean;
      /** Of the team's connection, or for a personal server of the caller's own */
      state: "connected" | "needs_sign_in" | "needs_token" | "failing" | "unused";
    }>;
  };
  /** Ask the agent, and wait for its answer */
  run: {
    input: {
      /** A message for the agent, or a chat command */
      instruction: string;
      /** Goes on with that conversation, or starts it. Without one, a new id is made */
      session_id?: string | null;
      /** Without it, "default" */
      workspace_id?: string | null;
      /** A key of `models` in foyer.yaml */
      model_id?: string | null;
      /** An agent: `builtin`, `codex` (or `openai_codex`) or `claude-code` */
      provider_id?: string | null;
      attachments?: Array<{
        name: string;
        mime_type?: string;
        /** The content, in base64 */
        data: string;
      }>;
      /** If a task is under way in the session, correct that. Both requests then get its one answer */
      steer?: boolean;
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
      /** The model is being asked again. Otherwise the text only announced a step */
      retry: boolean;
    } | {
      type: "tool";
      name: string;
    } | {
      /** The task's checklist */
      plan: Array<{
        title: string;
        state: "todo" | "doing" | "done";
      }>;
      /** What it does now, in plain words */
      step: string | null;
      /** What the model last said of its next step */
      narration: string | null;
      type: "progress";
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
      /** Without it, "default" */
      workspace_id?: string | null;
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
      /** Without it, "default" */
      workspace_id?: string | null;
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
  /** What a message to a session can choose and bring, and what holds when it chooses nothing */
  getSessionChoices: {
    input: {
      session_id: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      /** Whose models to list */
      provider_id?: string;
    };
    output: {
      /** For `model_id` */
      models: Array<{
        id: string;
        is_default: boolean;
      }>;
      /** For `provider_id` */
      agents: Array<{
        id: "builtin" | "codex" | "claude-code";
        is_default: boolean;
      }>;
      max_files: number;
      max_file_bytes: number;
    };
  };
  /** The caller's own sessions, the most recently used first */
  listSessions: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
      limit?: number;
      /** The `next` of the page before */
      before?: string;
    };
    output: {
      sessions: Array<{
        id: string;
        /** The one that it was given, or how its first question began */
        title: string;
        active_at: string;
        /** It is `waiting` for an approval, a sign-in, a time, a job or helpers */
        state: "idle" | "working" | "waiting";
      }>;
      /** Null on the last page */
      next: string | null;
    };
  };
  /** The caller's own sessions that have every word in their title or in one message */
  searchSessions: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
      q: string;
      limit?: number;
    };
    output: Array<{
      id: string;
      /** The one that it was given, or how its first question began */
      title: string;
      active_at: string;
      /** It is `waiting` for an approval, a sign-in, a time, a job or helpers */
      state: "idle" | "working" | "waiting";
      /** Empty when the title matches */
      excerpt: string;
    }>;
  };
  /** A session's turns with their steps, the newest first. One that has not begun has none */
  listSessionTurns: {
    input: {
      session_id: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      limit?: number;
      /** The `next` of the page before */
      before?: string;
    };
    output: {
      items: Array<{
        type: "turn";
        id: number;
        /** The `id` of its task's first turn */
        task_id: number;
        at: string;
        /** A `continued` one has no answer: its task goes on in a later turn */
        state: "queued" | "running" | "paused" | "done" | "failed" | "cancelled" | "parked" | "continued";
        /** Null for a command's turn, and for one that follows an approval */
        asked: {
          text: string;
          files: Array<{
            name: string;
            /** As the file tools spell it. Null while it is not saved */
            path: string | null;
            media_type: string;
            /** For a download of the file as it was then */
            version?: string;
          }>;
        } | null;
        parts: Array<{
          type: "text";
          /** Markdown */
          text: string;
        } | {
          type: "step";
          /** Its place among the turn's steps, from 1 */
          number: number;
          tool: string;
          /** The start of its first argument */
          gist: string;
          state: "running" | "done" | "failed" | "unfinished";
          images: Array<{
            name: string;
            /** As the file tools spell it. Null while it is not saved */
            path: string | null;
            media_type: string;
            /** For a download of the file as it was then */
            version?: string;
          }>;
          /** The files that it handed to the asker */
          sent: Array<{
            name: string;
            /** As the file tools spell it. Null while it is not saved */
            path: string | null;
            media_type: string;
            /** For a download of the file as it was then */
            version?: string;
          }>;
        }>;
        /** The whole answer so far, while it is being written */
        draft: string;
        /** Markdown: why there is no answer */
        failure: string | null;
        /** The decision or the sign-in that it was parked for */
        approval: {
          /** Also the code that people type */
          id: string;
          state: "pending" | "approved" | "declined" | "expired" | "cancelled";
          asker: {
            address: string;
            name: string;
          };
          /** The named token that it was asked with */
          token: string | null;
          chat: {
            address: string;
            title: string;
            thread: string | null;
          };
          /** What is asked, in plain words that can follow “allow” */
          summary: string;
          /** Set when the task waits for a time, a job, helpers or the browser, and needs no decision */
          waits_for: string | null;
          /** Of the first call */
          tool: string;
          /** Set when it waits for this integration to be connected, and not for a decision */
          connect: string | null;
          /** Of the first call */
          arguments: unknown;
          /** All that a yes would run */
          calls: Array<{
            tool: string;
            arguments: unknown;
          }>;
          scope: string;
          resource: string;
          /** All that no rule allows. `scope` and `resource` repeat the first */
          needs: Array<{
            scope: string;
            resource: string;
            /** What a lasting approval allows, unless it is narrowed */
            pattern: string;
          }>;
          /** The arguments as a card shows them: for an edit, a diff */
          detail: string;
          warnings: Array<string>;
          /** For how long the caller can allow it. Empty if they cannot */
          durations: Array<"once" | "task" | "hour" | "day" | "week" | "chat" | "members">;
          /** What the duration `task` allows beyond these calls, in plain words */
          for_task: string;
          duration: "once" | "task" | "hour" | "day" | "week" | "chat" | "members" | null;
          decided_by: string | null;
          /** Why nothing was done, where it was approved and then not run */
          not_run: string | null;
          created_at: string;
          expires_at: string;
          decided_at: string | null;
        } | null;
        /** What else it is waiting for, in plain words */
        waits_for: string | null;
        /** While its task is under way */
        progress: {
          /** The task's checklist */
          plan: Array<{
            title: string;
            state: "todo" | "doing" | "done";
          }>;
          /** What it does now, in plain words */
          step: string | null;
          /** What the model last said of its next step */
          narration: string | null;
        } | null;
        /** False for a command's turn */
        by_agent: boolean;
        /** What the asker thought of its task's answer */
        rating: "up" | "down" | null;
      } | {
        type: "note";
        id: number;
        at: string;
        text: string;
      }>;
      /** Null on the last page */
      next: string | null;
      /** Null until something has been asked */
      title: string | null;
    };
  };
  /** The arguments and the result of one step */
  getSessionStep: {
    input: {
      session_id: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      turn_id: number;
      number: number;
    };
    output: {
      arguments: string;
      result: string | null;
    };
  };
  /** Give a session a title */
  renameSession: {
    input: {
      session_id: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      /** With an empty one, it goes by its first question again */
      title: string;
    };
    output: {
      id: string;
    };
  };
  /** Stop a session's tasks, and remove what was said in it for good, with its attachments */
  deleteSession: {
    input: {
      session_id: string;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      id: string;
    };
  };
  /** Mark a turn's answer as good or poor. It is kept with the task */
  rateAnswer: {
    input: {
      session_id: string;
      turn_id: number;
      /** Without it, "default" */
      workspace_id?: string | null;
      /** Null takes it back */
      rating: "up" | "down" | null;
    };
    output: {
      rating: "up" | "down" | null;
    };
  };
  /** Approvals as they come and go. It starts with all that are pending, so a reconnection leaves no gap */
  watchEvents: {
    input: {
      /** False gives the pending ones and ends */
      stream?: string;
      /** Also send `changed` and `draft` */
      all?: string;
    };
    output: Array<{
      /** Also the code that people type */
      id: string;
      state: "pending" | "approved" | "declined" | "expired" | "cancelled";
      asker: {
        address: string;
        name: string;
      };
      /** The named token that it was asked with */
      token: string | null;
      chat: {
        address: string;
        title: string;
        thread: string | null;
      };
      /** What is asked, in plain words that can follow “allow” */
      summary: string;
      /** Set when the task waits for a time, a job, helpers or the browser, and needs no decision */
      waits_for: string | null;
      /** Of the first call */
      tool: string;
      /** Set when it waits for this integration to be connected, and not for a decision */
      connect: string | null;
      /** Of the first call */
      arguments: unknown;
      /** All that a yes would run */
      calls: Array<{
        tool: string;
        arguments: unknown;
      }>;
      scope: string;
      resource: string;
      /** All that no rule allows. `scope` and `resource` repeat the first */
      needs: Array<{
        scope: string;
        resource: string;
        /** What a lasting approval allows, unless it is narrowed */
        pattern: string;
      }>;
      /** The arguments as a card shows them: for an edit, a diff */
      detail: string;
      warnings: Array<string>;
      /** For how long the caller can allow it. Empty if they cannot */
      durations: Array<"once" | "task" | "hour" | "day" | "week" | "chat" | "members">;
      /** What the duration `task` allows beyond these calls, in plain words */
      for_task: string;
      duration: "once" | "task" | "hour" | "day" | "week" | "chat" | "members" | null;
      decided_by: string | null;
      /** Why nothing was done, where it was approved and then not run */
      not_run: string | null;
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
        /** The named token that it was asked with */
        token: string | null;
        chat: {
          address: string;
          title: string;
          thread: string | null;
        };
        /** What is asked, in plain words that can follow “allow” */
        summary: string;
        /** Set when the task waits for a time, a job, helpers or the browser, and needs no decision */
        waits_for: string | null;
        /** Of the first call */
        tool: string;
        /** Set when it waits for this integration to be connected, and not for a decision */
        connect: string | null;
        /** Of the first call */
        arguments: unknown;
        /** All that a yes would run */
        calls: Array<{
          tool: string;
          arguments: unknown;
        }>;
        scope: string;
        resource: string;
        /** All that no rule allows. `scope` and `resource` repeat the first */
        needs: Array<{
          scope: string;
          resource: string;
          /** What a lasting approval allows, unless it is narrowed */
          pattern: string;
        }>;
        /** The arguments as a card shows them: for an edit, a diff */
        detail: string;
        warnings: Array<string>;
        /** For how long the caller can allow it. Empty if they cannot */
        durations: Array<"once" | "task" | "hour" | "day" | "week" | "chat" | "members">;
        /** What the duration `task` allows beyond these calls, in plain words */
        for_task: string;
        duration: "once" | "task" | "hour" | "day" | "week" | "chat" | "members" | null;
        decided_by: string | null;
        /** Why nothing was done, where it was approved and then not run */
        not_run: string | null;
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
        /** The named token that it was asked with */
        token: string | null;
        chat: {
          address: string;
          title: string;
          thread: string | null;
        };
        /** What is asked, in plain words that can follow “allow” */
        summary: string;
        /** Set when the task waits for a time, a job, helpers or the browser, and needs no decision */
        waits_for: string | null;
        /** Of the first call */
        tool: string;
        /** Set when it waits for this integration to be connected, and not for a decision */
        connect: string | null;
        /** Of the first call */
        arguments: unknown;
        /** All that a yes would run */
        calls: Array<{
          tool: string;
          arguments: unknown;
        }>;
        scope: string;
        resource: string;
        /** All that no rule allows. `scope` and `resource` repeat the first */
        needs: Array<{
          scope: string;
          resource: string;
          /** What a lasting approval allows, unless it is narrowed */
          pattern: string;
        }>;
        /** The arguments as a card shows them: for an edit, a diff */
        detail: string;
        warnings: Array<string>;
        /** For how long the caller can allow it. Empty if they cannot */
        durations: Array<"once" | "task" | "hour" | "day" | "week" | "chat" | "members">;
        /** What the duration `task` allows beyond these calls, in plain words */
        for_task: string;
        duration: "once" | "task" | "hour" | "day" | "week" | "chat" | "members" | null;
        decided_by: string | null;
        /** Why nothing was done, where it was approved and then not run */
        not_run: string | null;
        created_at: string;
        expires_at: string;
        decided_at: string | null;
      };
    } | {
      type: "changed";
    } | {
      type: "draft";
      session_id: string;
      turn_id: number;
      text: string;
    } | {
      type: "result";
    };
  };
  /** The bytes of a file that the caller's chat sees */
  downloadFile: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
      /** For owners: a group's id, in place of their own chat */
      group?: number;
      /** As a tool in that chat spells it */
      path: string;
      /** As a turn gives it: the file as it was then */
      version?: string;
    };
    bytes: true;
  };
  /** The folders that the caller's own chat sees, and for an owner each group's */
  listPlaces: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: Array<{
      /** All but `attached` have memory too */
      kind: "own" | "shared" | "attached" | "group";
      /** A group's, or a folder's name */
      title: string;
      /** What its paths start with */
      path: string;
      group: number | null;
    }>;
  };
  /** A folder: its folders and then its files, by name. What a rule denies is not named */
  listFiles: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
      /** For owners: a group's id, in place of their own chat */
      group?: number;
      offset?: number;
      limit?: number;
      /** Empty for the chat's own folder */
      path?: string;
    };
    output: {
      items: Array<{
        size: number | null;
        changed_at: string | null;
        name: string;
        /** A link is `other` */
        kind: "folder" | "file" | "other";
        is_writable: boolean;
      }>;
      /** Whether the caller can upload to it */
      is_writable: boolean;
      /** The `offset` of the next page, if there is one */
      next: number | null;
    };
  };
  /** Put a file of up to 50 MB in a folder */
  uploadFile: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
      /** For owners: a group's id, in place of their own chat */
      group?: number;
      path: string;
      /** The content, in base64 */
      data: string;
      if_exists?: "refuse" | "replace" | "rename";
    };
    output: {
      path: string;
    };
  };
  /** Delete a file */
  deleteFile: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
      /** For owners: a group's id, in place of their own chat */
      group?: number;
      path: string;
    };
    output: {
      path: string;
    };
  };
  /** What a file is, going by its content, and the first 200 kB of a text */
  previewFile: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
      /** For owners: a group's id, in place of their own chat */
      group?: number;
      path: string;
    };
    output: {
      size: number | null;
      changed_at: string | null;
      /** For PNG, JPEG, GIF and WebP */
      image_type: string | null;
      text: string | null;
      is_whole: boolean;
      /** A PDF or an Office file, whose text is at `…/document` */
      is_document: boolean;
    };
  };
  /** The text of a PDF or an Office file, about 20,000 characters at a time */
  previewDocument: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
      /** For owners: a group's id, in place of their own chat */
      group?: number;
      path: string;
      offset?: number;
    };
    output: {
      /** Markdown */
      text: string;
      /** The pages among these that have no text, as JPEG in base64 */
      scans: Array<string>;
      /** The `offset` of the next page, if there is one */
      next: number | null;
    };
  };
  /** Move or rename a file or a folder. Nothing is replaced */
  moveFile: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
      /** For owners: a group's id, in place of their own chat */
      group?: number;
      path: string;
      /** Its new path, with its name */
      to: string;
    };
    output: {
      path: string;
    };
  };
  /** Make a folder */
  makeFolder: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
      /** For owners: a group's id, in place of their own chat */
      group?: number;
      path: string;
    };
    output: {
      path: string;
    };
  };
  /** Delete a folder with all that is in it, up to 5,000 files and folders */
  deleteFolder: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
      /** For owners: a group's id, in place of their own chat */
      group?: number;
      path: string;
    };
    output: {
      path: string;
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
      /** The named token that it was asked with */
      token: string | null;
      chat: {
        address: string;
        title: string;
        thread: string | null;
      };
      /** What is asked, in plain words that can follow “allow” */
      summary: string;
      /** Set when the task waits for a time, a job, helpers or the browser, and needs no decision */
      waits_for: string | null;
      /** Of the first call */
      tool: string;
      /** Set when it waits for this integration to be connected, and not for a decision */
      connect: string | null;
      /** Of the first call */
      arguments: unknown;
      /** All that a yes would run */
      calls: Array<{
        tool: string;
        arguments: unknown;
      }>;
      scope: string;
      resource: string;
      /** All that no rule allows. `scope` and `resource` repeat the first */
      needs: Array<{
        scope: string;
        resource: string;
        /** What a lasting approval allows, unless it is narrowed */
        pattern: string;
      }>;
      /** The arguments as a card shows them: for an edit, a diff */
      detail: string;
      warnings: Array<string>;
      /** For how long the caller can allow it. Empty if they cannot */
      durations: Array<"once" | "task" | "hour" | "day" | "week" | "chat" | "members">;
      /** What the duration `task` allows beyond these calls, in plain words */
      for_task: string;
      duration: "once" | "task" | "hour" | "day" | "week" | "chat" | "members" | null;
      decided_by: string | null;
      /** Why nothing was done, where it was approved and then not run */
      not_run: string | null;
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
      /** The named token that it was asked with */
      token: string | null;
      chat: {
        address: string;
        title: string;
        thread: string | null;
      };
      /** What is asked, in plain words that can follow “allow” */
      summary: string;
      /** Set when the task waits for a time, a job, helpers or the browser, and needs no decision */
      waits_for: string | null;
      /** Of the first call */
      tool: string;
      /** Set when it waits for this integration to be connected, and not for a decision */
      connect: string | null;
      /** Of the first call */
      arguments: unknown;
      /** All that a yes would run */
      calls: Array<{
        tool: string;
        arguments: unknown;
      }>;
      scope: string;
      resource: string;
      /** All that no rule allows. `scope` and `resource` repeat the first */
      needs: Array<{
        scope: string;
        resource: string;
        /** What a lasting approval allows, unless it is narrowed */
        pattern: string;
      }>;
      /** The arguments as a card shows them: for an edit, a diff */
      detail: string;
      warnings: Array<string>;
      /** For how long the caller can allow it. Empty if they cannot */
      durations: Array<"once" | "task" | "hour" | "day" | "week" | "chat" | "members">;
      /** What the duration `task` allows beyond these calls, in plain words */
      for_task: string;
      duration: "once" | "task" | "hour" | "day" | "week" | "chat" | "members" | null;
      decided_by: string | null;
      /** Why nothing was done, where it was approved and then not run */
      not_run: string | null;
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
      duration?: "once" | "task" | "hour" | "day" | "week" | "chat" | "members";
      /** For a lasting approval: one for each of `needs`, within its `pattern` */
      patterns?: Array<string>;
    };
    output: {
      /** Also the code that people type */
      id: string;
      state: "pending" | "approved" | "declined" | "expired" | "cancelled";
      asker: {
        address: string;
        name: string;
      };
      /** The named token that it was asked with */
      token: string | null;
      chat: {
        address: string;
        title: string;
        thread: string | null;
      };
      /** What is asked, in plain words that can follow “allow” */
      summary: string;
      /** Set when the task waits for a time, a job, helpers or the browser, and needs no decision */
      waits_for: string | null;
      /** Of the first call */
      tool: string;
      /** Set when it waits for this integration to be connected, and not for a decision */
      connect: string | null;
      /** Of the first call */
      arguments: unknown;
      /** All that a yes would run */
      calls: Array<{
        tool: string;
        arguments: unknown;
      }>;
      scope: string;
      resource: string;
      /** All that no rule allows. `scope` and `resource` repeat the first */
      needs: Array<{
        scope: string;
        resource: string;
        /** What a lasting approval allows, unless it is narrowed */
        pattern: string;
      }>;
      /** The arguments as a card shows them: for an edit, a diff */
      detail: string;
      warnings: Array<string>;
      /** For how long the caller can allow it. Empty if they cannot */
      durations: Array<"once" | "task" | "hour" | "day" | "week" | "chat" | "members">;
      /** What the duration `task` allows beyond these calls, in plain words */
      for_task: string;
      duration: "once" | "task" | "hour" | "day" | "week" | "chat" | "members" | null;
      decided_by: string | null;
      /** Why nothing was done, where it was approved and then not run */
      not_run: string | null;
      created_at: string;
      expires_at: string;
      decided_at: string | null;
    };
  };
  /** Decline a call. The first decision wins */
  deny: {
    input: {
      id: string;
      /** The asker and the agent are told it */
      reason?: string;
    };
    output: {
      /** Also the code that people type */
      id: string;
      state: "pending" | "approved" | "declined" | "expired" | "cancelled";
      asker: {
        address: string;
        name: string;
      };
      /** The named token that it was asked with */
      token: string | null;
      chat: {
        address: string;
        title: string;
        thread: string | null;
      };
      /** What is asked, in plain words that can follow “allow” */
      summary: string;
      /** Set when the task waits for a time, a job, helpers or the browser, and needs no decision */
      waits_for: string | null;
      /** Of the first call */
      tool: string;
      /** Set when it waits for this integration to be connected, and not for a decision */
      connect: string | null;
      /** Of the first call */
      arguments: unknown;
      /** All that a yes would run */
      calls: Array<{
        tool: string;
        arguments: unknown;
      }>;
      scope: string;
      resource: string;
      /** All that no rule allows. `scope` and `resource` repeat the first */
      needs: Array<{
        scope: string;
        resource: string;
        /** What a lasting approval allows, unless it is narrowed */
        pattern: string;
      }>;
      /** The arguments as a card shows them: for an edit, a diff */
      detail: string;
      warnings: Array<string>;
      /** For how long the caller can allow it. Empty if they cannot */
      durations: Array<"once" | "task" | "hour" | "day" | "week" | "chat" | "members">;
      /** What the duration `task` allows beyond these calls, in plain words */
      for_task: string;
      duration: "once" | "task" | "hour" | "day" | "week" | "chat" | "members" | null;
      decided_by: string | null;
      /** Why nothing was done, where it was approved and then not run */
      not_run: string | null;
      created_at: string;
      expires_at: string;
      decided_at: string | null;
    };
  };
  /** The rules, from foyer.yaml and from decisions */
  listRules: {
    input: Record<string, never>;
    output: Array<{
      effect: "allow" | "deny";
      /** A role or an account. Null for anyone */
      who: string | null;
      who_name: string | null;
      /** Null for anywhere */
      where: string | null;
      /** Of the chat or the schedule */
      where_title: string | null;
      until: string | null;
      id: string;
      scope: string;
      resource: string;
      /** foyer.yaml, or the account whose decision made it */
      source: string;
      /** Where the resource is a chat */
      resource_title: string | null;
      source_name: string | null;
      /** `where` is a direct chat */
      direct: boolean;
      /** `until` has passed, so it decides nothing */
      expired: boolean;
      /** By the caller */
      revocable: boolean;
    }>;
  };
  /** Add a rule to foyer.yaml. It holds from the next call on */
  addRule: {
    input: {
      effect: "allow" | "deny";
      scope: string;
      /** Without it, any */
      resource?: string | null;
      /** A role or an account. Without it, anyone */
      who?: string | null;
      /** Without it, anywhere */
      where?: string | null;
      until?: string | string | null;
    };
    output: {
      effect: "allow" | "deny";
      /** A role or an account. Null for anyone */
      who: string | null;
      who_name: string | null;
      /** Null for anywhere */
      where: string | null;
      /** Of the chat or the schedule */
      where_title: string | null;
      until: string | null;
      id: string;
      scope: string;
      resource: string;
      /** foyer.yaml, or the account whose decision made it */
      source: string;
      /** Where the resource is a chat */
      resource_title: string | null;
      source_name: string | null;
      /** `where` is a direct chat */
      direct: boolean;
      /** `until` has passed, so it decides nothing */
      expired: boolean;
      /** By the caller */
      revocable: boolean;
    };
  };
  /** What the other rules would make of the calls that a rule applies to */
  previewRevocation: {
    input: {
      id: string;
    };
    output: {
      outcome: "asked" | "allowed" | "partly_allowed" | "denied";
    };
  };
  /** Revoke a rule from the next call on. One from foyer.yaml is taken out of the file */
  revokeRule: {
    input: {
      id: string;
    };
    output: {
      effect: "allow" | "deny";
      /** A role or an account. Null for anyone */
      who: string | null;
      who_name: string | null;
      /** Null for anywhere */
      where: string | null;
      /** Of the chat or the schedule */
      where_title: string | null;
      until: string | null;
      id: string;
      scope: string;
      resource: string;
      /** foyer.yaml, or the account whose decision made it */
      source: string;
      /** Where the resource is a chat */
      resource_title: string | null;
      source_name: string | null;
      /** `where` is a direct chat */
      direct: boolean;
      /** `until` has passed, so it decides nothing */
      expired: boolean;
      /** By the caller */
      revocable: boolean;
    };
  };
  /** Replace a rule, which gives it a new id. One from a decision moves into foyer.yaml. 409 if it was changed meanwhile */
  updateRule: {
    input: {
      id: string;
      effect: "allow" | "deny";
      scope: string;
      /** Without it, any */
      resource?: string | null;
      /** A role or an account. Without it, anyone */
      who?: string | null;
      /** Without it, anywhere */
      where?: string | null;
      until?: string | string | null;
    };
    output: {
      effect: "allow" | "deny";
      /** A role or an account. Null for anyone */
      who: string | null;
      who_name: string | null;
      /** Null for anywhere */
      where: string | null;
      /** Of the chat or the schedule */
      where_title: string | null;
      until: string | null;
      id: string;
      scope: string;
      resource: string;
      /** foyer.yaml, or the account whose decision made it */
      source: string;
      /** Where the resource is a chat */
      resource_title: string | null;
      source_name: string | null;
      /** `where` is a direct chat */
      direct: boolean;
      /** `until` has passed, so it decides nothing */
      expired: boolean;
      /** By the caller */
      revocable: boolean;
    };
  };
  /** The scopes that a rule can name, with those of the actions, APIs and integrations that are set up */
  listScopes: {
    input: Record<string, never>;
    output: Array<string>;
  };
  /** What the gate would say to a call of a person's in a chat, and the rule that decides. Nothing is run */
  checkPermission: {
    input: {
      /** CHANNEL:USER */
      who: string;
      /** A group or a schedule. Without it, their direct chat */
      where?: string;
      scope: string;
      resource?: string;
    };
    output: {
      verdict: "allow" | "deny" | "ask";
      reason: "rule" | "needs_no_rule" | "no_rule" | "always_asked" | "not_let_in" | "not_available";
      /** The one that decides, which can be another that the call needs too */
      scope: string;
      rule: {
        effect: "allow" | "deny";
        /** A role or an account. Null for anyone */
        who: string | null;
        who_name: string | null;
        /** Null for anywhere */
        where: string | null;
        /** Of the chat or the schedule */
        where_title: string | null;
        until: string | null;
        id: string;
        scope: string;
        resource: string;
        /** foyer.yaml, or the account whose decision made it */
        source: string;
        /** Where the resource is a chat */
        resource_title: string | null;
        source_name: string | null;
        /** `where` is a direct chat */
        direct: boolean;
        /** `until` has passed, so it decides nothing */
        expired: boolean;
        /** By the caller */
        revocable: boolean;
      } | null;
      /** The case in which it would run unasked all the same */
      exception: "new_file" | "new_entry" | "known_link" | "their_group" | "voice_note" | null;
      /** The names of up to 10 who would be asked */
      deciders: Array<string>;
    };
  };
  /** Up to 30 people or places by a part of their name or address, guests and removed people too */
  findNames: {
    input: {
      /** Some of person,group,schedule,workspace,direct */
      kinds: string;
      search?: string;
    };
    output: {
      found: Array<{
        kind: "person" | "group" | "schedule" | "workspace" | "direct";
        address: string;
        name: string;
        /** Of a person */
        role: "owner" | "member" | "guest" | null;
      }>;
      more: boolean;
    };
  };
  /** The audit log, newest first. A member gets their own rows, whatever `who` and `chat` say */
  listAudit: {
    input: {
      /** The asker, as CHANNEL:USER */
      who?: string;
      /** Who asked or decided, as CHANNEL:USER */
      involving?: string;
      /** CHANNEL:CHAT */
      chat?: string;
      /** A part of a tool, scope, resource or the arguments */
      search?: string;
      tool?: string;
      /** `*` works in it */
      scope?: string;
      decision?: "allowed" | "denied" | "asked" | "invalid" | "approved" | "declined" | "expired" | "cancelled" | "refused";
      outcome?: "ok" | "error" | "unknown";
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
      /** The named token that it was asked with */
      token: string | null;
      chat: {
        address: string;
        title: string;
        thread: string | null;
      };
      /** The chat is a direct one */
      direct: boolean;
      tool: string;
      /** It is someone else's own, so its arguments, resources and problem are left out */
      private: boolean;
      arguments: unknown;
      needs: Array<{
        scope: string;
        resource: string;
      }>;
      decision: "allowed" | "denied" | "asked" | "invalid" | "approved" | "declined" | "expired" | "cancelled" | "refused";
      /** A rule, an account, `default` for what needs no rule, or `Foyer` */
      decided_by: string;
      /** Where a person decided */
      decided_by_name: string | null;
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
      /** Who asked or decided, as CHANNEL:USER */
      involving?: string;
      /** CHANNEL:CHAT */
      chat?: string;
      /** A part of a tool, scope, resource or the arguments */
      search?: string;
      tool?: string;
      /** `*` works in it */
      scope?: string;
      decision?: "allowed" | "denied" | "asked" | "invalid" | "approved" | "declined" | "expired" | "cancelled" | "refused";
      outcome?: "ok" | "error" | "unknown";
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
      /** The named token that it was asked with */
      token: string | null;
      chat: {
        address: string;
        title: string;
        thread: string | null;
      };
      /** The chat is a direct one */
      direct: boolean;
      tool: string;
      /** It is someone else's own, so its arguments, resources and problem are left out */
      private: boolean;
      arguments: unknown;
      needs: Array<{
        scope: string;
        resource: string;
      }>;
      decision: "allowed" | "denied" | "asked" | "invalid" | "approved" | "declined" | "expired" | "cancelled" | "refused";
      /** A rule, an account, `default` for what needs no rule, or `Foyer` */
      decided_by: string;
      /** Where a person decided */
      decided_by_name: string | null;
      approval_id: string | null;
      /** Only a call that ran has one */
      outcome: "ok" | "error" | "unknown" | null;
      problem: string | null;
    };
  };
  /** What was used in a period, by day, person, chat, schedule and model, and how today stands against the budgets. A member gets their own */
  getUsage: {
    input: {
      /** How many, where there is no `from` */
      days?: number;
      /** The first day, in the configured zone */
      from?: string;
      /** The last day. Without it, today */
      to?: string;
      /** Only this person's, as CHANNEL:USER */
      who?: string;
      /** Only this chat's or schedule's */
      chat?: string;
    };
    output: {
      /** Every one of the period */
      days: Array<{
        tokens: number;
        usd: number;
        day: string;
      }>;
      /** That of `days`: the total one, a person's, or none for a chat */
      budget: {
        tokens_per_day: number | null;
        usd_per_day: number | null;
      };
      models: Array<{
        tokens: number;
        usd: number;
        model: string;
      }>;
      /** The 200 with most tokens, and those with most cost */
      people: Array<{
        tokens: number;
        usd: number;
        name: string;
        address: string;
      }>;
      /** The groups, likewise */
      chats: Array<{
        tokens: number;
        usd: number;
        name: string;
        address: string;
      }>;
      /** With watches and triggers, likewise */
      schedules: Array<{
        tokens: number;
        usd: number;
        name: string;
        address: string;
      }>;
      /** All of them together */
      direct_chats: {
        tokens: number;
        usd: number;
      };
      /** Today, whatever the period */
      now: {
        tokens: number;
        usd: number;
        day: string;
      };
      /** The people, chats and schedules that have used most today */
      today: Array<{
        tokens: number;
        usd: number;
        name: string;
        address: string;
        kind: "person" | "chat" | "schedule";
        budget: {
          tokens_per_day: number | null;
          usd_per_day: number | null;
        };
      }>;
      /** The budgets that are used up today */
      spent: Array<{
        whose: "total" | "person" | "unattended" | "chat" | "schedule";
        name: string;
        address: string;
      }>;
    };
  };
  /** The daily budgets, as written and as they hold */
  getBudgets: {
    input: Record<string, never>;
    output: {
      version: string;
      budgets: Array<{
        whose: "total" | "person" | "unattended" | "chat" | "schedule";
        written: {
          /** As foyer.yaml has it, or empty */
          tokens_per_day: string;
          /** As foyer.yaml has it, or empty */
          usd_per_day: string;
        };
        /** With the defaults */
        in_force: {
          tokens_per_day: number | null;
          usd_per_day: number | null;
        };
      }>;
    };
  };
  /** Change budgets in foyer.yaml. They hold from the next model call on */
  setBudgets: {
    input: {
      total?: {
        /** As in foyer.yaml. Empty takes it out, and what is left out stays */
        tokens_per_day?: string;
        /** As in foyer.yaml. Empty takes it out, and what is left out stays */
        usd_per_day?: string;
      };
      person?: {
        /** As in foyer.yaml. Empty takes it out, and what is left out stays */
        tokens_per_day?: string;
        /** As in foyer.yaml. Empty takes it out, and what is left out stays */
        usd_per_day?: string;
      };
      unattended?: {
        /** As in foyer.yaml. Empty takes it out, and what is left out stays */
        tokens_per_day?: string;
        /** As in foyer.yaml. Empty takes it out, and what is left out stays */
        usd_per_day?: string;
      };
      chat?: {
        /** As in foyer.yaml. Empty takes it out, and what is left out stays */
        tokens_per_day?: string;
        /** As in foyer.yaml. Empty takes it out, and what is left out stays */
        usd_per_day?: string;
      };
      schedule?: {
        /** As in foyer.yaml. Empty takes it out, and what is left out stays */
        tokens_per_day?: string;
        /** As in foyer.yaml. Empty takes it out, and what is left out stays */
        usd_per_day?: string;
      };
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
    };
    output: {
      version: string;
      budgets: Array<{
        whose: "total" | "person" | "unattended" | "chat" | "schedule";
        written: {
          /** As foyer.yaml has it, or empty */
          tokens_per_day: string;
          /** As foyer.yaml has it, or empty */
          usd_per_day: string;
        };
        /** With the defaults */
        in_force: {
          tokens_per_day: number | null;
          usd_per_day: number | null;
        };
      }>;
    };
  };
  /** Each model with the price that foyer.yaml gives it */
  listPrices: {
    input: Record<string, never>;
    output: Array<{
      id: string;
      model: string;
      version: string;
      /** Dollars for a million tokens */
      price: {
        /** As foyer.yaml has it, or empty */
        input: string;
        /** As foyer.yaml has it, or empty */
        output: string;
        /** As foyer.yaml has it, or empty */
        cached_input: string;
        /** As foyer.yaml has it, or empty */
        cache_write: string;
      };
    }>;
  };
  /** Change a model's price in foyer.yaml. Earlier calls keep the cost that they had */
  setPrice: {
    input: {
      id: string;
      /** As in foyer.yaml. Empty takes it out, and what is left out stays */
      input?: string;
      /** As in foyer.yaml. Empty takes it out, and what is left out stays */
      output?: string;
      /** As in foyer.yaml. Empty takes it out, and what is left out stays */
      cached_input?: string;
      /** As in foyer.yaml. Empty takes it out, and what is left out stays */
      cache_write?: string;
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
    };
    output: Array<{
      id: string;
      model: string;
      version: string;
      /** Dollars for a million tokens */
      price: {
        /** As foyer.yaml has it, or empty */
        input: string;
        /** As foyer.yaml has it, or empty */
        output: string;
        /** As foyer.yaml has it, or empty */
        cached_input: string;
        /** As foyer.yaml has it, or empty */
        cache_write: string;
      };
    }>;
  };
  /** Tasks, newest first. An owner gets all but those of others' direct chats, and a member their own */
  listActivity: {
    input: {
      /** Up to ten words, all in its question or in its answer */
      search?: string;
      /** `active` is any that has not ended */
      state?: "queued" | "running" | "waiting" | "done" | "failed" | "stopped" | "active";
      source?: "group" | "direct" | "schedule" | "watch" | "webhook";
      rating?: "up" | "down";
      /** The asker, as CHANNEL:USER */
      who?: string;
      /** CHANNEL:CHAT */
      chat?: string;
      since?: string | string;
      until?: string | string;
      limit?: number;
      /** Only tasks with a lower id */
      before?: number;
    };
    output: Array<{
      id: number;
      /** The start of its question, or the name of its schedule or its action */
      title: string;
      /** For a run, the schedule's author */
      asker: {
        address: string;
        name: string;
      };
      source: "group" | "direct" | "schedule" | "watch" | "webhook";
      /** The title of the group that it was asked in, or runs for */
      group: string | null;
      schedule_id: number | null;
      state: "queued" | "running" | "waiting" | "done" | "failed" | "stopped";
      /** Its present step, or what it waits for, in plain words */
      doing: string | null;
      /** Why it failed, or why its run posted nothing */
      problem: string | null;
      started_at: string;
      ended_at: string | null;
      tokens: number;
      usd: number;
      /** How many people marked it up */
      up: number;
      down: number;
    }>;
  };
  /** One task with its messages, steps, waits, approvals and feedback */
  getActivity: {
    input: {
      id: number;
    };
    output: {
      id: number;
      /** The start of its question, or the name of its schedule or its action */
      title: string;
      /** For a run, the schedule's author */
      asker: {
        address: string;
        name: string;
      };
      source: "group" | "direct" | "schedule" | "watch" | "webhook";
      /** The title of the group that it was asked in, or runs for */
      group: string | null;
      schedule_id: number | null;
      state: "queued" | "running" | "waiting" | "done" | "failed" | "stopped";
      /** Its present step, or what it waits for, in plain words */
      doing: string | null;
      /** Why it failed, or why its run posted nothing */
      problem: string | null;
      started_at: string;
      ended_at: string | null;
      tokens: number;
      usd: number;
      /** How many people marked it up */
      up: number;
      down: number;
      models: Array<string>;
      /** The task's checklist */
      plan: Array<{
        title: string;
        state: "todo" | "doing" | "done";
      }>;
      /** Oldest first */
      events: Array<{
        type: "message";
        at: string;
        /** An answer is Markdown */
        role: "question" | "watched" | "prompt" | "answer";
        author: string | null;
        text: string;
        files: Array<string>;
      } | {
        type: "step";
        at: string;
        /** That of its row in the audit log */
        id: number;
        /** In plain words */
        summary: string;
        by_helper: boolean;
        state: "running" | "done" | "failed" | "denied" | "unfinished";
      } | {
        type: "approval";
        at: string;
        approval: {
          /** Also the code that people type */
          id: string;
          state: "pending" | "approved" | "declined" | "expired" | "cancelled";
          asker: {
            address: string;
            name: string;
          };
          /** The named token that it was asked with */
          token: string | null;
          chat: {
            address: string;
            title: string;
            thread: string | null;
          };
          /** What is asked, in plain words that can follow “allow” */
          summary: string;
          /** Set when the task waits for a time, a job, helpers or the browser, and needs no decision */
          waits_for: string | null;
          /** Of the first call */
          tool: string;
          /** Set when it waits for this integration to be connected, and not for a decision */
          connect: string | null;
          /** Of the first call */
          arguments: unknown;
          /** All that a yes would run */
          calls: Array<{
            tool: string;
            arguments: unknown;
          }>;
          scope: string;
          resource: string;
          /** All that no rule allows. `scope` and `resource` repeat the first */
          needs: Array<{
            scope: string;
            resource: string;
            /** What a lasting approval allows, unless it is narrowed */
            pattern: string;
          }>;
          /** The arguments as a card shows them: for an edit, a diff */
          detail: string;
          warnings: Array<string>;
          /** For how long the caller can allow it. Empty if they cannot */
          durations: Array<"once" | "task" | "hour" | "day" | "week" | "chat" | "members">;
          /** What the duration `task` allows beyond these calls, in plain words */
          for_task: string;
          duration: "once" | "task" | "hour" | "day" | "week" | "chat" | "members" | null;
          decided_by: string | null;
          /** Why nothing was done, where it was approved and then not run */
          not_run: string | null;
          created_at: string;
          expires_at: string;
          decided_at: string | null;
        };
        decider: string | null;
      } | {
        type: "wait";
        at: string;
        waits_for: string;
        ended_at: string | null;
      }>;
      feedback: Array<{
        name: string;
        rating: "up" | "down";
        at: string;
      }>;
    };
  };
  /** The arguments of one step, and for an owner its result */
  getActivityStep: {
    input: {
      id: number;
      step_id: number;
    };
    output: {
      tool: string;
      arguments: string;
      decided_by: string;
      problem: string | null;
      /** For owners, while the transcript is kept */
      result: string | null;
    };
  };
  /** Stop a task that runs or waits, and say so in its chat. One that has ended stays as it is */
  stopActivity: {
    input: {
      id: number;
    };
    output: {
      id: number;
    };
  };
  /** Who used Foyer, what it cost, what failed, how long approvals waited, and what was marked down */
  getReport: {
    input: {
      days?: number;
    };
    output: {
      days: number;
      since: string;
      tasks: number;
      /** Of the tasks, those that a schedule, a watch or a webhook began */
      runs: number;
      /** Those who asked for something themselves */
      people: number;
      tokens: number;
      usd: number;
      failed: number;
      marked_up: number;
      /** The answers that someone marked down in that time */
      marked_down: number;
      /** The five with the most tasks */
      askers: Array<{
        address: string;
        name: string;
        tasks: number;
        tokens: number;
        usd: number;
      }>;
      /** The five groups and schedules with the most */
      failures: Array<{
        count: number;
        latest: {
          id: number;
          /** The start of its question, or the name of its schedule or its action */
          title: string;
          /** For a run, the schedule's author */
          asker: {
            address: string;
            name: string;
          };
          source: "group" | "direct" | "schedule" | "watch" | "webhook";
          /** The title of the group that it was asked in, or runs for */
          group: string | null;
          schedule_id: number | null;
          state: "queued" | "running" | "waiting" | "done" | "failed" | "stopped";
          /** Its present step, or what it waits for, in plain words */
          doing: string | null;
          /** Why it failed, or why its run posted nothing */
          problem: string | null;
          started_at: string;
          ended_at: string | null;
          tokens: number;
          usd: number;
          /** How many people marked it up */
          up: number;
          down: number;
        };
      }>;
      /** The five latest outside direct chats */
      marked_down_tasks: Array<{
        id: number;
        /** The start of its question, or the name of its schedule or its action */
        title: string;
        /** For a run, the schedule's author */
        asker: {
          address: string;
          name: string;
        };
        source: "group" | "direct" | "schedule" | "watch" | "webhook";
        /** The title of the group that it was asked in, or runs for */
        group: string | null;
        schedule_id: number | null;
        state: "queued" | "running" | "waiting" | "done" | "failed" | "stopped";
        /** Its present step, or what it waits for, in plain words */
        doing: string | null;
        /** Why it failed, or why its run posted nothing */
        problem: string | null;
        started_at: string;
        ended_at: string | null;
        tokens: number;
        usd: number;
        /** How many people marked it up */
        up: number;
        down: number;
      }>;
      approvals: {
        asked: number;
        pending: number;
        expired: number;
        /** Until a person said yes or no */
        median_seconds: number | null;
        longest_seconds: number | null;
      };
    };
  };
  /** The schedules that post the report, and the chats that a new one could post to */
  getReportDelivery: {
    input: Record<string, never>;
    output: {
      schedules: Array<{
        id: number;
        rule: string;
        to: Array<string>;
        paused: boolean;
      }>;
      /** The owners' accounts, the caller's first, and then the groups, which have no `platform` */
      places: Array<{
        address: string;
        name: string;
        platform: string | null;
      }>;
    };
  };
  /** Search the caller's own memory and the shared one. Best first, or newest first without a query */
  searchMemory: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
      /** For owners: a group's id, in place of their own chat */
      group?: number;
      q?: string;
      limit?: number;
    };
    output: Array<{
      /** As chats and tools spell it */
      name: string;
      /** Its file, relative to the workspace's folder */
      path: string;
      /** In a search, the lines that match best */
      text: string;
      author: string | null;
      /** Where it was saved */
      chat: string | null;
      date: string | null;
    }>;
  };
  /** Save an entry */
  saveMemory: {
    input: {
      text: string;
      shared?: boolean;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      /** As chats and tools spell it */
      name: string;
      /** Its file, relative to the workspace's folder */
      path: string;
      /** In a search, the lines that match best */
      text: string;
      author: string | null;
      /** Where it was saved */
      chat: string | null;
      date: string | null;
    };
  };
  /** The whole of an entry */
  readMemory: {
    input: {
      /** The entry's `name`, or its `path` */
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      /** As chats and tools spell it */
      name: string;
      /** Its file, relative to the workspace's folder */
      path: string;
      /** In a search, the lines that match best */
      text: string;
      author: string | null;
      /** Where it was saved */
      chat: string | null;
      date: string | null;
    };
  };
  /** Replace an entry's text */
  correctMemory: {
    input: {
      /** The entry's `name`, or its `path` */
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      text: string;
    };
    output: {
      /** As chats and tools spell it */
      name: string;
      /** Its file, relative to the workspace's folder */
      path: string;
      /** In a search, the lines that match best */
      text: string;
      author: string | null;
      /** Where it was saved */
      chat: string | null;
      date: string | null;
    };
  };
  /** Delete an entry. Gives what it held */
  forgetMemory: {
    input: {
      /** The entry's `name`, or its `path` */
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      /** As chats and tools spell it */
      name: string;
      /** Its file, relative to the workspace's folder */
      path: string;
      /** In a search, the lines that match best */
      text: string;
      author: string | null;
      /** Where it was saved */
      chat: string | null;
      date: string | null;
    };
  };
  /** Throw the search indexes away, and make them anew from the files and the messages */
  reindex: {
    input: Record<string, never>;
    output: {
      files: number;
      problems: Array<string>;
    };
  };
  /** A folder of memory: its folders by name, then its entries, the newest first */
  browseMemory: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
      /** For owners: a group's id, in place of their own chat */
      group?: number;
      offset?: number;
      limit?: number;
      /** Empty for the chat's own memory, or such as `shared/` */
      folder?: string;
    };
    output: {
      items: Array<{
        /** A folder's ends in a slash */
        name: string;
        /** An entry's first line */
        title: string;
        changed_at: string | null;
      }>;
      /** The `offset` of the next page, if there is one */
      next: number | null;
    };
  };
  /** An entry for editing: its text with any front matter that a person wrote, and its version */
  openMemoryFile: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
      /** For owners: a group's id, in place of their own chat */
      group?: number;
      /** As chats and tools spell it */
      name: string;
    };
    output: {
      /** Null when there is no such entry */
      version: string | null;
      /** Its first line */
      title: string;
      text: string;
      author: string | null;
      date: string | null;
      /** What the gate would do with the caller's edit */
      saving: "allowed" | "asked" | "denied";
    };
  };
  /** Save an entry, unless it has changed since it was read. It keeps its encoding and line ends */
  saveMemoryFile: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
      /** For owners: a group's id, in place of their own chat */
      group?: number;
      /** As chats and tools spell it */
      name: string;
      version: string | null;
      /** Up to 2 MB */
      text: string;
    };
    output: {
      /** Set when the change waits for approval */
      approval_id: string | null;
      /** Of what was saved */
      version: string | null;
    };
  };
  /** Delete an entry, unless it has changed since it was read */
  deleteMemoryFile: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
      /** For owners: a group's id, in place of their own chat */
      group?: number;
      /** As chats and tools spell it */
      name: string;
      /** The one that was read. Any other is a conflict, and nothing changes */
      version: string;
    };
    output: {
      /** Set when the change waits for approval */
      approval_id: string | null;
      /** Of what was saved */
      version: string | null;
    };
  };
  /** A group's own instructions */
  getGroupInstructions: {
    input: {
      address: string;
    };
    output: {
      text: string;
      version: string;
    };
  };
  /** Replace a group's own instructions, as `/instructions` does there. The group is told */
  setGroupInstructions: {
    input: {
      address: string;
      /** Empty removes them */
      text: string;
      /** As it was read. After a newer edit the answer is 409 */
      version?: string;
    };
    output: {
      text: string;
      version: string;
    };
  };
  /** The schedules, oldest first */
  listSchedules: {
    input: {
      limit?: number;
      /** Only those with a higher id */
      after?: number;
      /** False leaves out those that have no further runs */
      finished?: string;
      only?: "timed" | "watches";
    };
    output: Array<{
      id: number;
      name: string;
      /** Otherwise its name follows what it does */
      has_own_name: boolean;
      /** It is someone else's own, so its name, text and results are left out */
      private: boolean;
      state: "active" | "paused" | "finished";
      /** Set when Foyer has paused it */
      pause_reason: string | null;
      /** When it runs, in words */
      rule: string;
      cron: string | null;
      watch: {
        chat: string;
        from: string | null;
        /** Where `from` is one sender */
        from_name: string | null;
        contains: Array<string>;
        reaction: string | null;
        per_hour: number;
      } | null;
      /** For a watch of foyer.yaml, its key there */
      trigger: string | null;
      timezone: string;
      next_runs: Array<string>;
      last_run: {
        at: string;
        state: "starting" | "running" | "parked" | "done" | "silent" | "failed" | "missed";
        /** A platform has refused its result */
        undelivered: boolean;
      } | null;
      kind: "text" | "prompt" | "monitor" | "action" | "digest" | "report";
      text: string | null;
      chats: Array<string> | null;
      chat_titles: Array<string>;
      action: Array<string> | null;
      to: Array<string>;
      to_titles: Array<string>;
      fallback: string | null;
      fallback_title: string | null;
      allow: Array<{
        scope: string;
        resource: string;
      }>;
      allow_in_words: Array<string>;
      file_in: string | null;
      grace_minutes: number | null;
      model: string | null;
      agent: string | null;
      tokens_per_day: number | null;
      usd_per_day: number | null;
      author: {
        address: string;
        name: string;
      };
      workspace_id: string;
    }>;
  };
  /** Make a schedule, with `when` and `to`, or a watch, with `watch` */
  createSchedule: {
    input: {
      /** A cron expression, or words: "every weekday at 9", "every 15 minutes", "in 2 hours", "2027-03-08 14:00" */
      when?: string;
      /** What a watch fires on, in place of `when` and `to` */
      watch?: {
        /** A group's title or address, if it is not this one */
        chat?: string;
        /** "bots", "people", or one sender: a name, or person:ID */
        from?: string | null;
        /** Words or phrases, of which a message has to have one. Plain text, in any letter case */
        contains?: Array<string> | null;
        /** An emoji or its name. It then fires when someone reacts with that, not when a message arrives */
        reaction?: string | null;
        /** Its cap on runs. 30 by default */
        per_hour?: number;
      };
      /** Such as Pacific/Auckland, if it is not the asker's */
      timezone?: string;
      /** text: post it as it is. prompt: the agent's answer. monitor: the same, only when there is news */
      kind?: "text" | "prompt" | "monitor" | "action" | "digest" | "report";
      /** The text or the prompt. For a digest, a focus */
      text?: string;
      /** What a digest covers: groups by title or address */
      chats?: Array<string>;
      /** A declared action's name, then its values */
      action?: Array<string>;
      /** "here" (the default), "thread" (this one), "me", a group's title, or CHANNEL:CHAT[:THREAD] */
      to?: Array<string>;
      /** Gets what a destination does not take */
      fallback?: string | null;
      name?: string;
      /** Scopes that a prompt will need, such as web.fetch on a host, so that they are asked once */
      allow?: Array<{
        scope: string;
        resource?: string;
      }>;
      /** A folder that gets each result too, such as shared/digests */
      file_in?: string | null;
      /** Skip a run that would be later. Otherwise it runs late */
      grace_minutes?: number | null;
      model?: string | null;
      agent?: string | null;
      tokens_per_day?: number | null;
      usd_per_day?: number | null;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      id: number;
      name: string;
      /** Otherwise its name follows what it does */
      has_own_name: boolean;
      /** It is someone else's own, so its name, text and results are left out */
      private: boolean;
      state: "active" | "paused" | "finished";
      /** Set when Foyer has paused it */
      pause_reason: string | null;
      /** When it runs, in words */
      rule: string;
      cron: string | null;
      watch: {
        chat: string;
        from: string | null;
        /** Where `from` is one sender */
        from_name: string | null;
        contains: Array<string>;
        reaction: string | null;
        per_hour: number;
      } | null;
      /** For a watch of foyer.yaml, its key there */
      trigger: string | null;
      timezone: string;
      next_runs: Array<string>;
      last_run: {
        at: string;
        state: "starting" | "running" | "parked" | "done" | "silent" | "failed" | "missed";
        /** A platform has refused its result */
        undelivered: boolean;
      } | null;
      kind: "text" | "prompt" | "monitor" | "action" | "digest" | "report";
      text: string | null;
      chats: Array<string> | null;
      chat_titles: Array<string>;
      action: Array<string> | null;
      to: Array<string>;
      to_titles: Array<string>;
      fallback: string | null;
      fallback_title: string | null;
      allow: Array<{
        scope: string;
        resource: string;
      }>;
      allow_in_words: Array<string>;
      file_in: string | null;
      grace_minutes: number | null;
      model: string | null;
      agent: string | null;
      tokens_per_day: number | null;
      usd_per_day: number | null;
      author: {
        address: string;
        name: string;
      };
      workspace_id: string;
    };
  };
  /** One schedule */
  getSchedule: {
    input: {
      id: number;
    };
    output: {
      id: number;
      name: string;
      /** Otherwise its name follows what it does */
      has_own_name: boolean;
      /** It is someone else's own, so its name, text and results are left out */
      private: boolean;
      state: "active" | "paused" | "finished";
      /** Set when Foyer has paused it */
      pause_reason: string | null;
      /** When it runs, in words */
      rule: string;
      cron: string | null;
      watch: {
        chat: string;
        from: string | null;
        /** Where `from` is one sender */
        from_name: string | null;
        contains: Array<string>;
        reaction: string | null;
        per_hour: number;
      } | null;
      /** For a watch of foyer.yaml, its key there */
      trigger: string | null;
      timezone: string;
      next_runs: Array<string>;
      last_run: {
        at: string;
        state: "starting" | "running" | "parked" | "done" | "silent" | "failed" | "missed";
        /** A platform has refused its result */
        undelivered: boolean;
      } | null;
      kind: "text" | "prompt" | "monitor" | "action" | "digest" | "report";
      text: string | null;
      chats: Array<string> | null;
      chat_titles: Array<string>;
      action: Array<string> | null;
      to: Array<string>;
      to_titles: Array<string>;
      fallback: string | null;
      fallback_title: string | null;
      allow: Array<{
        scope: string;
        resource: string;
      }>;
      allow_in_words: Array<string>;
      file_in: string | null;
      grace_minutes: number | null;
      model: string | null;
      agent: string | null;
      tokens_per_day: number | null;
      usd_per_day: number | null;
      author: {
        address: string;
        name: string;
      };
      workspace_id: string;
    };
  };
  /** Change what is given, and take the schedule over. A paused one stays paused */
  updateSchedule: {
    input: {
      id: number;
      /** A cron expression, or words: "every weekday at 9", "every 15 minutes", "in 2 hours", "2027-03-08 14:00" */
      when?: string;
      /** What a watch fires on, in place of `when` and `to` */
      watch?: {
        /** A group's title or address, if it is not this one */
        chat?: string;
        /** "bots", "people", or one sender: a name, or person:ID */
        from?: string | null;
        /** Words or phrases, of which a message has to have one. Plain text, in any letter case */
        contains?: Array<string> | null;
        /** An emoji or its name. It then fires when someone reacts with that, not when a message arrives */
        reaction?: string | null;
        /** Its cap on runs. 30 by default */
        per_hour?: number;
      };
      /** Such as Pacific/Auckland, if it is not the asker's */
      timezone?: string;
      /** text: post it as it is. prompt: the agent's answer. monitor: the same, only when there is news */
      kind?: "text" | "prompt" | "monitor" | "action" | "digest" | "report";
      /** The text or the prompt. For a digest, a focus */
      text?: string;
      /** What a digest covers: groups by title or address */
      chats?: Array<string>;
      /** A declared action's name, then its values */
      action?: Array<string>;
      /** "here" (the default), "thread" (this one), "me", a group's title, or CHANNEL:CHAT[:THREAD] */
      to?: Array<string>;
      /** Gets what a destination does not take */
      fallback?: string | null;
      /** Null names it after what it does */
      name?: string | null;
      /** Scopes that a prompt will need, such as web.fetch on a host, so that they are asked once */
      allow?: Array<{
        scope: string;
        resource?: string;
      }>;
      /** A folder that gets each result too, such as shared/digests */
      file_in?: string | null;
      /** Skip a run that would be later. Otherwise it runs late */
      grace_minutes?: number | null;
      model?: string | null;
      agent?: string | null;
      tokens_per_day?: number | null;
      usd_per_day?: number | null;
    };
    output: {
      id: number;
      name: string;
      /** Otherwise its name follows what it does */
      has_own_name: boolean;
      /** It is someone else's own, so its name, text and results are left out */
      private: boolean;
      state: "active" | "paused" | "finished";
      /** Set when Foyer has paused it */
      pause_reason: string | null;
      /** When it runs, in words */
      rule: string;
      cron: string | null;
      watch: {
        chat: string;
        from: string | null;
        /** Where `from` is one sender */
        from_name: string | null;
        contains: Array<string>;
        reaction: string | null;
        per_hour: number;
      } | null;
      /** For a watch of foyer.yaml, its key there */
      trigger: string | null;
      timezone: string;
      next_runs: Array<string>;
      last_run: {
        at: string;
        state: "starting" | "running" | "parked" | "done" | "silent" | "failed" | "missed";
        /** A platform has refused its result */
        undelivered: boolean;
      } | null;
      kind: "text" | "prompt" | "monitor" | "action" | "digest" | "report";
      text: string | null;
      chats: Array<string> | null;
      chat_titles: Array<string>;
      action: Array<string> | null;
      to: Array<string>;
      to_titles: Array<string>;
      fallback: string | null;
      fallback_title: string | null;
      allow: Array<{
        scope: string;
        resource: string;
      }>;
      allow_in_words: Array<string>;
      file_in: string | null;
      grace_minutes: number | null;
      model: string | null;
      agent: string | null;
      tokens_per_day: number | null;
      usd_per_day: number | null;
      author: {
        address: string;
        name: string;
      };
      workspace_id: string;
    };
  };
  /** Delete a schedule with its history, and cancel a run that is under way */
  deleteSchedule: {
    input: {
      id: number;
    };
    output: {
      id: number;
    };
  };
  /** Pause a schedule */
  pauseSchedule: {
    input: {
      id: number;
    };
    output: {
      id: number;
      name: string;
      /** Otherwise its name follows what it does */
      has_own_name: boolean;
      /** It is someone else's own, so its name, text and results are left out */
      private: boolean;
      state: "active" | "paused" | "finished";
      /** Set when Foyer has paused it */
      pause_reason: string | null;
      /** When it runs, in words */
      rule: string;
      cron: string | null;
      watch: {
        chat: string;
        from: string | null;
        /** Where `from` is one sender */
        from_name: string | null;
        contains: Array<string>;
        reaction: string | null;
        per_hour: number;
      } | null;
      /** For a watch of foyer.yaml, its key there */
      trigger: string | null;
      timezone: string;
      next_runs: Array<string>;
      last_run: {
        at: string;
        state: "starting" | "running" | "parked" | "done" | "silent" | "failed" | "missed";
        /** A platform has refused its result */
        undelivered: boolean;
      } | null;
      kind: "text" | "prompt" | "monitor" | "action" | "digest" | "report";
      text: string | null;
      chats: Array<string> | null;
      chat_titles: Array<string>;
      action: Array<string> | null;
      to: Array<string>;
      to_titles: Array<string>;
      fallback: string | null;
      fallback_title: string | null;
      allow: Array<{
        scope: string;
        resource: string;
      }>;
      allow_in_words: Array<string>;
      file_in: string | null;
      grace_minutes: number | null;
      model: string | null;
      agent: string | null;
      tokens_per_day: number | null;
      usd_per_day: number | null;
      author: {
        address: string;
        name: string;
      };
      workspace_id: string;
    };
  };
  /** Resume a schedule. One that Foyer has paused is taken over */
  resumeSchedule: {
    input: {
      id: number;
    };
    output: {
      id: number;
      name: string;
      /** Otherwise its name follows what it does */
      has_own_name: boolean;
      /** It is someone else's own, so its name, text and results are left out */
      private: boolean;
      state: "active" | "paused" | "finished";
      /** Set when Foyer has paused it */
      pause_reason: string | null;
      /** When it runs, in words */
      rule: string;
      cron: string | null;
      watch: {
        chat: string;
        from: string | null;
        /** Where `from` is one sender */
        from_name: string | null;
        contains: Array<string>;
        reaction: string | null;
        per_hour: number;
      } | null;
      /** For a watch of foyer.yaml, its key there */
      trigger: string | null;
      timezone: string;
      next_runs: Array<string>;
      last_run: {
        at: string;
        state: "starting" | "running" | "parked" | "done" | "silent" | "failed" | "missed";
        /** A platform has refused its result */
        undelivered: boolean;
      } | null;
      kind: "text" | "prompt" | "monitor" | "action" | "digest" | "report";
      text: string | null;
      chats: Array<string> | null;
      chat_titles: Array<string>;
      action: Array<string> | null;
      to: Array<string>;
      to_titles: Array<string>;
      fallback: string | null;
      fallback_title: string | null;
      allow: Array<{
        scope: string;
        resource: string;
      }>;
      allow_in_words: Array<string>;
      file_in: string | null;
      grace_minutes: number | null;
      model: string | null;
      agent: string | null;
      tokens_per_day: number | null;
      usd_per_day: number | null;
      author: {
        address: string;
        name: string;
      };
      workspace_id: string;
    };
  };
  /** Run a schedule now. A watch tries its failed runs again, or else its latest matching message */
  runSchedule: {
    input: {
      id: number;
    };
    output: {
      run_id: number;
    };
  };
  /** A schedule's runs and their deliveries, newest first */
  listScheduleRuns: {
    input: {
      id: number;
      limit?: number;
      /** Only runs with a lower id */
      before?: number;
    };
    output: Array<{
      id: number;
      state: "starting" | "running" | "parked" | "done" | "silent" | "failed" | "missed";
      due_at: string;
      /** More than one where several were missed, from `due_at` on */
      occurrences: number;
      started_at: string;
      ended_at: string | null;
      /** What has fired a watch, in words */
      cause: string | null;
      /** The first of those that fired a watch. Only for owners */
      messages: Array<{
        author: string;
        text: string;
      }>;
      /** An owner has sent it to try a webhook */
      is_test: boolean;
      /** Why it failed, was missed or stayed silent */
      problem: string | null;
      posts: Array<{
        outbox_id: number;
        to: string;
        to_title: string;
        state: "waiting" | "delivered" | "undelivered";
        /** The caller can have the outbox send it again */
        can_retry: boolean;
        /** Why it was not delivered, or went to the fallback */
        problem: string | null;
        /** Empty for someone else's private schedule and, in the companion, where it went to someone else's direct chat */
        text: string;
      }>;
    }>;
  };
  /** A trigger's runs and their deliveries, newest first */
  listTriggerRuns: {
    input: {
      name: string;
      limit?: number;
      /** Only runs with a lower id */
      before?: number;
    };
    output: Array<{
      id: number;
      state: "starting" | "running" | "parked" | "done" | "silent" | "failed" | "missed";
      due_at: string;
      /** More than one where several were missed, from `due_at` on */
      occurrences: number;
      started_at: string;
      ended_at: string | null;
      /** What has fired a watch, in words */
      cause: string | null;
      /** The first of those that fired a watch. Only for owners */
      messages: Array<{
        author: string;
        text: string;
      }>;
      /** An owner has sent it to try a webhook */
      is_test: boolean;
      /** Why it failed, was missed or stayed silent */
      problem: string | null;
      posts: Array<{
        outbox_id: number;
        to: string;
        to_title: string;
        state: "waiting" | "delivered" | "undelivered";
        /** The caller can have the outbox send it again */
        can_retry: boolean;
        /** Why it was not delivered, or went to the fallback */
        problem: string | null;
        /** Empty for someone else's private schedule and, in the companion, where it went to someone else's direct chat */
        text: string;
      }>;
    }>;
  };
  /** Run a webhook trigger on a body, as if a sender had sent it. It posts for real */
  testWebhook: {
    input: {
      name: string;
      /** JSON, or plain text */
      body: string;
    };
    output: {
      name: string;
      kind: "text" | "prompt" | "monitor";
      to_titles: Array<string>;
      paused: boolean;
      last_run: {
        at: string;
        state: "starting" | "running" | "parked" | "done" | "silent" | "failed" | "missed";
        /** A platform has refused its result */
        undelivered: boolean;
      } | null;
    };
  };
  /** Say a rule in words, with its next times */
  previewSchedule: {
    input: {
      /** Such as Pacific/Auckland, if it is not the asker's */
      timezone?: string;
      when: string;
      from?: string;
      count?: number;
    };
    output: {
      rule: string;
      next_runs: Array<string>;
      /** The one that it runs by, which `when` may have named */
      timezone: string;
    };
  };
  /** Say how often a watch would have run in the last week, from stored messages */
  previewWatch: {
    input: {
      /** What a watch fires on, in place of `when` and `to` */
      watch: {
        /** A group's title or address, if it is not this one */
        chat?: string;
        /** "bots", "people", or one sender: a name, or person:ID */
        from?: string | null;
        /** Words or phrases, of which a message has to have one. Plain text, in any letter case */
        contains?: Array<string> | null;
        /** An emoji or its name. It then fires when someone reacts with that, not when a message arrives */
        reaction?: string | null;
        /** Its cap on runs. 30 by default */
        per_hour?: number;
      };
    };
    output: {
      rule: string;
      /** The figures in words */
      estimate: string;
      /** Null for a reaction, since those are not stored */
      runs: number | null;
      matching_messages: number | null;
      latest_match: {
        author: string;
        text: string;
      } | null;
    };
  };
  /** The models and actions that a schedule can use */
  getScheduleChoices: {
    input: Record<string, never>;
    output: {
      models: Array<{
        id: string;
        model: string;
      }>;
      actions: Array<{
        name: string;
        description: string;
        params: Array<string>;
      }>;
    };
  };
  /** The webhook triggers */
  listWebhooks: {
    input: Record<string, never>;
    output: Array<{
      name: string;
      kind: "text" | "prompt" | "monitor";
      to_titles: Array<string>;
      paused: boolean;
      last_run: {
        at: string;
        state: "starting" | "running" | "parked" | "done" | "silent" | "failed" | "missed";
        /** A platform has refused its result */
        undelivered: boolean;
      } | null;
    }>;
  };
  /** Make a webhook trigger, with a new secret */
  createWebhook: {
    input: {
      /** How a sender shows that it has the secret */
      proof?: "github" | "bearer";
      /** With `github`: only these. Without any, all */
      events?: Array<string>;
      kind: "text" | "prompt" | "monitor";
      text: string;
      to: Array<string>;
      model?: string | null;
      tokens_per_day?: number | null;
      usd_per_day?: number | null;
      per_minute?: number;
      name: string;
    };
    output: {
      name: string;
      /** It is given only this once */
      secret: string;
    };
  };
  /** One webhook trigger, without its secret */
  getWebhook: {
    input: {
      name: string;
    };
    output: {
      name: string;
      kind: "text" | "prompt" | "monitor";
      to_titles: Array<string>;
      paused: boolean;
      last_run: {
        at: string;
        state: "starting" | "running" | "parked" | "done" | "silent" | "failed" | "missed";
        /** A platform has refused its result */
        undelivered: boolean;
      } | null;
      proof: "github" | "bearer";
      events: Array<string>;
      text: string;
      to: Array<string>;
      model: string | null;
      tokens_per_day: number | null;
      usd_per_day: number | null;
      per_minute: number;
      path: string;
      /** Its whole address, if `server.publicUrl` is set */
      public_url: string | null;
      /** A body to test it with */
      sample: string;
      version: string;
      /** The requests that became no run, since Foyer was started */
      turned_away: Array<{
        cause: "wrong_secret" | "ignored" | "duplicate" | "unusable" | "too_large" | "busy";
        count: number;
        last_at: string;
      }>;
    };
  };
  /** Set a webhook trigger's settings. Its secret and its fallback stay */
  updateWebhook: {
    input: {
      name: string;
      /** How a sender shows that it has the secret */
      proof?: "github" | "bearer";
      /** With `github`: only these. Without any, all */
      events?: Array<string>;
      kind: "text" | "prompt" | "monitor";
      text: string;
      to: Array<string>;
      model?: string | null;
      tokens_per_day?: number | null;
      usd_per_day?: number | null;
      per_minute?: number;
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
    };
    output: {
      name: string;
      kind: "text" | "prompt" | "monitor";
      to_titles: Array<string>;
      paused: boolean;
      last_run: {
        at: string;
        state: "starting" | "running" | "parked" | "done" | "silent" | "failed" | "missed";
        /** A platform has refused its result */
        undelivered: boolean;
      } | null;
    };
  };
  /** Delete a webhook trigger with its secret and its history */
  deleteWebhook: {
    input: {
      name: string;
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
    };
    output: {
      name: string;
    };
  };
  /** Give a webhook trigger a new secret. The old one stops working at once */
  replaceWebhookSecret: {
    input: {
      name: string;
    };
    output: {
      name: string;
      /** It is given only this once */
      secret: string;
    };
  };
  /** Pause a webhook trigger. What arrives meanwhile is counted and dropped */
  pauseWebhook: {
    input: {
      name: string;
    };
    output: {
      name: string;
      kind: "text" | "prompt" | "monitor";
      to_titles: Array<string>;
      paused: boolean;
      last_run: {
        at: string;
        state: "starting" | "running" | "parked" | "done" | "silent" | "failed" | "missed";
        /** A platform has refused its result */
        undelivered: boolean;
      } | null;
    };
  };
  /** Resume a webhook trigger */
  resumeWebhook: {
    input: {
      name: string;
    };
    output: {
      name: string;
      kind: "text" | "prompt" | "monitor";
      to_titles: Array<string>;
      paused: boolean;
      last_run: {
        at: string;
        state: "starting" | "running" | "parked" | "done" | "silent" | "failed" | "missed";
        /** A platform has refused its result */
        undelivered: boolean;
      } | null;
    };
  };
  /** A watch of foyer.yaml, as it is written there */
  getConfiguredWatch: {
    input: {
      name: string;
    };
    output: {
      /** What a watch fires on, in place of `when` and `to` */
      watch: {
        /** A group's title or address, if it is not this one */
        chat?: string;
        /** "bots", "people", or one sender: a name, or person:ID */
        from?: string | null;
        /** Words or phrases, of which a message has to have one. Plain text, in any letter case */
        contains?: Array<string> | null;
        /** An emoji or its name. It then fires when someone reacts with that, not when a message arrives */
        reaction?: string | null;
        /** Its cap on runs. 30 by default */
        per_hour?: number;
      };
      /** The text or the prompt. For a digest, a focus */
      text?: string;
      /** A declared action's name, then its values */
      action?: Array<string>;
      model?: string | null;
      tokens_per_day?: number | null;
      usd_per_day?: number | null;
      kind: "text" | "prompt" | "monitor" | "action";
      version: string;
    };
  };
  /** Set the settings of a watch of foyer.yaml */
  updateConfiguredWatch: {
    input: {
      name: string;
      /** What a watch fires on, in place of `when` and `to` */
      watch: {
        /** A group's title or address, if it is not this one */
        chat?: string;
        /** "bots", "people", or one sender: a name, or person:ID */
        from?: string | null;
        /** Words or phrases, of which a message has to have one. Plain text, in any letter case */
        contains?: Array<string> | null;
        /** An emoji or its name. It then fires when someone reacts with that, not when a message arrives */
        reaction?: string | null;
        /** Its cap on runs. 30 by default */
        per_hour?: number;
      };
      /** The text or the prompt. For a digest, a focus */
      text?: string;
      /** A declared action's name, then its values */
      action?: Array<string>;
      model?: string | null;
      tokens_per_day?: number | null;
      usd_per_day?: number | null;
      kind: "text" | "prompt" | "monitor" | "action";
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
    };
    output: {
      name: string;
    };
  };
  /** Take a watch out of foyer.yaml, with its history */
  deleteConfiguredWatch: {
    input: {
      name: string;
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
    };
    output: {
      name: string;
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
      /** The same person's other accounts */
      linked: Array<string>;
    }>;
  };
  /** Let someone in or change their role, and tell them so */
  admitPerson: {
    input: {
      /** A pairing code, or CHANNEL:USER */
      who: string;
      /** `member` demotes an owner. Without it, a newcomer is a member and a role stays */
      role?: "owner" | "member";
    };
    output: {
      address: string;
      name: string | null;
      role: "owner" | "member";
      /** Named in foyer.yaml */
      configured: boolean;
      /** The same person's other accounts */
      linked: Array<string>;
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
      /** The same person's other accounts */
      linked: Array<string>;
    }>;
  };
  /** Make two accounts one person, with the memory, files and higher role of both */
  linkAccounts: {
    input: {
      who: string;
      /** A pairing code, or CHANNEL:USER */
      other: string;
    };
    output: {
      accounts: Array<string>;
    };
  };
  /** Make an account a person of its own. Gives the accounts that keep the memory and the files */
  unlinkAccount: {
    input: {
      who: string;
    };
    output: {
      accounts: Array<string>;
    };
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
  /** One person, by any of their accounts */
  getPerson: {
    input: {
      /** CHANNEL:USER */
      who: string;
    };
    output: {
      /** Of their first account */
      address: string;
      /** Empty until a platform has given one, and after erasing */
      name: string;
      /** `declined` lasts as long as the request would have, and then is `removed` */
      standing: "waiting" | "owner" | "member" | "guest" | "declined" | "removed";
      accounts: Array<{
        address: string;
        name: string;
        /** Null for local:owner, and where the channel was removed */
        platform: string | null;
      }>;
      /** Null where the installation's applies */
      timezone: string | null;
      /** The scopes that they are named for */
      approves: Array<string>;
      /** Their pairing code, while they wait or are declined */
      code: string | null;
      /** No chat would have an owner without them */
      is_last_owner: boolean;
      /** Their channel admits everyone */
      is_on_open_channel: boolean;
      approvers_version: string;
    };
  };
  /** Everyone whom Foyer knows, guests and the declined too, with linked accounts as one */
  searchPeople: {
    input: {
      /** Words of a name, address, platform, zone or pairing code */
      q?: string;
      show?: "all" | "team" | "guests" | "refused";
      offset?: number;
      limit?: number;
    };
    output: {
      people: Array<{
        /** Of their first account */
        address: string;
        /** Empty until a platform has given one, and after erasing */
        name: string;
        /** `declined` lasts as long as the request would have, and then is `removed` */
        standing: "waiting" | "owner" | "member" | "guest" | "declined" | "removed";
        accounts: Array<{
          address: string;
          name: string;
          /** Null for local:owner, and where the channel was removed */
          platform: string | null;
        }>;
        /** Null where the installation's applies */
        timezone: string | null;
        /** The scopes that they are named for */
        approves: Array<string>;
        /** Their pairing code, while they wait or are declined */
        code: string | null;
      }>;
      /** Of all pages */
      total: number;
      next_offset: number | null;
    };
  };
  /** Set the scopes whose approvals a member decides, under `approvers` in foyer.yaml */
  nameApprover: {
    input: {
      /** CHANNEL:USER */
      who: string;
      scopes: Array<string>;
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
    };
    output: {
      /** Of their first account */
      address: string;
      /** Empty until a platform has given one, and after erasing */
      name: string;
      /** `declined` lasts as long as the request would have, and then is `removed` */
      standing: "waiting" | "owner" | "member" | "guest" | "declined" | "removed";
      accounts: Array<{
        address: string;
        name: string;
        /** Null for local:owner, and where the channel was removed */
        platform: string | null;
      }>;
      /** Null where the installation's applies */
      timezone: string | null;
      /** The scopes that they are named for */
      approves: Array<string>;
      /** Their pairing code, while they wait or are declined */
      code: string | null;
    };
  };
  /** Have a declined person's request wait again */
  undoDecline: {
    input: {
      /** A pairing code, or CHANNEL:USER */
      who: string;
    };
    output: {
      /** Of their first account */
      address: string;
      /** Empty until a platform has given one, and after erasing */
      name: string;
      /** `declined` lasts as long as the request would have, and then is `removed` */
      standing: "waiting" | "owner" | "member" | "guest" | "declined" | "removed";
      accounts: Array<{
        address: string;
        name: string;
        /** Null for local:owner, and where the channel was removed */
        platform: string | null;
      }>;
      /** Null where the installation's applies */
      timezone: string | null;
      /** The scopes that they are named for */
      approves: Array<string>;
      /** Their pairing code, while they wait or are declined */
      code: string | null;
    };
  };
  /** What erasing a person would take */
  previewErasure: {
    input: {
      /** CHANNEL:USER, or a pairing code */
      who: string;
    };
    output: {
      accounts: Array<{
        address: string;
        name: string;
      }>;
      /** The holder of the token, or on a channel that admits everyone */
      keeps_role: boolean;
      messages: number;
      attachments: number;
      memory_entries: number;
      files: number;
      audit_rows: number;
      schedules: number;
      /** Of the task board */
      cards: number;
      /** Of groups and other people: the model's transcripts that carry their words */
      conversations: number;
      /** Other people's that lose a quote, and Foyer's that lose a line */
      changed_messages: number;
      /** Scheduled backups in the home, and copies of the database, which erasing deletes */
      backups: Array<string>;
    };
  };
  /** Take someone's role away, and erase their data for good. Gives what there was */
  erasePerson: {
    input: {
      /** CHANNEL:USER, or a pairing code */
      who: string;
    };
    output: {
      accounts: Array<{
        address: string;
        name: string;
      }>;
      /** The holder of the token, or on a channel that admits everyone */
      keeps_role: boolean;
      messages: number;
      attachments: number;
      memory_entries: number;
      files: number;
      audit_rows: number;
      schedules: number;
      /** Of the task board */
      cards: number;
      /** Of groups and other people: the model's transcripts that carry their words */
      conversations: number;
      /** Other people's that lose a quote, and Foyer's that lose a line */
      changed_messages: number;
      /** Scheduled backups in the home, and copies of the database, which erasing deletes */
      backups: Array<string>;
    };
  };
  /** A person's data as the files of a folder, in JSON Lines. It is whole only if it closes with `end` */
  exportPerson: {
    input: {
      /** CHANNEL:USER, or a pairing code */
      who: string;
    };
    line: {
      type: "data";
      path: string;
      /** In base64. A file's pieces come in a row */
      data: string;
    } | {
      type: "skipped";
      path: string;
      reason: string;
    } | {
      type: "end";
    };
  };
  /** The same files as one zip, of up to 4 GB and 65,535 files */
  downloadPerson: {
    input: {
      /** CHANNEL:USER, or a pairing code */
      who: string;
    };
    bytes: true;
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
      standing: "waiting" | "approved" | "unread" | "declined" | "withdrawn";
      /** Null where its channel was removed */
      platform: string | null;
      /** Its platform gives a bot more than mentions */
      can_listen: boolean;
      /** Its platform made it external, and no owner has confirmed that */
      unconfirmed: boolean;
      workspace_id: string;
    }>;
  };
  /** One group, with all that an owner can set for it */
  getGroup: {
    input: {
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
      standing: "waiting" | "approved" | "unread" | "declined" | "withdrawn";
      /** Null where its channel was removed */
      platform: string | null;
      /** Its platform gives a bot more than mentions */
      can_listen: boolean;
      /** Its platform made it external, and no owner has confirmed that */
      unconfirmed: boolean;
      workspace_id: string;
      /** Its people are members, and so is whoever joins it */
      admits: boolean;
      /** It is external or public, so it lets nobody in */
      is_open: boolean;
      has_set_aside: boolean;
      /** Its platform gives bots the past. Null while its channel is down */
      has_history: boolean | null;
    };
  };
  /** Approve a group, or change how it is read */
  approveGroup: {
    input: {
      /** CHANNEL:CHAT, or the code of its request */
      address: string;
      mode?: "mention" | "listen";
      external?: boolean;
      /** Whether its people are members, and whoever joins it later */
      admits?: boolean;
    };
    output: {
      address: string;
      title: string;
      /** Null until an owner approves it */
      mode: "mention" | "listen" | null;
      external: boolean;
      /** Named in foyer.yaml */
      configured: boolean;
      standing: "waiting" | "approved" | "unread" | "declined" | "withdrawn";
      /** Null where its channel was removed */
      platform: string | null;
      /** Its platform gives a bot more than mentions */
      can_listen: boolean;
      /** Its platform made it external, and no owner has confirmed that */
      unconfirmed: boolean;
      workspace_id: string;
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
      standing: "waiting" | "approved" | "unread" | "declined" | "withdrawn";
      /** Null where its channel was removed */
      platform: string | null;
      /** Its platform gives a bot more than mentions */
      can_listen: boolean;
      /** Its platform made it external, and no owner has confirmed that */
      unconfirmed: boolean;
      workspace_id: string;
    };
  };
  /** Read a withdrawn group again as before, or have a declined one's request wait again */
  undoWithdrawal: {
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
      standing: "waiting" | "approved" | "unread" | "declined" | "withdrawn";
      /** Null where its channel was removed */
      platform: string | null;
      /** Its platform gives a bot more than mentions */
      can_listen: boolean;
      /** Its platform made it external, and no owner has confirmed that */
      unconfirmed: boolean;
      workspace_id: string;
    };
  };
  /** Bring back the files, memory and history that were set aside when a group turned external */
  restoreGroup: {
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
      standing: "waiting" | "approved" | "unread" | "declined" | "withdrawn";
      /** Null where its channel was removed */
      platform: string | null;
      /** Its platform gives a bot more than mentions */
      can_listen: boolean;
      /** Its platform made it external, and no owner has confirmed that */
      unconfirmed: boolean;
      workspace_id: string;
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
  /** The folders of memory and files whose person or group the database has lost */
  listUnclaimedFolders: {
    input: Record<string, never>;
    output: Array<{
      name: string;
      /** Whose it was, if that is known */
      address: string | null;
    }>;
  };
  /** Add what is in an unclaimed folder to the memory and files of a member or an approved group */
  giveFolder: {
    input: {
      /** people/ID or chats/ID */
      folder: string;
      /** CHANNEL:USER, CHANNEL:CHAT or a group's title */
      to: string;
    };
    output: {
      folder: string;
      to: string;
    };
  };
  /** The workspaces, and the chats in each */
  listWorkspaces: {
    input: Record<string, never>;
    output: Array<{
      id: string;
      /** Its folder on the server */
      path: string;
      /** Its default model, where that is not the first */
      model: string | null;
      agent: string | null;
      /** Its groups, and the people whose direct chats are in it */
      chats: Array<string>;
      groups: {
        count: number;
        /** Of the first 20 */
        names: Array<string>;
      };
      people: {
        count: number;
        /** Of the first 20 */
        names: Array<string>;
      };
      version: string;
    }>;
  };
  /** Make a workspace's folder, and name it in foyer.yaml */
  createWorkspace: {
    input: {
      id: string;
      /** A key of `models` in foyer.yaml */
      model?: string;
      agent?: string;
      /** The first content of its AGENTS.md */
      instructions?: string;
    };
    output: {
      id: string;
      /** Its folder on the server */
      path: string;
      /** Its default model, where that is not the first */
      model: string | null;
      agent: string | null;
      /** Its groups, and the people whose direct chats are in it */
      chats: Array<string>;
      groups: {
        count: number;
        /** Of the first 20 */
        names: Array<string>;
      };
      people: {
        count: number;
        /** Of the first 20 */
        names: Array<string>;
      };
      version: string;
    };
  };
  /** Set a workspace's default model and agent. Null leaves one to the installation */
  updateWorkspace: {
    input: {
      id: string;
      model: string | null;
      agent: string | null;
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
    };
    output: {
      id: string;
      /** Its folder on the server */
      path: string;
      /** Its default model, where that is not the first */
      model: string | null;
      agent: string | null;
      /** Its groups, and the people whose direct chats are in it */
      chats: Array<string>;
      groups: {
        count: number;
        /** Of the first 20 */
        names: Array<string>;
      };
      people: {
        count: number;
        /** Of the first 20 */
        names: Array<string>;
      };
      version: string;
    };
  };
  /** Take a workspace that has no chats out of foyer.yaml. Its folder stays */
  removeWorkspace: {
    input: {
      id: string;
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
    };
    output: {
      id: string;
    };
  };
  /** Move a group or someone's direct chat to a workspace. Its conversations start afresh */
  bindChat: {
    input: {
      /** CHANNEL:CHAT, CHANNEL:USER or a group's title */
      address: string;
      workspace_id: string;
    };
    output: {
      address: string;
      workspace_id: string;
    };
  };
  /** The standing instructions that every chat of a workspace gets */
  getTeamInstructions: {
    input: {
      id: string;
      /** Groups with outsiders get only `external` */
      audience?: "team" | "external";
    };
    output: {
      text: string;
      version: string;
    };
  };
  /** Replace them. They hold from the next turn */
  saveTeamInstructions: {
    input: {
      id: string;
      /** Groups with outsiders get only `external` */
      audience?: "team" | "external";
      text: string;
      /** The one that was read. If the file has changed since, the answer is 409 */
      version: string;
    };
    output: {
      text: string;
      version: string;
    };
  };
  /** How far the background import of a group's past has come */
  getImport: {
    input: {
      /** CHANNEL:CHAT */
      address: string;
    };
    output: {
      /** An outcome is known until Foyer stops */
      state: "none" | "queued" | "running" | "done" | "failed";
      imported: number;
      /** From 0 to 1 */
      done: number;
      /** The platform makes Foyer wait */
      is_held_up: boolean;
      problem: string | null;
    };
  };
  /** Import a listened group's past in the background. The owners are told when that is done */
  startImport: {
    input: {
      /** CHANNEL:CHAT */
      address: string;
      /** How far back. By default 30 */
      days?: number;
    };
    output: {
      /** An outcome is known until Foyer stops */
      state: "none" | "queued" | "running" | "done" | "failed";
      imported: number;
      /** From 0 to 1 */
      done: number;
      /** The platform makes Foyer wait */
      is_held_up: boolean;
      problem: string | null;
    };
  };
  /** End a background import. What was imported stays */
  cancelImport: {
    input: {
      /** CHANNEL:CHAT */
      address: string;
    };
    output: {
      /** An outcome is known until Foyer stops */
      state: "none" | "queued" | "running" | "done" | "failed";
      imported: number;
      /** From 0 to 1 */
      done: number;
      /** The platform makes Foyer wait */
      is_held_up: boolean;
      problem: string | null;
    };
  };
  /** Import a listened group's past, for as long as the caller stays */
  importHistory: {
    input: {
      /** CHANNEL:CHAT */
      address: string;
      /** How far back. By default 30 */
      days?: number;
      /** In place of `days`: a date or a time, in the configured timezone */
      since?: string;
    };
    output: {
      imported: number;
      /** Kept already, or a command, or Foyer's own */
      skipped: number;
      address: string;
      since: string;
    };
    event: {
      imported: number;
      /** Kept already, or a command, or Foyer's own */
      skipped: number;
      type: "progress";
      /** From 0 to 1 */
      done: number;
      /** Everything before this is in */
      through: string;
      /** The platform makes Foyer wait for so long */
      wait_ms?: number;
    } | {
      type: "result";
      result: {
        imported: number;
        /** Kept already, or a command, or Foyer's own */
        skipped: number;
        address: string;
        since: string;
      };
    } | {
      type: "error";
      error: string;
    };
  };
  /** A workspace's skills, with those that are disabled or cannot be read */
  listSkills: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: Array<{
      name: string;
      workspace_id: string;
      description: string;
      enabled: boolean;
      /** Accounts, groups, and "internal" for every chat but external groups */
      chats: Array<string>;
      /** Why it cannot be used */
      problem: string | null;
      warnings: Array<string>;
      /** Null for one that was put there by hand, or proposed */
      origin: {
        source: string;
        commit: string | null;
        /** With `source` and `path`, what a preview takes to look for an update */
        ref: string | null;
        path: string | null;
        sha256: string;
        installed_at: string;
      } | null;
    }>;
  };
  /** Install a skill, if it still is exactly what its preview showed */
  installSkill: {
    input: {
      /** A git URL, or the full path of a folder, a zip or a Markdown file */
      source?: string;
      /** In place of source: a zip file, in base64 */
      zip?: string;
      /** In place of source: a SKILL.md under any name, or a zip file */
      file?: {
        name: string;
        /** In base64 */
        content: string;
      };
      /** For git: a branch, a tag or a whole commit id */
      ref?: string;
      /** The skill's folder, where the source holds several */
      path?: string;
      /** In place of its own */
      name?: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      sha256: string;
      /** CHANNEL:CHAT, CHANNEL:USER, or "internal" for every chat but external groups */
      chats?: Array<string>;
      /** Take the place of a skill of the same name */
      replace?: boolean;
      /** The preview's `replaced.version`. If that skill has changed since, the answer is 409 */
      version?: string;
    };
    output: {
      name: string;
      workspace_id: string;
      description: string;
      enabled: boolean;
      /** Accounts, groups, and "internal" for every chat but external groups */
      chats: Array<string>;
      /** Why it cannot be used */
      problem: string | null;
      warnings: Array<string>;
      /** Null for one that was put there by hand, or proposed */
      origin: {
        source: string;
        commit: string | null;
        /** With `source` and `path`, what a preview takes to look for an update */
        ref: string | null;
        path: string | null;
        sha256: string;
        installed_at: string;
      } | null;
    };
  };
  /** Show what a skill holds, and install nothing */
  previewSkill: {
    input: {
      /** A git URL, or the full path of a folder, a zip or a Markdown file */
      source?: string;
      /** In place of source: a zip file, in base64 */
      zip?: string;
      /** In place of source: a SKILL.md under any name, or a zip file */
      file?: {
        name: string;
        /** In base64 */
        content: string;
      };
      /** For git: a branch, a tag or a whole commit id */
      ref?: string;
      /** The skill's folder, where the source holds several */
      path?: string;
      /** In place of its own */
      name?: string;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      name: string;
      description: string;
      warnings: Array<string>;
      source: string;
      commit: string | null;
      /** Of its paths and contents. Installing takes it */
      sha256: string;
      /** The workspace has a skill of that name */
      replaces: boolean;
      /** What would become of that skill */
      replaced: {
        /** Of the files that are there now. Installing takes it */
        version: string;
        /** They were written or changed here, so no source has them */
        edited: boolean;
        changes: Array<{
          path: string;
          change: "added" | "changed" | "removed";
          /** Of the first changed texts */
          diff: string | null;
        }>;
      } | null;
      files: Array<{
        path: string;
        size: number;
        script: boolean;
        /** It looks like text, and has at most 1 MB */
        editable: boolean;
        /** Of SKILL.md and of the scripts that are text */
        text: string | null;
      }>;
    };
  };
  /** A skill with its files */
  getSkill: {
    input: {
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      name: string;
      workspace_id: string;
      description: string;
      enabled: boolean;
      /** Accounts, groups, and "internal" for every chat but external groups */
      chats: Array<string>;
      /** Why it cannot be used */
      problem: string | null;
      warnings: Array<string>;
      /** Null for one that was put there by hand, or proposed */
      origin: {
        source: string;
        commit: string | null;
        /** With `source` and `path`, what a preview takes to look for an update */
        ref: string | null;
        path: string | null;
        sha256: string;
        installed_at: string;
      } | null;
      files: Array<{
        path: string;
        size: number;
        script: boolean;
        /** It looks like text, and has at most 1 MB */
        editable: boolean;
        /** Of SKILL.md and of the scripts that are text */
        text: string | null;
      }>;
      /** Its files are no longer those that were installed */
      edited: boolean;
    };
  };
  /** Disable or enable a skill, or say which chats have it */
  changeSkill: {
    input: {
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      enabled?: boolean;
      /** CHANNEL:CHAT, CHANNEL:USER, or "internal" for every chat but external groups */
      chats?: Array<string>;
    };
    output: {
      name: string;
      workspace_id: string;
      description: string;
      enabled: boolean;
      /** Accounts, groups, and "internal" for every chat but external groups */
      chats: Array<string>;
      /** Why it cannot be used */
      problem: string | null;
      warnings: Array<string>;
      /** Null for one that was put there by hand, or proposed */
      origin: {
        source: string;
        commit: string | null;
        /** With `source` and `path`, what a preview takes to look for an update */
        ref: string | null;
        path: string | null;
        sha256: string;
        installed_at: string;
      } | null;
    };
  };
  /** Delete a skill and its files */
  removeSkill: {
    input: {
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      name: string;
      workspace_id: string;
      description: string;
      enabled: boolean;
      /** Accounts, groups, and "internal" for every chat but external groups */
      chats: Array<string>;
      /** Why it cannot be used */
      problem: string | null;
      warnings: Array<string>;
      /** Null for one that was put there by hand, or proposed */
      origin: {
        source: string;
        commit: string | null;
        /** With `source` and `path`, what a preview takes to look for an update */
        ref: string | null;
        path: string | null;
        sha256: string;
        installed_at: string;
      } | null;
    };
  };
  /** Make a new skill from a description and instructions */
  writeSkill: {
    input: {
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      description: string;
      instructions: string;
      /** CHANNEL:CHAT, CHANNEL:USER, or "internal" for every chat but external groups */
      chats?: Array<string>;
    };
    output: {
      name: string;
      workspace_id: string;
      description: string;
      enabled: boolean;
      /** Accounts, groups, and "internal" for every chat but external groups */
      chats: Array<string>;
      /** Why it cannot be used */
      problem: string | null;
      warnings: Array<string>;
      /** Null for one that was put there by hand, or proposed */
      origin: {
        source: string;
        commit: string | null;
        /** With `source` and `path`, what a preview takes to look for an update */
        ref: string | null;
        path: string | null;
        sha256: string;
        installed_at: string;
      } | null;
    };
  };
  /** The text of one of a skill's files, with the version that a save takes */
  openSkillFile: {
    input: {
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      /** From the skill's folder */
      path: string;
    };
    output: {
      text: string;
      /** Null for a file that does not exist */
      version: string | null;
    };
  };
  /** Add, change or delete one of a skill's files. If it is no longer that version, the answer is 409 */
  saveSkillFile: {
    input: {
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      /** From the skill's folder */
      path: string;
      /** Null for a file that does not exist */
      version: string | null;
      /** Null deletes it */
      text: string | null;
    };
    output: {
      /** Null for a file that does not exist */
      version: string | null;
    };
  };
  /** The MCP servers, and how each stands. None is started for this */
  listIntegrations: {
    input: Record<string, never>;
    output: Array<{
      id: string;
      description: string;
      /** Null for a program, and for a member unless it is personal */
      host: string | null;
      personal: boolean;
      /** Of the team's connection, or for a personal server of the caller's own */
      state: "connected" | "needs_sign_in" | "needs_token" | "failing" | "unused";
      problem: string | null;
      /** What switching accounts takes */
      credentials: "sign_in" | "token" | null;
      /** A sign-in: to `server.publicUrl`, to the loopback address that one's own app knows, or to any loopback address */
      returns_to: "public" | "fixed" | "any";
      /** Each sign-in has a new one. Null without a sign-in */
      account_id: number | null;
      /** Why the last sign-in failed, until another is started */
      sign_in_problem: string | null;
      /** The caller is an owner, or it is personal */
      may_connect: boolean;
      /** Null until the server has been asked */
      tools: number | null;
      /** Who has signed in to a personal one. Empty for a member */
      people: Array<{
        address: string;
        name: string;
      }>;
    }>;
  };
  /** Add a server under a name that is free */
  addIntegration: {
    input: {
      description?: string;
      url?: string;
      command?: Array<string>;
      cwd?: string;
      transport?: "" | "http" | "sse";
      personal?: boolean;
      /** All of a program's variables, or all of an address's headers */
      values?: Array<{
        name: string;
        /** Without it, a secret stays as it is */
        value?: string;
        /** It is no secret */
        plain?: boolean;
      }>;
      client_id?: string;
      client_secret?: string;
      scopes?: Array<string>;
      timeout_seconds?: string;
      idle_minutes?: string;
      id: string;
      /** Sent after `Bearer`, and kept in .env */
      token?: string;
    };
    output: {
      id: string;
      description: string;
      /** Null for a program, and for a member unless it is personal */
      host: string | null;
      personal: boolean;
      /** Of the team's connection, or for a personal server of the caller's own */
      state: "connected" | "needs_sign_in" | "needs_token" | "failing" | "unused";
      problem: string | null;
      /** What switching accounts takes */
      credentials: "sign_in" | "token" | null;
      /** A sign-in: to `server.publicUrl`, to the loopback address that one's own app knows, or to any loopback address */
      returns_to: "public" | "fixed" | "any";
      /** Each sign-in has a new one. Null without a sign-in */
      account_id: number | null;
      /** Why the last sign-in failed, until another is started */
      sign_in_problem: string | null;
      /** The caller is an owner, or it is personal */
      may_connect: boolean;
      /** Null until the server has been asked */
      tools: number | null;
      /** Who has signed in to a personal one. Empty for a member */
      people: Array<{
        address: string;
        name: string;
      }>;
    };
  };
  /** The catalogue of services that can be added by their id */
  listServices: {
    input: Record<string, never>;
    output: Array<{
      id: string;
      title: string;
      category: string;
      url: string;
      /** Nothing, a sign-in, an OAuth app of one's own, or a token */
      needs: "nothing" | "sign_in" | "own_app" | "token";
      /** Whether each person signs in for themselves, unless it is added otherwise */
      personal: boolean;
      steps: Array<string>;
      /** How to come by the app or the token */
      make: string | null;
      /** Those that an app of one's own has to allow */
      redirect_uris: Array<string>;
      note: string | null;
    }>;
  };
  /** Add a server to foyer.yaml, or change one. With `service`, `url` or `command` its entry is replaced */
  putIntegration: {
    input: {
      id: string;
      /** An id of the catalogue, where that is not `id` itself */
      service?: string;
      url?: string;
      command?: Array<string>;
      description?: string;
      transport?: "http" | "sse";
      cwd?: string;
      env?: Record<string, string>;
      headers?: Record<string, string>;
      /** The names in `env` or `headers` that are no secrets. The rest are kept in .env */
      plain?: Array<string>;
      personal?: boolean;
      /** Kept in .env, as the client's secret is */
      token?: string;
      client_id?: string;
      client_secret?: string;
      scopes?: Array<string>;
    };
    output: {
      id: string;
      description: string;
      /** Null for a program, and for a member unless it is personal */
      host: string | null;
      personal: boolean;
      /** Of the team's connection, or for a personal server of the caller's own */
      state: "connected" | "needs_sign_in" | "needs_token" | "failing" | "unused";
      problem: string | null;
      /** What switching accounts takes */
      credentials: "sign_in" | "token" | null;
      /** A sign-in: to `server.publicUrl`, to the loopback address that one's own app knows, or to any loopback address */
      returns_to: "public" | "fixed" | "any";
      /** Each sign-in has a new one. Null without a sign-in */
      account_id: number | null;
      /** Why the last sign-in failed, until another is started */
      sign_in_problem: string | null;
      /** The caller is an owner, or it is personal */
      may_connect: boolean;
      /** Null until the server has been asked */
      tools: number | null;
      /** Who has signed in to a personal one. Empty for a member */
      people: Array<{
        address: string;
        name: string;
      }>;
    };
  };
  /** Remove a server, with everyone's sign-ins and the rules that allow its tools */
  removeIntegration: {
    input: {
      id: string;
    };
    output: {
      id: string;
      description: string;
      /** Null for a program, and for a member unless it is personal */
      host: string | null;
      personal: boolean;
      /** Of the team's connection, or for a personal server of the caller's own */
      state: "connected" | "needs_sign_in" | "needs_token" | "failing" | "unused";
      problem: string | null;
      /** What switching accounts takes */
      credentials: "sign_in" | "token" | null;
      /** A sign-in: to `server.publicUrl`, to the loopback address that one's own app knows, or to any loopback address */
      returns_to: "public" | "fixed" | "any";
      /** Each sign-in has a new one. Null without a sign-in */
      account_id: number | null;
      /** Why the last sign-in failed, until another is started */
      sign_in_problem: string | null;
      /** The caller is an owner, or it is personal */
      may_connect: boolean;
      /** Null until the server has been asked */
      tools: number | null;
      /** Who has signed in to a personal one. Empty for a member */
      people: Array<{
        address: string;
        name: string;
      }>;
    };
  };
  /** A server's entry as it is written, without its secrets */
  getIntegrationSettings: {
    input: {
      id: string;
    };
    output: {
      version: string;
      kind: "address" | "program";
      description: string;
      /** Null when it holds a secret */
      url: string | null;
      /** A secret in it is ••••, and stays if it is sent back so */
      command: Array<string>;
      cwd: string;
      transport: string;
      personal: boolean;
      values: Array<{
        name: string;
        /** Null for a secret */
        value: string | null;
      }>;
      client_id: string;
      has_client_secret: boolean;
      scopes: Array<string>;
      timeout_seconds: string;
      idle_minutes: string;
    };
  };
  /** Change the settings that are sent. An empty one is taken out, and a new address needs its secrets anew */
  changeIntegrationSettings: {
    input: {
      id: string;
      description?: string;
      url?: string;
      command?: Array<string>;
      cwd?: string;
      transport?: "" | "http" | "sse";
      personal?: boolean;
      /** All of a program's variables, or all of an address's headers */
      values?: Array<{
        name: string;
        /** Without it, a secret stays as it is */
        value?: string;
        /** It is no secret */
        plain?: boolean;
      }>;
      client_id?: string;
      client_secret?: string;
      scopes?: Array<string>;
      timeout_seconds?: string;
      idle_minutes?: string;
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
    };
    output: {
      id: string;
      description: string;
      /** Null for a program, and for a member unless it is personal */
      host: string | null;
      personal: boolean;
      /** Of the team's connection, or for a personal server of the caller's own */
      state: "connected" | "needs_sign_in" | "needs_token" | "failing" | "unused";
      problem: string | null;
      /** What switching accounts takes */
      credentials: "sign_in" | "token" | null;
      /** A sign-in: to `server.publicUrl`, to the loopback address that one's own app knows, or to any loopback address */
      returns_to: "public" | "fixed" | "any";
      /** Each sign-in has a new one. Null without a sign-in */
      account_id: number | null;
      /** Why the last sign-in failed, until another is started */
      sign_in_problem: string | null;
      /** The caller is an owner, or it is personal */
      may_connect: boolean;
      /** Null until the server has been asked */
      tools: number | null;
      /** Who has signed in to a personal one. Empty for a member */
      people: Array<{
        address: string;
        name: string;
      }>;
    };
  };
  /** Try a server and list its tools anew. If it wants a sign-in, this gives the link */
  connectIntegration: {
    input: {
      id: string;
      /** The present account serves until the link is used */
      switch_account?: boolean;
      /** A listener on the user's own computer, which passes its address to finishSignIn */
      redirect_uri?: string;
    };
    output: {
      id: string;
      description: string;
      /** Null for a program, and for a member unless it is personal */
      host: string | null;
      personal: boolean;
      /** Of the team's connection, or for a personal server of the caller's own */
      state: "connected" | "needs_sign_in" | "needs_token" | "failing" | "unused";
      problem: string | null;
      /** What switching accounts takes */
      credentials: "sign_in" | "token" | null;
      /** A sign-in: to `server.publicUrl`, to the loopback address that one's own app knows, or to any loopback address */
      returns_to: "public" | "fixed" | "any";
      /** Each sign-in has a new one. Null without a sign-in */
      account_id: number | null;
      /** Why the last sign-in failed, until another is started */
      sign_in_problem: string | null;
      /** The caller is an owner, or it is personal */
      may_connect: boolean;
      /** Null until the server has been asked */
      tools: number | null;
      /** Who has signed in to a personal one. Empty for a member */
      people: Array<{
        address: string;
        name: string;
      }>;
      link: string | null;
      redirect_uri: string | null;
    };
  };
  /** Finish a sign-in with the address that the browser was sent back to */
  finishSignIn: {
    input: {
      address: string;
    };
    output: {
      id: string;
      description: string;
      /** Null for a program, and for a member unless it is personal */
      host: string | null;
      personal: boolean;
      /** Of the team's connection, or for a personal server of the caller's own */
      state: "connected" | "needs_sign_in" | "needs_token" | "failing" | "unused";
      problem: string | null;
      /** What switching accounts takes */
      credentials: "sign_in" | "token" | null;
      /** A sign-in: to `server.publicUrl`, to the loopback address that one's own app knows, or to any loopback address */
      returns_to: "public" | "fixed" | "any";
      /** Each sign-in has a new one. Null without a sign-in */
      account_id: number | null;
      /** Why the last sign-in failed, until another is started */
      sign_in_problem: string | null;
      /** The caller is an owner, or it is personal */
      may_connect: boolean;
      /** Null until the server has been asked */
      tools: number | null;
      /** Who has signed in to a personal one. Empty for a member */
      people: Array<{
        address: string;
        name: string;
      }>;
    };
  };
  /** Forget a sign-in. The server stays in foyer.yaml */
  disconnectIntegration: {
    input: {
      id: string;
      /** CHANNEL:USER, for someone else's personal connection */
      person?: string;
    };
    output: {
      id: string;
      description: string;
      /** Null for a program, and for a member unless it is personal */
      host: string | null;
      personal: boolean;
      /** Of the team's connection, or for a personal server of the caller's own */
      state: "connected" | "needs_sign_in" | "needs_token" | "failing" | "unused";
      problem: string | null;
      /** What switching accounts takes */
      credentials: "sign_in" | "token" | null;
      /** A sign-in: to `server.publicUrl`, to the loopback address that one's own app knows, or to any loopback address */
      returns_to: "public" | "fixed" | "any";
      /** Each sign-in has a new one. Null without a sign-in */
      account_id: number | null;
      /** Why the last sign-in failed, until another is started */
      sign_in_problem: string | null;
      /** The caller is an owner, or it is personal */
      may_connect: boolean;
      /** Null until the server has been asked */
      tools: number | null;
      /** Who has signed in to a personal one. Empty for a member */
      people: Array<{
        address: string;
        name: string;
      }>;
    };
  };
  /** A server's tools as a checklist. The server is started if they are not known yet */
  listIntegrationTools: {
    input: {
      id: string;
    };
    output: Array<{
      name: string;
      description: string;
      scope: string;
      /** The server's own claim, which grants nothing */
      read_only: boolean;
      /** It works unasked: for members, or on a personal server for the caller */
      allowed: boolean;
      /** A rule denies it, whatever is chosen here */
      denied: boolean;
      /** A wider rule allows it, whatever is chosen here */
      fixed: boolean;
      /** The rules by which it is otherwise for some people, in some chats or for a time */
      exceptions: Array<{
        effect: "allow" | "deny";
        /** A role or an account. Null for anyone */
        who: string | null;
        who_name: string | null;
        /** Null for anywhere */
        where: string | null;
        /** Of the chat or the schedule */
        where_title: string | null;
        until: string | null;
        /** Unticking the tool ends it */
        removable: boolean;
      }>;
      /** How to offer it in a checklist */
      ticked: boolean;
    }>;
  };
  /** Let these tools work unasked, and have the others asked */
  allowIntegrationTools: {
    input: {
      id: string;
      allowed: Array<string>;
      /** Tools to leave as they are. Any other loses what a card allowed it too */
      leave?: Array<string>;
    };
    output: Array<{
      name: string;
      description: string;
      scope: string;
      /** The server's own claim, which grants nothing */
      read_only: boolean;
      /** It works unasked: for members, or on a personal server for the caller */
      allowed: boolean;
      /** A rule denies it, whatever is chosen here */
      denied: boolean;
      /** A wider rule allows it, whatever is chosen here */
      fixed: boolean;
      /** The rules by which it is otherwise for some people, in some chats or for a time */
      exceptions: Array<{
        effect: "allow" | "deny";
        /** A role or an account. Null for anyone */
        who: string | null;
        who_name: string | null;
        /** Null for anywhere */
        where: string | null;
        /** Of the chat or the schedule */
        where_title: string | null;
        until: string | null;
        /** Unticking the tool ends it */
        removable: boolean;
      }>;
      /** How to offer it in a checklist */
      ticked: boolean;
    }>;
  };
  /** Whom the caller acts as */
  whoAmI: {
    input: Record<string, never>;
    output: {
      address: string;
      name: string;
      is_owner: boolean;
      /** They are the server's owner, and have linked no account of a channel yet */
      may_link: boolean;
      device_id: number | null;
      /** Those that they can work in */
      workspaces: Array<string>;
      /** False until an agent has a model to answer with */
      is_set_up: boolean;
      /** The installation's */
      timezone: string;
      /** That of the caller's times and new schedules */
      own_timezone: string;
      /** What they have chosen themselves */
      chosen: {
        timezone: string | null;
        language: "en" | "zh" | null;
      };
      version: string;
    };
  };
  /** Choose the caller's time zone, or the language of Foyer's own messages to them. Null takes a choice back */
  setMyLocale: {
    input: {
      timezone?: string | null;
      language?: "en" | "zh" | null;
    };
    output: {
      timezone: string | null;
      language: "en" | "zh" | null;
    };
  };
  /** Make a one-time code with which a device signs in as the caller, at POST /auth/sign-in */
  inviteDevice: {
    input: Record<string, never>;
    output: {
      code: string;
      expires_at: string;
      public_url: string | null;
    };
  };
  /** Where people are signed in. A member sees their own */
  listDevices: {
    input: Record<string, never>;
    output: Array<{
      id: number;
      label: string;
      person: {
        address: string;
        name: string;
      };
      /** It is the one that asks */
      current: boolean;
      signed_in_at: string;
      last_used_at: string;
    }>;
  };
  /** Sign a device out */
  revokeDevice: {
    input: {
      id: number;
    };
    output: {
      id: number;
      label: string;
      person: {
        address: string;
        name: string;
      };
      /** It is the one that asks */
      current: boolean;
      signed_in_at: string;
      last_used_at: string;
    };
  };
  /** The recipes that are installed, and how each of their pieces stands */
  listRecipes: {
    input: {
      /** Without it, those of every workspace */
      workspace_id?: string | null;
    };
    output: Array<{
      name: string;
      description: string;
      source: string;
      commit: string | null;
      /** What its author wants you to do or know once it is installed */
      notes: string | null;
      workspace_id: string;
      state: "installing" | "installed" | "removing";
      installed_at: string;
      pieces: Array<{
        kind: "instructions" | "skill" | "integration" | "api" | "app" | "action" | "trigger" | "rule" | "schedule" | "secret";
        name: string;
        standing: "unchanged" | "changed" | "gone";
        schedule_id: number | null;
      }>;
    }>;
  };
  /** Install a recipe whole or not at all, if it still is exactly what its preview showed */
  installRecipe: {
    input: {
      /** A git URL or a folder's full path. Without it, `recipes.hub`, or else the recipes that come with Foyer */
      hub?: string;
      /** For git: a branch, a tag or a whole commit id */
      ref?: string;
      /** A name in the hub, a git URL, or the full path of a folder or a zip file */
      source?: string;
      /** In place of source: a zip file, in base64 */
      zip?: string;
      /** The recipe's folder, where the source holds several */
      path?: string;
      inputs?: Record<string, string>;
      /** Without it, "default" */
      workspace_id?: string | null;
      sha256: string;
    };
    output: {
      name: string;
      description: string;
      source: string;
      commit: string | null;
      /** What its author wants you to do or know once it is installed */
      notes: string | null;
      workspace_id: string;
      state: "installing" | "installed" | "removing";
      installed_at: string;
      pieces: Array<{
        kind: "instructions" | "skill" | "integration" | "api" | "app" | "action" | "trigger" | "rule" | "schedule" | "secret";
        name: string;
        standing: "unchanged" | "changed" | "gone";
        schedule_id: number | null;
      }>;
    };
  };
  /** The recipes of a hub */
  browseRecipes: {
    input: {
      /** A git URL or a folder's full path. Without it, `recipes.hub`, or else the recipes that come with Foyer */
      hub?: string;
      /** For git: a branch, a tag or a whole commit id */
      ref?: string;
    };
    output: {
      source: string;
      commit: string | null;
      recipes: Array<{
        name: string;
        description: string;
      }>;
    };
  };
  /** Show a recipe's inputs and, once they are given, all that it would add. It installs nothing */
  previewRecipe: {
    input: {
      /** A git URL or a folder's full path. Without it, `recipes.hub`, or else the recipes that come with Foyer */
      hub?: string;
      /** For git: a branch, a tag or a whole commit id */
      ref?: string;
      /** A name in the hub, a git URL, or the full path of a folder or a zip file */
      source?: string;
      /** In place of source: a zip file, in base64 */
      zip?: string;
      /** The recipe's folder, where the source holds several */
      path?: string;
      inputs?: Record<string, string>;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      name: string;
      description: string;
      source: string;
      commit: string | null;
      /** What its author wants you to do or know once it is installed */
      notes: string | null;
      /** Its recipe.yaml */
      text: string;
      inputs: Array<{
        name: string;
        /** `chats` takes several, with commas between them */
        type: "text" | "chat" | "chats" | "time" | "model" | "secret";
        /** What a form calls it, in place of its name */
        label: string | null;
        description: string;
        /** It has to be given */
        required: boolean;
        default: string | null;
        choices: Array<{
          value: string;
          label: string;
        }>;
        /** As it will be used. Null for a secret */
        value: string | null;
        problem: string | null;
      }>;
      /** All that it adds and asks for. Empty while an input has a problem */
      adds: Array<{
        kind: "instructions" | "skill" | "integration" | "api" | "app" | "action" | "trigger" | "rule" | "schedule" | "secret";
        name: string;
        summary: string;
        detail: string;
        /** A skill's */
        files: Array<{
          path: string;
          size: number;
          script: boolean;
          /** It looks like text, and has at most 1 MB */
          editable: boolean;
          /** Of SKILL.md and of the scripts that are text */
          text: string | null;
        }>;
      }>;
      warnings: Array<string>;
      /** Of its files and of `adds`. Installing takes it. Null while an input has a problem */
      sha256: string | null;
    };
  };
  /** Take back what a recipe added, except what was changed since */
  removeRecipe: {
    input: {
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      removed: Array<{
        kind: "instructions" | "skill" | "integration" | "api" | "app" | "action" | "trigger" | "rule" | "schedule" | "secret";
        name: string;
      }>;
      kept: Array<{
        kind: "instructions" | "skill" | "integration" | "api" | "app" | "action" | "trigger" | "rule" | "schedule" | "secret";
        name: string;
        reason: string;
      }>;
    };
  };
  /** A workspace's setup, or a finished conversation of your own, as the files of a recipe without secrets */
  exportRecipe: {
    input: {
      name: string;
      description?: string;
      /** In place of the workspace: the last conversation of a session of yours */
      session_id?: string;
      /** Or that of your own direct chat, as CHANNEL:USER[:THREAD] */
      chat?: string;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      files: Array<{
        path: string;
        /** In base64 */
        data: string;
        script: boolean;
      }>;
      /** What was left out or changed */
      warnings: Array<string>;
    };
  };
  /** The apps that the caller can open, with every MCP server that brings a surface */
  listApps: {
    input: {
      /** Without it, "default" */
      workspace_id?: string | null;
      /** First start the servers that have never been asked for their tools, for up to 20 seconds */
      discover?: string;
    };
    output: Array<{
      name: string;
      title: string;
      description: string;
      /** Foyer's task board, an MCP server's surface, a URL, or one that was built in the workspace */
      kind: "board" | "server" | "site" | "files";
      url: string | null;
      /** A built app's folder, as the file tools spell it */
      path: string | null;
      /** Its own server */
      mcp: string | null;
      /** All that it needs */
      integrations: Array<string>;
      /** Those that are not connected */
      missing: Array<string>;
      /** The agent's tools that show in it */
      tools: Array<string>;
      problem: string | null;
      /** Removing it removes its server too */
      removes_server: boolean;
    }>;
  };
  /** Add an app of one's own to foyer.yaml: a URL, an MCP server under `mcp`, or both */
  addApp: {
    input: {
      name: string;
      title?: string;
      description?: string;
      url?: string;
      /** Whether the URL can be framed. Without it, the site is asked */
      frame?: boolean;
      mcp?: string;
      needs?: Array<string>;
      allow?: Array<string>;
    };
    output: {
      name: string;
    };
  };
  /** The apps that can be installed by their name */
  listAppCatalogue: {
    input: Record<string, never>;
    output: Array<{
      name: string;
      title: string;
      description: string;
      /** What installing it runs, contacts or allows */
      effects: string;
    }>;
  };
  /** Install an app of the catalogue */
  installApp: {
    input: {
      name: string;
    };
    output: {
      name: string;
    };
  };
  /** Remove an app, with its data and what was allowed to it. A member can remove what they may write */
  removeApp: {
    input: {
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      name: string;
      title: string;
      description: string;
      /** Foyer's task board, an MCP server's surface, a URL, or one that was built in the workspace */
      kind: "board" | "server" | "site" | "files";
      url: string | null;
      /** A built app's folder, as the file tools spell it */
      path: string | null;
      /** Its own server */
      mcp: string | null;
      /** All that it needs */
      integrations: Array<string>;
      /** Those that are not connected */
      missing: Array<string>;
      /** The agent's tools that show in it */
      tools: Array<string>;
      problem: string | null;
      /** Removing it removes its server too */
      removes_server: boolean;
    };
  };
  /** One app, and whether an open surface of it is out of date. No server is asked */
  getApp: {
    input: {
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      name: string;
      title: string;
      description: string;
      /** Foyer's task board, an MCP server's surface, a URL, or one that was built in the workspace */
      kind: "board" | "server" | "site" | "files";
      url: string | null;
      /** A built app's folder, as the file tools spell it */
      path: string | null;
      /** Its own server */
      mcp: string | null;
      /** All that it needs */
      integrations: Array<string>;
      /** Those that are not connected */
      missing: Array<string>;
      /** The agent's tools that show in it */
      tools: Array<string>;
      problem: string | null;
      /** Removing it removes its server too */
      removes_server: boolean;
      /** When it changes, the surface has to be opened again */
      edition: string;
      /** When it changes, there is something new to show */
      showing: string;
    };
  };
  /** An app's entry as it is written */
  getAppSettings: {
    input: {
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      version: string;
      title: string;
      description: string;
      url: string;
      /** Whether the URL is shown in a frame. With `auto`, the site is asked */
      frame: "auto" | "true" | "false";
      mcp: string;
      needs: Array<string>;
      allow: Array<string>;
    };
  };
  /** Change the settings that are sent. An empty one is taken out */
  changeAppSettings: {
    input: {
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
      title?: string;
      description?: string;
      url?: string;
      frame?: "auto" | "true" | "false";
      mcp?: string;
      needs?: Array<string>;
      allow?: Array<string>;
    };
    output: {
      name: string;
    };
  };
  /** The agent's latest call of an app in the caller's own audience, or the task board as it stands */
  getAppShowing: {
    input: {
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      input: Record<string, unknown>;
      result: Record<string, unknown>;
    } | null;
  };
  /** Make an app's surface ready for one frame */
  openApp: {
    input: {
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      /** Of the page that will frame it */
      origin: string;
    };
    output: {
      /** It works once, within a minute. Null for a site that cannot be framed */
      address: string | null;
      /** For the frame's `allow` */
      features: string;
      granted: Array<string>;
      /** What it has declared and runs without */
      unaccepted: Array<string>;
      /** Foyer's host could not reach the site */
      is_unreachable: boolean;
      /** The tool to call, without arguments, when there is nothing to show */
      entry: string | null;
    };
  };
  /** Make a surface's tool call, through the gate. It waits a second for the result */
  callAppTool: {
    input: {
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      /** Also `resources/read` and `resources/list` */
      tool: string;
      arguments?: Record<string, unknown>;
    };
    output: {
      id: number;
      /** The decision or the sign-in that it waits for */
      approval: {
        /** Also the code that people type */
        id: string;
        state: "pending" | "approved" | "declined" | "expired" | "cancelled";
        asker: {
          address: string;
          name: string;
        };
        /** The named token that it was asked with */
        token: string | null;
        chat: {
          address: string;
          title: string;
          thread: string | null;
        };
        /** What is asked, in plain words that can follow “allow” */
        summary: string;
        /** Set when the task waits for a time, a job, helpers or the browser, and needs no decision */
        waits_for: string | null;
        /** Of the first call */
        tool: string;
        /** Set when it waits for this integration to be connected, and not for a decision */
        connect: string | null;
        /** Of the first call */
        arguments: unknown;
        /** All that a yes would run */
        calls: Array<{
          tool: string;
          arguments: unknown;
        }>;
        scope: string;
        resource: string;
        /** All that no rule allows. `scope` and `resource` repeat the first */
        needs: Array<{
          scope: string;
          resource: string;
          /** What a lasting approval allows, unless it is narrowed */
          pattern: string;
        }>;
        /** The arguments as a card shows them: for an edit, a diff */
        detail: string;
        warnings: Array<string>;
        /** For how long the caller can allow it. Empty if they cannot */
        durations: Array<"once" | "task" | "hour" | "day" | "week" | "chat" | "members">;
        /** What the duration `task` allows beyond these calls, in plain words */
        for_task: string;
        duration: "once" | "task" | "hour" | "day" | "week" | "chat" | "members" | null;
        decided_by: string | null;
        /** Why nothing was done, where it was approved and then not run */
        not_run: string | null;
        created_at: string;
        expires_at: string;
        decided_at: string | null;
      } | null;
      /** As MCP has it. Null until the call has ended */
      result: Record<string, unknown> | null;
    };
  };
  /** How one of the caller's surface calls stands. Its result is kept for at least two minutes */
  getAppCall: {
    input: {
      id: number;
    };
    output: {
      id: number;
      /** The decision or the sign-in that it waits for */
      approval: {
        /** Also the code that people type */
        id: string;
        state: "pending" | "approved" | "declined" | "expired" | "cancelled";
        asker: {
          address: string;
          name: string;
        };
        /** The named token that it was asked with */
        token: string | null;
        chat: {
          address: string;
          title: string;
          thread: string | null;
        };
        /** What is asked, in plain words that can follow “allow” */
        summary: string;
        /** Set when the task waits for a time, a job, helpers or the browser, and needs no decision */
        waits_for: string | null;
        /** Of the first call */
        tool: string;
        /** Set when it waits for this integration to be connected, and not for a decision */
        connect: string | null;
        /** Of the first call */
        arguments: unknown;
        /** All that a yes would run */
        calls: Array<{
          tool: string;
          arguments: unknown;
        }>;
        scope: string;
        resource: string;
        /** All that no rule allows. `scope` and `resource` repeat the first */
        needs: Array<{
          scope: string;
          resource: string;
          /** What a lasting approval allows, unless it is narrowed */
          pattern: string;
        }>;
        /** The arguments as a card shows them: for an edit, a diff */
        detail: string;
        warnings: Array<string>;
        /** For how long the caller can allow it. Empty if they cannot */
        durations: Array<"once" | "task" | "hour" | "day" | "week" | "chat" | "members">;
        /** What the duration `task` allows beyond these calls, in plain words */
        for_task: string;
        duration: "once" | "task" | "hour" | "day" | "week" | "chat" | "members" | null;
        decided_by: string | null;
        /** Why nothing was done, where it was approved and then not run */
        not_run: string | null;
        created_at: string;
        expires_at: string;
        decided_at: string | null;
      } | null;
      /** As MCP has it. Null until the call has ended */
      result: Record<string, unknown> | null;
    };
  };
  /** Accept what an app has declared. From a member, it is put to the owners */
  allowApp: {
    input: {
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      permissions: Array<string>;
    };
    output: {
      id: number;
      /** The decision or the sign-in that it waits for */
      approval: {
        /** Also the code that people type */
        id: string;
        state: "pending" | "approved" | "declined" | "expired" | "cancelled";
        asker: {
          address: string;
          name: string;
        };
        /** The named token that it was asked with */
        token: string | null;
        chat: {
          address: string;
          title: string;
          thread: string | null;
        };
        /** What is asked, in plain words that can follow “allow” */
        summary: string;
        /** Set when the task waits for a time, a job, helpers or the browser, and needs no decision */
        waits_for: string | null;
        /** Of the first call */
        tool: string;
        /** Set when it waits for this integration to be connected, and not for a decision */
        connect: string | null;
        /** Of the first call */
        arguments: unknown;
        /** All that a yes would run */
        calls: Array<{
          tool: string;
          arguments: unknown;
        }>;
        scope: string;
        resource: string;
        /** All that no rule allows. `scope` and `resource` repeat the first */
        needs: Array<{
          scope: string;
          resource: string;
          /** What a lasting approval allows, unless it is narrowed */
          pattern: string;
        }>;
        /** The arguments as a card shows them: for an edit, a diff */
        detail: string;
        warnings: Array<string>;
        /** For how long the caller can allow it. Empty if they cannot */
        durations: Array<"once" | "task" | "hour" | "day" | "week" | "chat" | "members">;
        /** What the duration `task` allows beyond these calls, in plain words */
        for_task: string;
        duration: "once" | "task" | "hour" | "day" | "week" | "chat" | "members" | null;
        decided_by: string | null;
        /** Why nothing was done, where it was approved and then not run */
        not_run: string | null;
        created_at: string;
        expires_at: string;
        decided_at: string | null;
      } | null;
      /** As MCP has it. Null until the call has ended */
      result: Record<string, unknown> | null;
    };
  };
  /** What a surface says of itself, for the next turn of one of the caller's sessions */
  setAppContext: {
    input: {
      name: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      session_id: string;
      text: string;
      /** What has happened in it since the last request. Each is told once */
      events?: Array<string>;
    };
    output: Record<string, never>;
  };
  /** The server's folders that are attached to chats, with what their index lacks */
  listAttachedFolders: {
    input: Record<string, never>;
    output: Array<{
      id: string;
      path: string;
      /** `members`, groups by their address, and people by an account */
      for: Array<string>;
      /** Of the first 5 of those. Empty where none is known */
      names: Array<string>;
      read_only: boolean;
      knowledge: boolean;
      git: {
        url: string;
        user: string;
        has_token: boolean;
      } | null;
      is_missing: boolean;
      /** In words that follow the folder's name */
      index_problem: string | null;
      /** The first 50 files that searches miss */
      left_out: Array<{
        path: string;
        problem: string;
      }>;
      left_out_count: number;
      version: string;
    }>;
  };
  /** Attach a folder, or change how it is attached. Its path and its repository are tried first */
  saveAttachedFolder: {
    input: {
      /** Its key in foyer.yaml */
      id: string;
      /** Change the one with that id. Otherwise the id must be new */
      replace?: boolean;
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
      path: string;
      for: Array<string>;
      read_only?: boolean;
      knowledge?: boolean;
      git?: {
        url: string;
        user?: string;
        /** Without one the saved token stays, unless the address changes */
        token?: string;
      };
    };
    output: {
      id: string;
    };
  };
  /** Detach a folder. Its files stay where they are */
  removeAttachedFolder: {
    input: {
      /** Its key in foyer.yaml */
      id: string;
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
    };
    output: {
      id: string;
    };
  };
  /** Look through every indexed folder again, and try the files that were left out */
  reindexFolders: {
    input: Record<string, never>;
    output: Record<string, never>;
  };
  /** The APIs that the agent can call, without their secrets */
  listApis: {
    input: Record<string, never>;
    output: Array<{
      id: string;
      description: string;
      url: string;
      headers: Array<{
        name: string;
        /** Null for a secret */
        value: string | null;
      }>;
      check: string | null;
      certificate: string | null;
      timeout_seconds: number;
      version: string;
    }>;
  };
  /** Add or change an API, once it has answered its check */
  saveApi: {
    input: {
      /** Its key in foyer.yaml */
      id: string;
      /** Change the one with that id. Otherwise the id must be new */
      replace?: boolean;
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
      url: string;
      description?: string;
      /** All of them. One that is left out is removed */
      headers?: Array<{
        name: string;
        /** Empty keeps a secret, unless the address changes */
        value?: string;
        is_secret?: boolean;
      }>;
      /** A path that answers a GET when the credentials are right */
      check?: string;
      /** A PEM file on the server */
      certificate?: string;
      timeout_seconds?: string;
    };
    output: {
      id: string;
    };
  };
  /** Try an API that is saved */
  checkApi: {
    input: {
      /** Its key in foyer.yaml */
      id: string;
    };
    output: {
      id: string;
    };
  };
  /** Take an API out of foyer.yaml, and its secrets out of .env */
  removeApi: {
    input: {
      /** Its key in foyer.yaml */
      id: string;
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
    };
    output: {
      id: string;
    };
  };
  /** Whether the browser is open, and where. As a stream, that and its picture as they change */
  watchBrowser: {
    input: {
      /** For owners: a group's address. Without it, the caller's own browser */
      group?: string;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      open: boolean;
      /** Null while no page of the web is shown */
      url: string | null;
      driver: "agent" | "you" | "other";
      /** Who has taken over */
      driver_name: string | null;
      /** A question of the page's, which frames do not show. Input is ignored until it is answered */
      dialog: {
        /** alert, confirm or prompt */
        kind: string;
        message: string;
      } | null;
      /** Of the page, in the pixels that input is given in */
      width: number;
      height: number;
    };
    event: {
      type: "state";
      state: {
        open: boolean;
        /** Null while no page of the web is shown */
        url: string | null;
        driver: "agent" | "you" | "other";
        /** Who has taken over */
        driver_name: string | null;
        /** A question of the page's, which frames do not show. Input is ignored until it is answered */
        dialog: {
          /** alert, confirm or prompt */
          kind: string;
          message: string;
        } | null;
        /** Of the page, in the pixels that input is given in */
        width: number;
        height: number;
      };
    } | {
      type: "frame";
      /** A JPEG, in base64 */
      data: string;
    } | {
      type: "result";
      result: {
        open: boolean;
        /** Null while no page of the web is shown */
        url: string | null;
        driver: "agent" | "you" | "other";
        /** Who has taken over */
        driver_name: string | null;
        /** A question of the page's, which frames do not show. Input is ignored until it is answered */
        dialog: {
          /** alert, confirm or prompt */
          kind: string;
          message: string;
        } | null;
        /** Of the page, in the pixels that input is given in */
        width: number;
        height: number;
      };
    } | {
      type: "error";
      error: string;
    };
  };
  /** Take the browser over from the agent, and open it if it is closed */
  takeOverBrowser: {
    input: {
      /** For owners: a group's address. Without it, the caller's own browser */
      group?: string;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      open: boolean;
      /** Null while no page of the web is shown */
      url: string | null;
      driver: "agent" | "you" | "other";
      /** Who has taken over */
      driver_name: string | null;
      /** A question of the page's, which frames do not show. Input is ignored until it is answered */
      dialog: {
        /** alert, confirm or prompt */
        kind: string;
        message: string;
      } | null;
      /** Of the page, in the pixels that input is given in */
      width: number;
      height: number;
    };
  };
  /** Give the browser back to the agent */
  handBackBrowser: {
    input: {
      /** For owners: a group's address. Without it, the caller's own browser */
      group?: string;
      /** Without it, "default" */
      workspace_id?: string | null;
    };
    output: {
      open: boolean;
      /** Null while no page of the web is shown */
      url: string | null;
      driver: "agent" | "you" | "other";
      /** Who has taken over */
      driver_name: string | null;
      /** A question of the page's, which frames do not show. Input is ignored until it is answered */
      dialog: {
        /** alert, confirm or prompt */
        kind: string;
        message: string;
      } | null;
      /** Of the page, in the pixels that input is given in */
      width: number;
      height: number;
    };
  };
  /** Go to an address, go back or reload, having taken over */
  navigateBrowser: {
    input: {
      /** For owners: a group's address. Without it, the caller's own browser */
      group?: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      /** "back", "reload", or an address, with https:// unless it says otherwise */
      to: string;
    };
    output: {
      open: boolean;
      /** Null while no page of the web is shown */
      url: string | null;
      driver: "agent" | "you" | "other";
      /** Who has taken over */
      driver_name: string | null;
      /** A question of the page's, which frames do not show. Input is ignored until it is answered */
      dialog: {
        /** alert, confirm or prompt */
        kind: string;
        message: string;
      } | null;
      /** Of the page, in the pixels that input is given in */
      width: number;
      height: number;
    };
  };
  /** Use the mouse and the keyboard, having taken over. Send one request at a time, to keep the order */
  sendBrowserInput: {
    input: {
      /** For owners: a group's address. Without it, the caller's own browser */
      group?: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      events: Array<{
        type: "move";
        x: number;
        y: number;
      } | {
        type: "down" | "up";
        x: number;
        y: number;
        button?: "left" | "middle" | "right";
        /** 2 for the second click of a double click */
        clicks?: number;
      } | {
        type: "wheel";
        x: number;
        y: number;
        dx: number;
        dy: number;
      } | {
        type: "key";
        /** As `KeyboardEvent.key` has it. It is pressed and released */
        key: string;
        modifiers?: Array<"Alt" | "Control" | "Meta" | "Shift">;
      } | {
        type: "text";
        /** Pasted, or composed with an input method */
        text: string;
      }>;
    };
    output: {
      open: boolean;
      /** Null while no page of the web is shown */
      url: string | null;
      driver: "agent" | "you" | "other";
      /** Who has taken over */
      driver_name: string | null;
      /** A question of the page's, which frames do not show. Input is ignored until it is answered */
      dialog: {
        /** alert, confirm or prompt */
        kind: string;
        message: string;
      } | null;
      /** Of the page, in the pixels that input is given in */
      width: number;
      height: number;
    };
  };
  /** Answer the page's alert, confirm or prompt, having taken over */
  answerBrowserDialog: {
    input: {
      /** For owners: a group's address. Without it, the caller's own browser */
      group?: string;
      /** Without it, "default" */
      workspace_id?: string | null;
      accept: boolean;
      text?: string;
    };
    output: {
      open: boolean;
      /** Null while no page of the web is shown */
      url: string | null;
      driver: "agent" | "you" | "other";
      /** Who has taken over */
      driver_name: string | null;
      /** A question of the page's, which frames do not show. Input is ignored until it is answered */
      dialog: {
        /** alert, confirm or prompt */
        kind: string;
        message: string;
      } | null;
      /** Of the page, in the pixels that input is given in */
      width: number;
      height: number;
    };
  };
  /** The named tokens that are not revoked */
  listTokens: {
    input: Record<string, never>;
    output: Array<{
      name: string;
      state: "active" | "expired" | "revoked";
      person: {
        address: string;
        name: string;
      };
      /** Null where the audience is the person's own */
      group: string | null;
      workspace_id: string;
      scopes: Array<string>;
      created_at: string;
      expires_at: string | null;
      last_used_at: string | null;
    }>;
  };
  /** Make a named token */
  createToken: {
    input: {
      name: string;
      /** The most that it can be allowed. `*` works in them */
      scopes: Array<string>;
      /** The owner or member that it acts as, as CHANNEL:USER. Without it, the caller */
      who?: string;
      /** Its audience, by title or address. Without it, the person's own */
      group?: string | null;
      /** Without it, that of the audience's chat */
      workspace_id?: string | null;
      /** Until it expires. Without it, it does not */
      days?: number | null;
    };
    output: {
      name: string;
      state: "active" | "expired" | "revoked";
      person: {
        address: string;
        name: string;
      };
      /** Null where the audience is the person's own */
      group: string | null;
      workspace_id: string;
      scopes: Array<string>;
      created_at: string;
      expires_at: string | null;
      last_used_at: string | null;
      /** It is given only this once */
      secret: string;
    };
  };
  /** Revoke a token, and cancel what it has under way */
  revokeToken: {
    input: {
      name: string;
    };
    output: {
      name: string;
      state: "active" | "expired" | "revoked";
      person: {
        address: string;
        name: string;
      };
      /** Null where the audience is the person's own */
      group: string | null;
      workspace_id: string;
      scopes: Array<string>;
      created_at: string;
      expires_at: string | null;
      last_used_at: string | null;
    };
  };
  /** When and where backups are taken, and those that there are */
  getBackups: {
    input: Record<string, never>;
    output: {
      /** Null while they are switched off */
      schedule: {
        /** A whole path, or one from the home */
        folder: string;
        /** A time of day, or a cron expression */
        when: string;
        when_in_words: string;
        keep: number;
        next_at: string | null;
      } | null;
      version: string;
      timezone: string;
      /** The whole path of where they lie */
      folder: string;
      problem: string | null;
      /** One that was asked for is under way */
      is_taking: boolean;
      /** The newest first */
      backups: Array<{
        name: string;
        at: string;
        bytes: number;
        state: "whole" | "incomplete" | "kept";
      }>;
    };
  };
  /** Take a backup now, and answer when it is written. Hanging up does not stop it */
  takeBackup: {
    input: Record<string, never>;
    output: {
      /** Null while they are switched off */
      schedule: {
        /** A whole path, or one from the home */
        folder: string;
        /** A time of day, or a cron expression */
        when: string;
        when_in_words: string;
        keep: number;
        next_at: string | null;
      } | null;
      version: string;
      timezone: string;
      /** The whole path of where they lie */
      folder: string;
      problem: string | null;
      /** One that was asked for is under way */
      is_taking: boolean;
      /** The newest first */
      backups: Array<{
        name: string;
        at: string;
        bytes: number;
        state: "whole" | "incomplete" | "kept";
      }>;
    };
  };
  /** Say when and where backups are taken and how many are kept, or switch them off */
  setBackupSchedule: {
    input: {
      schedule: {
        folder: string;
        when: string;
        keep: string;
      } | null;
      /** The `version` that was read. If foyer.yaml says something else there by now, the answer is 409 */
      version?: string;
    };
    output: {
      /** Null while they are switched off */
      schedule: {
        /** A whole path, or one from the home */
        folder: string;
        /** A time of day, or a cron expression */
        when: string;
        when_in_words: string;
        keep: number;
        next_at: string | null;
      } | null;
      version: string;
      timezone: string;
      /** The whole path of where they lie */
      folder: string;
      problem: string | null;
      /** One that was asked for is under way */
      is_taking: boolean;
      /** The newest first */
      backups: Array<{
        name: string;
        at: string;
        bytes: number;
        state: "whole" | "incomplete" | "kept";
      }>;
    };
  };
}

export const ROUTES = {
  getHealth: { method: "GET", path: "/healthz" },
  getSetupChoices: { method: "GET", path: "/api/v1/setup/choices" },
  getSetup: { method: "GET", path: "/api/v1/setup" },
  addStarterRules: { method: "POST", path: "/api/v1/setup/rules" },
  saveModel: { method: "POST", path: "/api/v1/setup/models" },
  checkModel: { method: "POST", path: "/api/v1/setup/models/{id}/check" },
  setDefaultModel: { method: "PUT", path: "/api/v1/setup/default-model" },
  listProviderModels: { method: "POST", path: "/api/v1/setup/provider-models" },
  removeModel: { method: "DELETE", path: "/api/v1/setup/models/{id}" },
  startModelSignIn: { method: "POST", path: "/api/v1/setup/model-sign-in" },
  listChannels: { method: "GET", path: "/api/v1/channels" },
  saveChannel: { method: "POST", path: "/api/v1/channels" },
  removeChannel: { method: "DELETE", path: "/api/v1/channels/{id}" },
  restartChannels: { method: "POST", path: "/api/v1/channels/restart" },
  scanChannel: { method: "POST", path: "/api/v1/channels/scans" },
  answerScan: { method: "POST", path: "/api/v1/channels/scans/answers" },
  tryChannel: { method: "POST", path: "/api/v1/channels/{id}/trial" },
  getStatus: { method: "GET", path: "/api/v1/status" },
  getOutbox: { method: "GET", path: "/api/v1/outbox" },
  retryUndelivered: { method: "POST", path: "/api/v1/outbox/{id}/retry" },
  dismissUndelivered: { method: "DELETE", path: "/api/v1/outbox/{id}" },
  listCapabilities: { method: "GET", path: "/api/v1/capabilities" },
  run: { method: "POST", path: "/api/v1/run" },
  listSessionMessages: { method: "GET", path: "/api/v1/sessions/{session_id}/messages" },
  listSessionResults: { method: "GET", path: "/api/v1/sessions/{session_id}/results" },
  getSessionChoices: { method: "GET", path: "/api/v1/sessions/{session_id}/choices" },
  listSessions: { method: "GET", path: "/api/v1/sessions" },
  searchSessions: { method: "GET", path: "/api/v1/sessions/search" },
  listSessionTurns: { method: "GET", path: "/api/v1/sessions/{session_id}/turns" },
  getSessionStep: { method: "GET", path: "/api/v1/sessions/{session_id}/turns/{turn_id}/steps/{number}" },
  renameSession: { method: "PUT", path: "/api/v1/sessions/{session_id}/title" },
  deleteSession: { method: "DELETE", path: "/api/v1/sessions/{session_id}" },
  rateAnswer: { method: "PUT", path: "/api/v1/sessions/{session_id}/turns/{turn_id}/rating" },
  watchEvents: { method: "GET", path: "/api/v1/events" },
  downloadFile: { method: "GET", path: "/api/v1/files/content" },
  listPlaces: { method: "GET", path: "/api/v1/places" },
  listFiles: { method: "GET", path: "/api/v1/files" },
  uploadFile: { method: "POST", path: "/api/v1/files" },
  deleteFile: { method: "DELETE", path: "/api/v1/files" },
  previewFile: { method: "GET", path: "/api/v1/files/preview" },
  previewDocument: { method: "GET", path: "/api/v1/files/document" },
  moveFile: { method: "POST", path: "/api/v1/files/move" },
  makeFolder: { method: "POST", path: "/api/v1/files/folder" },
  deleteFolder: { method: "DELETE", path: "/api/v1/files/folder" },
  listApprovals: { method: "GET", path: "/api/v1/approvals" },
  getApproval: { method: "GET", path: "/api/v1/approvals/{id}" },
  approve: { method: "POST", path: "/api/v1/approvals/{id}/approve" },
  deny: { method: "POST", path: "/api/v1/approvals/{id}/deny" },
  listRules: { method: "GET", path: "/api/v1/rules" },
  addRule: { method: "POST", path: "/api/v1/rules" },
  previewRevocation: { method: "GET", path: "/api/v1/rules/{id}/revocation" },
  revokeRule: { method: "DELETE", path: "/api/v1/rules/{id}" },
  updateRule: { method: "PUT", path: "/api/v1/rules/{id}" },
  listScopes: { method: "GET", path: "/api/v1/scopes" },
  checkPermission: { method: "GET", path: "/api/v1/permission" },
  findNames: { method: "GET", path: "/api/v1/names" },
  listAudit: { method: "GET", path: "/api/v1/audit" },
  exportAudit: { method: "GET", path: "/api/v1/audit.jsonl" },
  getUsage: { method: "GET", path: "/api/v1/usage" },
  getBudgets: { method: "GET", path: "/api/v1/budgets" },
  setBudgets: { method: "PUT", path: "/api/v1/budgets" },
  listPrices: { method: "GET", path: "/api/v1/prices" },
  setPrice: { method: "PUT", path: "/api/v1/prices/{id}" },
  listActivity: { method: "GET", path: "/api/v1/activity" },
  getActivity: { method: "GET", path: "/api/v1/activity/{id}" },
  getActivityStep: { method: "GET", path: "/api/v1/activity/{id}/steps/{step_id}" },
  stopActivity: { method: "POST", path: "/api/v1/activity/{id}/stop" },
  getReport: { method: "GET", path: "/api/v1/report" },
  getReportDelivery: { method: "GET", path: "/api/v1/report/delivery" },
  searchMemory: { method: "GET", path: "/api/v1/memory/search" },
  saveMemory: { method: "POST", path: "/api/v1/memory" },
  readMemory: { method: "GET", path: "/api/v1/memory/entry" },
  correctMemory: { method: "PUT", path: "/api/v1/memory/entry" },
  forgetMemory: { method: "DELETE", path: "/api/v1/memory/entry" },
  reindex: { method: "POST", path: "/api/v1/memory/reindex" },
  browseMemory: { method: "GET", path: "/api/v1/memory/tree" },
  openMemoryFile: { method: "GET", path: "/api/v1/memory/file" },
  saveMemoryFile: { method: "PUT", path: "/api/v1/memory/file" },
  deleteMemoryFile: { method: "DELETE", path: "/api/v1/memory/file" },
  getGroupInstructions: { method: "GET", path: "/api/v1/chats/{address}/instructions" },
  setGroupInstructions: { method: "PUT", path: "/api/v1/chats/{address}/instructions" },
  listSchedules: { method: "GET", path: "/api/v1/schedules" },
  createSchedule: { method: "POST", path: "/api/v1/schedules" },
  getSchedule: { method: "GET", path: "/api/v1/schedules/{id}" },
  updateSchedule: { method: "PUT", path: "/api/v1/schedules/{id}" },
  deleteSchedule: { method: "DELETE", path: "/api/v1/schedules/{id}" },
  pauseSchedule: { method: "POST", path: "/api/v1/schedules/{id}/pause" },
  resumeSchedule: { method: "POST", path: "/api/v1/schedules/{id}/resume" },
  runSchedule: { method: "POST", path: "/api/v1/schedules/{id}/runs" },
  listScheduleRuns: { method: "GET", path: "/api/v1/schedules/{id}/runs" },
  listTriggerRuns: { method: "GET", path: "/api/v1/triggers/{name}/runs" },
  testWebhook: { method: "POST", path: "/api/v1/triggers/{name}/runs" },
  previewSchedule: { method: "GET", path: "/api/v1/schedules/preview" },
  previewWatch: { method: "POST", path: "/api/v1/schedules/preview" },
  getScheduleChoices: { method: "GET", path: "/api/v1/schedules/choices" },
  listWebhooks: { method: "GET", path: "/api/v1/triggers" },
  createWebhook: { method: "POST", path: "/api/v1/triggers" },
  getWebhook: { method: "GET", path: "/api/v1/triggers/{name}" },
  updateWebhook: { method: "PUT", path: "/api/v1/triggers/{name}" },
  deleteWebhook: { method: "DELETE", path: "/api/v1/triggers/{name}" },
  replaceWebhookSecret: { method: "POST", path: "/api/v1/triggers/{name}/secret" },
  pauseWebhook: { method: "POST", path: "/api/v1/triggers/{name}/pause" },
  resumeWebhook: { method: "POST", path: "/api/v1/triggers/{name}/resume" },
  getConfiguredWatch: { method: "GET", path: "/api/v1/triggers/{name}/watch" },
  updateConfiguredWatch: { method: "PUT", path: "/api/v1/triggers/{name}/watch" },
  deleteConfiguredWatch: { method: "DELETE", path: "/api/v1/triggers/{name}/watch" },
  listPeople: { method: "GET", path: "/api/v1/people" },
  admitPerson: { method: "POST", path: "/api/v1/people" },
  admitGroupPeople: { method: "POST", path: "/api/v1/chats/{address}/admit" },
  linkAccounts: { method: "POST", path: "/api/v1/people/{who}/links" },
  unlinkAccount: { method: "DELETE", path: "/api/v1/people/{who}/links" },
  removePerson: { method: "DELETE", path: "/api/v1/people/{who}" },
  getPerson: { method: "GET", path: "/api/v1/people/{who}" },
  searchPeople: { method: "GET", path: "/api/v1/directory" },
  nameApprover: { method: "PUT", path: "/api/v1/people/{who}/approves" },
  undoDecline: { method: "DELETE", path: "/api/v1/people/{who}/refusal" },
  previewErasure: { method: "GET", path: "/api/v1/people/{who}/data" },
  erasePerson: { method: "DELETE", path: "/api/v1/people/{who}/data" },
  exportPerson: { method: "GET", path: "/api/v1/people/{who}/data.jsonl" },
  downloadPerson: { method: "GET", path: "/api/v1/people/{who}/data.zip" },
  listGroups: { method: "GET", path: "/api/v1/chats" },
  getGroup: { method: "GET", path: "/api/v1/chats/{address}" },
  approveGroup: { method: "PUT", path: "/api/v1/chats/{address}" },
  withdrawGroup: { method: "DELETE", path: "/api/v1/chats/{address}" },
  undoWithdrawal: { method: "DELETE", path: "/api/v1/chats/{address}/refusal" },
  restoreGroup: { method: "POST", path: "/api/v1/chats/{address}/restore" },
  postMessage: { method: "POST", path: "/api/v1/chats/{address}/messages" },
  listUnclaimedFolders: { method: "GET", path: "/api/v1/folders" },
  giveFolder: { method: "POST", path: "/api/v1/folders/give" },
  listWorkspaces: { method: "GET", path: "/api/v1/workspaces" },
  createWorkspace: { method: "POST", path: "/api/v1/workspaces" },
  updateWorkspace: { method: "PUT", path: "/api/v1/workspaces/{id}" },
  removeWorkspace: { method: "DELETE", path: "/api/v1/workspaces/{id}" },
  bindChat: { method: "PUT", path: "/api/v1/chats/{address}/workspace" },
  getTeamInstructions: { method: "GET", path: "/api/v1/workspaces/{id}/instructions" },
  saveTeamInstructions: { method: "PUT", path: "/api/v1/workspaces/{id}/instructions" },
  getImport: { method: "GET", path: "/api/v1/chats/{address}/import" },
  startImport: { method: "PUT", path: "/api/v1/chats/{address}/import" },
  cancelImport: { method: "DELETE", path: "/api/v1/chats/{address}/import" },
  importHistory: { method: "POST", path: "/api/v1/chats/{address}/import" },
  listSkills: { method: "GET", path: "/api/v1/skills" },
  installSkill: { method: "POST", path: "/api/v1/skills" },
  previewSkill: { method: "POST", path: "/api/v1/skills/preview" },
  getSkill: { method: "GET", path: "/api/v1/skills/{name}" },
  changeSkill: { method: "PUT", path: "/api/v1/skills/{name}" },
  removeSkill: { method: "DELETE", path: "/api/v1/skills/{name}" },
  writeSkill: { method: "POST", path: "/api/v1/skills/write" },
  openSkillFile: { method: "GET", path: "/api/v1/skills/{name}/file" },
  saveSkillFile: { method: "PUT", path: "/api/v1/skills/{name}/file" },
  listIntegrations: { method: "GET", path: "/api/v1/integrations" },
  addIntegration: { method: "POST", path: "/api/v1/integrations" },
  listServices: { method: "GET", path: "/api/v1/integrations/catalogue" },
  putIntegration: { method: "PUT", path: "/api/v1/integrations/{id}" },
  removeIntegration: { method: "DELETE", path: "/api/v1/integrations/{id}" },
  getIntegrationSettings: { method: "GET", path: "/api/v1/integrations/{id}/settings" },
  changeIntegrationSettings: { method: "PUT", path: "/api/v1/integrations/{id}/settings" },
  connectIntegration: { method: "POST", path: "/api/v1/integrations/{id}/connect" },
  finishSignIn: { method: "POST", path: "/api/v1/integrations/sign-ins" },
  disconnectIntegration: { method: "POST", path: "/api/v1/integrations/{id}/disconnect" },
  listIntegrationTools: { method: "GET", path: "/api/v1/integrations/{id}/tools" },
  allowIntegrationTools: { method: "PUT", path: "/api/v1/integrations/{id}/tools" },
  whoAmI: { method: "GET", path: "/api/v1/me" },
  setMyLocale: { method: "POST", path: "/api/v1/me/locale" },
  inviteDevice: { method: "POST", path: "/api/v1/devices" },
  listDevices: { method: "GET", path: "/api/v1/devices" },
  revokeDevice: { method: "DELETE", path: "/api/v1/devices/{id}" },
  listRecipes: { method: "GET", path: "/api/v1/recipes" },
  installRecipe: { method: "POST", path: "/api/v1/recipes" },
  browseRecipes: { method: "POST", path: "/api/v1/recipes/browse" },
  previewRecipe: { method: "POST", path: "/api/v1/recipes/preview" },
  removeRecipe: { method: "DELETE", path: "/api/v1/recipes/{name}" },
  exportRecipe: { method: "POST", path: "/api/v1/recipes/export" },
  listApps: { method: "GET", path: "/api/v1/apps" },
  addApp: { method: "POST", path: "/api/v1/apps" },
  listAppCatalogue: { method: "GET", path: "/api/v1/app-catalogue" },
  installApp: { method: "POST", path: "/api/v1/app-catalogue/{name}/install" },
  removeApp: { method: "DELETE", path: "/api/v1/apps/{name}" },
  getApp: { method: "GET", path: "/api/v1/apps/{name}" },
  getAppSettings: { method: "GET", path: "/api/v1/apps/{name}/settings" },
  changeAppSettings: { method: "PUT", path: "/api/v1/apps/{name}/settings" },
  getAppShowing: { method: "GET", path: "/api/v1/apps/{name}/showing" },
  openApp: { method: "POST", path: "/api/v1/apps/{name}/open" },
  callAppTool: { method: "POST", path: "/api/v1/apps/{name}/calls" },
  getAppCall: { method: "GET", path: "/api/v1/app-calls/{id}" },
  allowApp: { method: "POST", path: "/api/v1/apps/{name}/allow" },
  setAppContext: { method: "PUT", path: "/api/v1/apps/{name}/context" },
  listAttachedFolders: { method: "GET", path: "/api/v1/attached-folders" },
  saveAttachedFolder: { method: "POST", path: "/api/v1/attached-folders" },
  removeAttachedFolder: { method: "DELETE", path: "/api/v1/attached-folders/{id}" },
  reindexFolders: { method: "POST", path: "/api/v1/attached-folders/reindex" },
  listApis: { method: "GET", path: "/api/v1/apis" },
  saveApi: { method: "POST", path: "/api/v1/apis" },
  checkApi: { method: "POST", path: "/api/v1/apis/{id}/check" },
  removeApi: { method: "DELETE", path: "/api/v1/apis/{id}" },
  watchBrowser: { method: "GET", path: "/api/v1/browser" },
  takeOverBrowser: { method: "POST", path: "/api/v1/browser/take-over" },
  handBackBrowser: { method: "POST", path: "/api/v1/browser/hand-back" },
  navigateBrowser: { method: "POST", path: "/api/v1/browser/navigate" },
  sendBrowserInput: { method: "POST", path: "/api/v1/browser/input" },
  answerBrowserDialog: { method: "POST", path: "/api/v1/browser/dialog" },
  listTokens: { method: "GET", path: "/api/v1/tokens" },
  createToken: { method: "POST", path: "/api/v1/tokens" },
  revokeToken: { method: "DELETE", path: "/api/v1/tokens/{name}" },
  getBackups: { method: "GET", path: "/api/v1/backups" },
  takeBackup: { method: "POST", path: "/api/v1/backups" },
  setBackupSchedule: { method: "PUT", path: "/api/v1/backups/schedule" },
} as const;
