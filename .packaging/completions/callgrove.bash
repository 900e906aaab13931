# bash completion for callgrove. Commands, options and their choices are read from --help, so they cannot drift.
# shellcheck shell=bash disable=SC2207

_callgrove()
{
    local program=${1/#\~/$HOME} current=$2 previous=$3 commands command='' help line
    commands=$("$program" --help 2>/dev/null | sed -n 's/^  callgrove \([a-z]\+\) .*/\1/p')
    ((COMP_CWORD > 1)) && command=$(grep -xF -- "${COMP_WORDS[1]}" <<<"$commands")
    help=$("$program" ${command:+"$command"} --help 2>/dev/null)

    # bash makes three words of --option=value.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $previous =~ ^--?[[:alnum:]][[:alnum:]-]*$ ]] &&
        line=$(grep -E -m1 -- "^  ($previous, --[^ ]+|(-.,|   ) $previous) [A-Z]" <<<"$help")

    local choices='[A-Z][^ ]* +([a-z-]+((,| or) [a-z-]+)+)$'
    COMPREPLY=()
    if [[ $previous == -- && $command == @(record|top) ]]; then
        COMPREPLY=($(compgen -c -- "$current"))
    elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
        return
    elif [[ $line =~ $choices ]]; then
        local words=${BASH_REMATCH[1]/ or / }
        COMPREPLY=($(compgen -P "${current%"${current##*,}"}" -W "${words//,/}" -- "${current##*,}"))
    elif [[ -z $line && $current == -* ]]; then
        COMPREPLY=($(compgen -W "$(sed -n 's/^  .\{3\} \(--[^ ]\+\).*/\1/p' <<<"$help")" -- "$current"))
    elif ((COMP_CWORD == 1)); then
        compopt -o filenames
        mapfile -t COMPREPLY < <(compgen -f -W "$commands" -- "$current")
    fi
}

complete -o default -F _callgrove callgrove
