# shellcheck shell=bash
# Completion for tileplan and tileplan-editor. The options come from --help, so they cannot fall behind.

_tileplan() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 verb=() words
    [[ $program == *tileplan-editor ]] || verb=("${COMP_WORDS[1]}")
    # Bash makes three words of --target=dav.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    case $previous in
    --target) words="dav-3510 dav-2201 dav-2002 dav-1001 dav-3002 dav-3003 dav-3113 dav-5102" ;;
    --dialect) words="tilelang tilelang-ascend ascend-c tbe" ;;
    --format) words="tilelang tilelang-ascend ascend-c plan markdown" ;;
    explain) words=$("$program" explain 2>/dev/null | cut -d' ' -f1) ;;
    --spelling) words="offsets addresses" ;;
    --unlimit) words="UB L1 L0A L0B L0C" ;;
    --pool) words="UB L1 L0A L0B L0C SS BT FB" ;;
    --kernel | --base | --call | -D | -S | --pin | --free | --versions | --keep | --*alias | --*share | --*apart | --*wait | --time-limit)
        compopt +o default
        return
        ;;
    *)
        if [[ ${#verb[@]} -gt 0 && $COMP_CWORD -eq 1 ]]; then
            words="list check export fit sweep grow diff explain --help --version"
        elif [[ $current == -* ]]; then
            words=$("$program" "${verb[@]}" --help 2>/dev/null | grep -oE '^ +(-h,)?-[-a-zA-Z]+' | sed 's/-h,//')
        else
            return
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _tileplan tileplan tileplan-editor
