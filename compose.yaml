services:
  foyer:
    build: .
    restart: unless-stopped
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - data:/data
    mem_limit: 2g
    pids_limit: 2048
    stop_grace_period: 20s
    cap_drop: [ALL]
    security_opt:
      - no-new-privileges:true
      # The shell's sandbox and Chromium's need namespaces, which Docker's defaults forbid. These lines allow
      # them, and thin the wall between the container and its host. Without them the shell is off.
      # - seccomp=unconfined
      # - apparmor=unconfined
      # - systempaths=unconfined
    logging:
      driver: local

volumes:
  data:
