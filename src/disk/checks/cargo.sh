#!/bin/sh
# Stands in for Cargo, which has no variables for these two things. `cargo test` must name each
# test, and in an experiment it must go on past a target that fails.
if [ "${1-}" = test ] || [ "${1-}" = t ]; then
    first=$1
    shift
    for word; do
        shift
        case $word in
            -q | --quiet) ;;
            --no-fail-fast) [ -n "${CCC_EXPERIMENT-}" ] || set -- "$@" "$word" ;;
            *) set -- "$@" "$word" ;;
        esac
    done
    set -- "$first" ${CCC_EXPERIMENT:+--no-fail-fast} "$@"
fi
exec "$CCC_CARGO" "$@"
