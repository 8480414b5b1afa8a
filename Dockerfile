FROM python:3.11-slim AS build
WORKDIR /src
RUN apt-get update -qq && apt-get install -qq --no-install-recommends npm
COPY . .
# py-rattler only fetches the embedded Postgres, and a container is given its servers.
RUN python -m venv /opt/ari \
 && /opt/ari/bin/pip install --no-cache-dir --constraint constraints.txt '.[s3]' \
 && /opt/ari/bin/pip uninstall --yes py-rattler setuptools pip

FROM python:3.11-slim
COPY --from=build /opt/ari /opt/ari
RUN useradd --uid 10001 --user-group --home-dir /tmp ari \
 && install --directory --owner ari --group ari /export /backups
ENV PATH=/opt/ari/bin:$PATH ARI_HOME=/tmp/ari
USER 10001:10001
WORKDIR /etc/ari
ENTRYPOINT ["ari"]
