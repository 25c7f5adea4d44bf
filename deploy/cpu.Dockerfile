# Every service, on the CPU.
# From the repository's root: docker build -f deploy/cpu.Dockerfile -t ktrans-cpu:0.1.0 .
FROM python:3.14-slim-bookworm AS build
COPY . /source
RUN /source/deploy/install.sh cpu /opt/ktrans

FROM python:3.14-slim-bookworm
RUN apt-get update && apt-get install --yes --no-install-recommends \
        fonts-noto-cjk fonts-noto-cjk-extra fonts-lxgw-wenkai fonts-liberation2 fonts-dejavu-core fonts-open-sans \
        fonts-crosextra-carlito fonts-crosextra-caladea fonts-lato fonts-roboto-unhinted fonts-cmu fonts-comic-neue \
    && rm -r /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --home-dir /tmp ktrans \
    && install --directory --owner ktrans --group ktrans /data /models
COPY --from=build /opt/ktrans /opt/ktrans
# With glibc's default of many arenas, a threaded service's memory creeps up.
ENV PATH=/opt/ktrans/bin:$PATH HOME=/tmp KTRANS_STORE=/data HF_HOME=/models/hub MALLOC_ARENA_MAX=2
USER 10001:10001
ENTRYPOINT ["ktrans"]
CMD ["serve"]
