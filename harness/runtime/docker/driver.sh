# Process 1 of every container. It runs each line of standard input as a step, and ends when the
# harness hangs up. No signal from inside the container can touch process 1.

newline='
'
exec 3<&0
# Loading a locale is a good part of the time that a small tool takes, once for each case.
own_locale=${LC_ALL-}
export LC_ALL=C

# Ends a step on both streams with a token that the harness made for this step alone.
mark() {
    kills=0
    for file in /sys/fs/cgroup/memory.events /sys/fs/cgroup/memory/memory.oom_control; do
        [ "$2" != 0 ] && [ -r $file ] &&
            while read -r key value; do [ "$key" = oom_kill ] && kills=$value; done <$file
    done
    echo "$1 $2 $kills"
    echo "$1" >&2
}

# Runs a program with its arguments. The harness is silent meanwhile, so a read that returns means
# that it died. If memory runs out, the kernel is told to pick the command.
launch() {
    { read -r _ <&3; kill -9 -1; } >/dev/null 2>&1 &
    watchdog=$!
    (
        { echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null
        LC_ALL=$own_locale && [ "$LC_ALL" ] || unset LC_ALL
        cd /tmp/work && exec "$@"
    ) </dev/null 3<&-
    status=$?
    { kill -9 $watchdog; wait $watchdog; } 2>/dev/null
    return $status
}

launch_and_sweep() {
    launch "$@"
    { kill -9 -1; } 2>/dev/null
    return $status
}

# What a set-up leaves running must not write into the output of later steps.
launch_and_leave() {
    launch "$@" >/tmp/.setup.log 2>&1
    tail -c 65536 /tmp/.setup.log >&2
    return $status
}

wipe() {
    { kill -9 -1; } 2>/dev/null
    rm -rf /tmp/* /tmp/.[!.]* /tmp/..?* /dev/shm/* /dev/shm/.[!.]* && mkdir /tmp/work
}

# If these two fail, unread bytes would be taken for steps.
unpack() { head -c "$1" | tar -xmf - -C /tmp || exit; }
receive() { head -c "$1" >"$2" || exit; }

is_plain() { [ -f "$1" ] && [ -r "$1" ] && [ ! -L "$1" ]; }

# A program cannot set ctime back. du starts in half the time of ls, but BusyBox's has no --time.
list_files() {
    TZ=UTC0 du -abl --time=ctime --time-style=full-iso /tmp /dev/shm 2>/dev/null ||
        TZ=UTC0 ls -lARnc --full-time /tmp /dev/shm
}

list_daemons() {
    for file in /proc/[0-9]*/stat; do
        read -r stat <"$file" && case ${stat##*) } in [!Z]\ 1\ *) echo "${stat%% *}" ;; esac
    done 2>/dev/null
    df -P /tmp | tail -n 1
}

while IFS= read -r step; do eval "$step"; done
