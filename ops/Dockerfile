# From the repository's root: docker build -f ops/Dockerfile -t sagwan .
FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/sagwan \
    && /opt/sagwan/bin/pip install --no-cache-dir --constraint requirements.lock \
        ".[postgres,nats,oidc,s3,xlsx]"

FROM python:3.11-slim
COPY --from=build /opt/sagwan /opt/sagwan
RUN useradd --uid 10001 --home-dir /data --create-home sagwan
USER 10001
WORKDIR /data
VOLUME /data
ENV PATH=/opt/sagwan/bin:$PATH SAGWAN_HOST=0.0.0.0 SAGWAN_PORT=8700 SAGWAN_DB=/data/sagwan.db
EXPOSE 8700
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(f\"http://127.0.0.1:{os.environ['SAGWAN_PORT']}/readyz\")"]
# No shell stands in between, so SIGTERM reaches the server, and it drains.
ENTRYPOINT ["sagwan"]
CMD ["serve"]
