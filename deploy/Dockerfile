# The three programs in one image. From the repository's root:
#   docker build -f deploy/Dockerfile -t eyebake .

FROM debian:12-slim AS build
WORKDIR /src
COPY . .
RUN ./dev package

FROM debian:12-slim
# curl is for health checks.
RUN --mount=from=build,source=/src/build,target=/build \
    apt-get update \
    && apt-get install -y --no-install-recommends curl /build/*.deb \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 7420 --user-group --home-dir /var/lib/eyebake eyebake \
    && install -d -o eyebake -g eyebake /var/lib/eyebake \
       /credentials/admin /credentials/viewer /credentials/worker
USER 7420:7420
EXPOSE 7420 7421
CMD ["eyebake-server", "--data", "/var/lib/eyebake", "--listen", "0.0.0.0:7420", "--http", "0.0.0.0:7421"]
