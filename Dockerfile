# A server that runs as an ordinary user, with no extra privilege. docs/hosting/running-the-server.md has the commands.
ARG BASE=debian:12-slim
FROM $BASE

# What bots may be built and run with. For Java, say, add default-jdk-headless.
ARG TOOLS="g++ make"
RUN apt-get update \
  && apt-get install --yes --no-install-recommends python3-venv tini $TOOLS \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --create-home swoop

COPY . /src
RUN python3 -m venv /opt/swoop \
  && /opt/swoop/bin/pip install --no-cache-dir --constraint /src/constraints.txt /src numba
ENV PATH=/opt/swoop/bin:$PATH

USER swoop
WORKDIR /home/swoop
EXPOSE 8000
# tini collects the processes that a killed referee leaves, which would otherwise be zombies.
ENTRYPOINT ["tini", "--", "arena"]
CMD ["serve", "--host", "0.0.0.0"]
