# shellcheck shell=bash
# The program knows its own commands and flags.
eval "$(eyebake completion)"
