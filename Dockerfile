# Any Debian or Ubuntu image will do as BASE.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
RUN apt-get update -qq && apt-get install -y -qq --no-install-recommends gcc libc6-dev make pkg-config
WORKDIR /src
COPY . .
ARG CFLAGS=-O2
RUN make install-build-packages \
    && make -j"$(nproc)" build/gridsweepd \
    && sh config/package/image-root.sh build/gridsweepd /image

# Only the daemon and the libraries that it loads: no shell and no package manager.
FROM scratch
COPY --from=build /image/ /
USER 65532:65532
# STATE_DIRECTORY gives way to GRIDSWEEP_DATABASE, where GRIDSWEEP_DATA_DIR would clash with it.
ENV PATH=/usr/bin \
    GRIDSWEEP_LISTEN=0.0.0.0:8080 \
    GRIDSWEEP_MAPS=/usr/share/gridsweep/maps \
    STATE_DIRECTORY=/data \
    CREDENTIALS_DIRECTORY=/run/secrets
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["gridsweepd", "--health-check"]
ENTRYPOINT ["gridsweepd"]
