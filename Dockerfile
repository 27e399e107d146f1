# Two images: `browser` is `app` with Chromium. compose.yaml runs them; see docs/deployment.md.

FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv
COPY . /source
RUN UV_PROJECT_ENVIRONMENT=/opt/ledgerlane \
    uv sync --project /source --no-dev --no-editable --compile-bytecode --no-cache

FROM python:3.11-slim-bookworm AS base
RUN useradd --create-home --uid 10001 ledgerlane \
    && install --directory --owner ledgerlane --mode 700 /data /data/files
COPY --from=build /opt/ledgerlane /opt/ledgerlane
ENV PATH=/opt/ledgerlane/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    LEDGERLANE_HOME=/data \
    LEDGERLANE_HOST=0.0.0.0 \
    LOG_FORMAT=json
USER ledgerlane
WORKDIR /home/ledgerlane
# The embedding model and pg_dump, which each new container would otherwise download again.
RUN python -c "from invoices.embeddings import embed; embed('rent')" \
    && python -c "from config.servers.programs import program; program('pg_dump')" \
    && rm -rf .cache/ledgerlane/downloads
ENTRYPOINT ["ledgerlane"]

FROM base AS browser
USER root
RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium fonts-liberation \
    && rm -rf /var/lib/apt/lists/*
USER ledgerlane
CMD ["worker", "browser"]

FROM base AS app
EXPOSE 8000
CMD ["web"]
