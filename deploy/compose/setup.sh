#!/usr/bin/env bash
# Gives a farm its certificate, and leaves a token and a copy of the certificate
# in CREDENTIALS/ROLE for each role that needs them. What exists is kept.
#
#   setup.sh DATA CREDENTIALS HOSTNAME...
set -euo pipefail

data=$1
credentials=$2
shift 2

if [[ ! -e $data/tls/cert.pem ]]; then
  eyebake-server cert --data "$data" "$@"
fi

for role in admin viewer worker; do
  folder=$credentials/$role
  # Readable by all: Prometheus runs as another user, and each container mounts
  # only its own role's folder.
  install -D -m 644 "$data/tls/cert.pem" "$folder/cert.pem"
  if [[ ! -s $folder/token ]]; then
    eyebake-server token add "compose-$role" --role "$role" --data "$data" >"$folder/token"
  fi
done
