#compdef callgrove
# Commands, options and their choices are read from --help, so they cannot drift.

local program=${~words[1]} command line name value text action MATCH MBEGIN MEND
local -a commands specs match mbegin mend

commands=(${(f)"$($program --help 2>/dev/null | sed -n '/^  callgrove [a-z]/{N;s/^  callgrove \([a-z]*\).*\n */\1:/p}')"})
if (( CURRENT > 2 && ${commands[(I)${(b)words[2]}:*]} )); then
    command=$words[2]
    shift words
    (( CURRENT-- ))
fi

for line in ${(f)"$($program $command --help 2>/dev/null)"}; do
    [[ $line =~ '^  (-.,|   ) (--[^ ]+) ([^ ]*) +(.*)$' ]] || continue
    local letter=${match[1]//[ ,]} name=$match[2] value=$match[3] text=$match[4]
    if [[ $text =~ '^[a-z-]+((,| or) [a-z-]+)+$' ]]; then
        action="(${${text/ or / }//,})"
        [[ $value == *,... ]] && action="_values -s , value ${action//[()]}"
    else
        case $value in
        FILE) action=_files ;;
        DIR*) action='_files -/' ;;
        PID*) action=_pids ;;
        *) action=' ' ;;
        esac
    fi
    text="[${text//\]/\\]}]${value:+:$value:$action}"
    specs+=("*$name${value:+=}$text" ${letter:+"*$letter${value:++}$text"})
done

case $command in
record | top) _arguments -S $specs '*:: :_normal' ;;
annotate) _arguments -S $specs '1:function:()' '*:profile:_files' ;;
'') _arguments -S $specs '1: :{_describe command commands; _files}' '*:profile:_files' ;;
*) _arguments -S $specs '*:file:_files' ;;
esac
