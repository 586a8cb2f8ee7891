#!/bin/bash
# Bash completion. It asks the program for its words, so that it needs no list of its own.

_fenceline() {
    local program=$1 word=$2 before=$3 words
    if [ "$word" = = ]; then
        word=
    elif [ "$before" = = ]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if [ "$COMP_CWORD" = 1 ]; then
        words="--help --version $("$program" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')"
    elif [[ $word == -* ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    elif [[ $before =~ ^(-m|--model|--source-model|--allowed-by|models)$ ||
        (${COMP_WORDS[1]} = compare && $before != -*) ]]; then
        words=$("$program" models | cut -d ' ' -f 1)
    elif [ "$before" = --target ]; then
        words=$("$program" targets | cut -d ' ' -f 1)
    elif [[ $before =~ ^--[a-z-]+$ ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n "s/^  $before=\([a-z|]*\) .*/\1/p" | tr '|' ' ')
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words:-}" -- "$word")
}

complete -o default -F _fenceline fenceline
