# The OCR service alone, on the paddleocr package. It draws nothing, so it has no fonts.
# From the repository's root: docker build -f deploy/paddleocr.Dockerfile -t ktrans-paddleocr:0.1.0 .
FROM python:3.14-slim-bookworm AS build
COPY . /source
RUN /source/deploy/install.sh paddleocr /opt/ktrans

FROM python:3.14-slim-bookworm
RUN useradd --uid 10001 --no-create-home --home-dir /tmp ktrans \
    && install --directory --owner ktrans --group ktrans /data /models
COPY --from=build /opt/ktrans /opt/ktrans
ENV KTRANS_PADDLEOCR=hub
# With glibc's default of many arenas, a threaded service's memory creeps up.
ENV PATH=/opt/ktrans/bin:$PATH HOME=/tmp KTRANS_STORE=/data HF_HOME=/models/hub MALLOC_ARENA_MAX=2
USER 10001:10001
ENTRYPOINT ["ktrans"]
CMD ["serve", "ocr"]
