# fish completion for callgrove. Commands, options and their choices are read from --help, so they cannot drift.

function __callgrove_add_options --argument-names condition
    for line in (callgrove $argv[2..] --help)
        set -l parts (string match -r -- '^  (?:-| )(.)[, ] --(\S+) (\S*) +(.*)$' $line); or continue
        set -l flags -l $parts[3] -d $parts[5]
        test $parts[2] != ' '; and set -a flags -s $parts[2]
        if test -n "$parts[4]"; and string match -qr -- '^[a-z-]+((,| or) [a-z-]+)+$' $parts[5]
            set -a flags -x -a (string replace -ar -- ',| or\b' '' $parts[5])
        else if string match -qr -- '^(FILE|DIR)' $parts[4]
            set -a flags -r
        else if string match -qr -- '^[A-Z]' $parts[4]
            set -a flags -x
        end
        complete -c callgrove -n $condition $flags
    end
end

set -l commands
for pair in (callgrove --help | sed -n '/^  callgrove [a-z]/{N;s/^  callgrove \([a-z]*\).*\n */\1:/p}')
    set -l parts (string split -m 1 : $pair)
    set -a commands $parts[1]
    complete -c callgrove -n 'test (count (commandline -opc)) = 1' -a $parts[1] -d $parts[2]
    __callgrove_add_options "__fish_seen_subcommand_from $parts[1]" $parts[1]
end
__callgrove_add_options "not __fish_seen_subcommand_from $commands"
functions -e __callgrove_add_options
