# shellcheck shell=bash
# Completion for cosim in bash. Where cosim offers nothing, bash offers files.
_cosim() {
    local word words=()
    # bash parts --option=value at the equals sign.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word == = ]] || words+=("$word")
    done
    mapfile -t COMPREPLY < <("$1" --complete "${words[@]}" "${COMP_WORDS[COMP_CWORD]#=}" 2>/dev/null)
}
complete -o default -F _cosim cosim
