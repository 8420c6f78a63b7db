# The hub as a service, and the tools that build the phone app. docs/reference/remote.md is the manual.

FROM debian:12-slim AS apk
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates
WORKDIR /anywheel
COPY constraints.txt ./
COPY scripts scripts
COPY phone_app phone_app
ENV BUILDOZER_WARN_ON_ROOT=0
CMD ["sh", "scripts/build_apk.sh"]

FROM debian:12-slim AS hub
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates python3 python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin anywheel \
    && install -d -o anywheel -g anywheel -m 700 /settings
COPY . /source
RUN python3 -m venv /opt/anywheel \
    && /opt/anywheel/bin/pip install --quiet --no-cache-dir -c /source/constraints.txt "/source/hub[microbit,monitor]" \
    && ln -s anywheel-hub /opt/anywheel/bin/anywheel
ENV PATH=/opt/anywheel/bin:/usr/bin:/bin LANG=C.UTF-8 ANYWHEEL_CONFIG_DIR=/settings ANYWHEEL_USB=0
USER 10001:10001
VOLUME /settings
# Only the phones' ports. 8891, 8892 and 8894 take no key, so `docker run -P` must not publish them.
EXPOSE 8890/tcp 8890/udp 8893/tcp
HEALTHCHECK --interval=30s --timeout=10s --start-period=15s CMD ["anywheel", "health"]
CMD ["anywheel", "hub", "--in-container"]
