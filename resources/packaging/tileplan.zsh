#compdef tileplan tileplan-editor

local -a common writing against
common=(
    '--help[show the options]'
    '--kernel[the kernel, if the file has several]:name:'
    '--call[judge only this call of the kernel]:number:'
    '--source[the source of a plan file]:file:_files'
    '*-D[the value of a parameter]:NAME=VALUE:'
    '*-I[a folder of Ascend C headers]:folder:_directories'
    '--dialect[read the file in this dialect]:dialect:(tilelang tilelang-ascend ascend-c tbe)'
    '--target[the chip]:target:(dav-3510 dav-2201 dav-2002 dav-1001 dav-3002 dav-3003 dav-3113 dav-5102)'
    '*:file:_files'
)
[[ $words[2] == (list|diff) ]] || common+=(
    '*--pin[pin a buffer]:NAME=OFFSET:'
    '*--free[remove a pin]:name:'
    '*--versions[declare a version count]:NAME=N:'
    '*--keep[lock a buffer]:name:'
    '*--unlimit[lift the budget of each loop in a pool]:pool:(UB L1 L0A L0B L0C)'
    '*--alias[one piece of data under several names]:A,B:'
    '*--share[vouch for shared bytes]:A,B:'
    '*--apart[buffers that may share no byte]:A,B:'
    '*--wait[add the waits that buffers need]:A,B:'
    '*'{--no-alias,--no-share,--no-apart,--no-wait}'[remove that tie]:A,B:'
)
against=('--against[compare with the output of the compiler]:file:_files')
writing=(
    '(--write)--diff[print the change to the source]'
    '(--diff)--write[make the change in the source]'
    '--with-values[also write the -D values]'
    '--symbolic[write offsets as expressions of the sizes]'
    '--spelling[the name of the pinning call]:spelling:(offsets addresses)'
)

if [[ $service == tileplan-editor ]]; then
    _arguments $common $against '--screenshot[save the window]:file:_files' '--export-image[save the rulers]:file:_files'
elif ((CURRENT == 2)); then
    compadd -- list check export fit sweep grow diff explain --help --version
else
    shift words
    ((CURRENT--))
    case $words[1] in
    list) _arguments $common --json ;;
    check) _arguments $common $against --json --all --summary --no-hints ;;
    export)
        _arguments $common $writing $against --force '-o:file:_files' --overwrite \
            '--format:format:(tilelang tilelang-ascend ascend-c plan markdown)'
        ;;
    fit) _arguments $common $writing --json --no-hints --keep-order '--pool:pool:' '--time-limit:seconds:' ;;
    diff) _arguments $common --json '--base[compare with this git revision]:revision:' ;;
    explain) compadd -- ${${(f)"$($service explain)"}%% *} ;;
    sweep) _arguments $common --json --fit '*-S[a parameter and its values]:NAME=V1,V2:' ;;
    grow) _arguments $common --json '--time-limit:seconds:' '*-S[a parameter and its values]:NAME=V1,V2:' ;;
    esac
fi
