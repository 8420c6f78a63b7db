# Write this computer's address in a file named .env, as in ANYWHEEL_ADVERTISE=192.168.1.20. Then:
#   docker compose up -d && docker compose logs hub
# docs/reference/remote.md is the manual.
name: anywheel

x-hub: &hub
  build:
    context: .
    target: hub
  restart: unless-stopped
  environment:
    ANYWHEEL_ADVERTISE: ${ANYWHEEL_ADVERTISE:-}
    ANYWHEEL_LANG: ${ANYWHEEL_LANG:-en}
  ports:
    - "8890:8890/tcp" # phones' pages
    - "8890:8890/udp" # the phone app
    - "8893:8893/tcp" # the same pages over HTTPS
    # These three take no key. Keep 127.0.0.1 in front of them.
    - "127.0.0.1:8891:8891/tcp" # the stream
    - "127.0.0.1:8892:8892/tcp" # requests
    - "127.0.0.1:8894:8894/tcp" # this computer's pages: dashboard, lesson and /stream
  volumes:
    - settings:/settings
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # it rotates

services:
  hub:
    <<: *hub
    profiles: [""] # only when no profile is chosen, since hub-microbit takes the same ports

  hub-microbit:
    <<: *hub
    profiles: [microbit]
    command: [anywheel, hub, --in-container, --serial, /dev/ttyACM0]
    devices:
      - ${ANYWHEEL_MICROBIT:-/dev/ttyACM0}:/dev/ttyACM0
    group_add:
      - ${ANYWHEEL_MICROBIT_GROUP:-20} # the number of the device's group on the host

  apk:
    profiles: [apk]
    build:
      context: .
      target: apk
    stdin_open: true # it asks you to accept the Android SDK's licence
    tty: true
    volumes:
      - ./phone_app/bin:/anywheel/phone_app/bin
      - android-tools:/root
      - android-build:/anywheel/phone_app/.buildozer

volumes:
  settings:
  android-tools:
  android-build:
