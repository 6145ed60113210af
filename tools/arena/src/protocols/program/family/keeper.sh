# Runs its arguments as a program, and adopts that program's orphans. Descriptor 3 is a socket to the referee.

# The program may signal its whole group, and so does the kernel if the referee dies while the program is paused.
trap '' HUP INT TERM PIPE

# The watcher. The socket closes when the referee dies, and then it kills the keeper's children until none is left.
(
    exec <&3 >/dev/null 2>&1
    read -r _
    read -r self _ </proc/self/stat
    found=yes
    while [ "$found" ]; do
        found=
        for stat in /proc/[0-9]*/stat; do
            read -r line <"$stat" || continue
            pid=${line%% *}
            # The state and the parent follow the name, which is in brackets.
            set -- ${line##*) }
            [ "$2" = $$ ] && [ "$pid" != "$self" ] && kill -KILL "$pid" && found=yes
        done
    done
) &
watcher=$!

exec 4<&0
(
    trap - HUP INT TERM PIPE
    exec "$@" <&4 3>&- 4<&-
) &
exec </dev/null >&3 2>/dev/null 4<&-
echo "$watcher"
wait $!
echo $?
wait
