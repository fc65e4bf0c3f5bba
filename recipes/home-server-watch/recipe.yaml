version: 1
name: home-server-watch
description: Checks this machine's disks, memory and systemd units, and speaks only when something is wrong.

inputs:
  to:
    type: chat
    description: Who is told
  when:
    type: time
    description: How often it checks. Each check asks the model
    default: every 3 hours
  disk_limit:
    description: How full a disk may be
    default: 85%

actions:
  server-disk:
    description: Show how full this server's disks are
    run: [df, -h, -l, -x, tmpfs, -x, devtmpfs, -x, squashfs, -x, efivarfs]
  server-memory:
    description: Show this server's free memory and swap
    run: [free, -m]
  server-units:
    description: List this server's failed systemd units
    run: [systemctl, --failed, --no-pager, --plain]

schedules:
  Server watch:
    when: ${when}
    to: ${to}
    monitor: |
      Check this server. With tool_call and no arguments, run action_server-disk, action_server-memory and action_server-units.
      These are problems: a disk that is more than ${disk_limit} full, less than a tenth of the memory "available", a failed unit, and a check that could not run.
      Report each problem in one line, with its figures and what to try first.
      Stay silent if there is none, or if your last report named the same ones and none has become clearly worse.
      If your last report named a problem that is now gone, say so once.
    allow: [action.server-disk, action.server-memory, action.server-units]
    # A check that was missed says nothing that the next one will not.
    graceMinutes: 60
    budget: { tokensPerDay: 300000 }

permissions:
  - { allow: action.server-disk, who: owner }
  - { allow: action.server-memory, who: owner }
  - { allow: action.server-units, who: owner }

notes: |
  It needs Linux with systemd. Send /run server-disk in a chat to try an action, or ask the agent how the server is doing.
  It runs on the machine that it watches, so it cannot tell you that this machine is down.
