# Process 1 of every container. It runs each line of standard input as a step, and ends when the
# harness hangs up. No signal from inside the container can touch process 1.

newline='
'
exec 3<&0
ulimit -c 0 # asked of Podman, this would replace all the limits that it is configured with
# Loading a locale is a good part of the time that a small tool takes, once for each case.
own_locale=${LC_ALL-}
export LC_ALL=C

count_kills() {
    kills=0
    for file in /sys/fs/cgroup/memory.events /sys/fs/cgroup/memory/memory.oom_control; do
        [ -r $file ] && while read -r key value; do [ "$key" = oom_kill ] && kills=$value; done <$file
    done
}
count_kills
first_kills=$kills # not 0 where the container has no count of its own

# Ends a step on both streams with a token that the harness made for this step alone.
mark() {
    kills=0
    [ "$2" = 0 ] || count_kills
    echo "$1 $2 $kills"
    echo "$1 " >&2
}

# Runs a program with its arguments. The harness is silent meanwhile, so a read that returns means
# that it died. If memory runs out, the kernel is told to pick the command.
launch() {
    { read -r _ <&3; kill -9 -1; } >/dev/null 2>&1 &
    watchdog=$!
    (
        { echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null
        LC_ALL=$own_locale && [ "$LC_ALL" ] || unset LC_ALL
        eval "$exports"
        cd /tmp/work && exec "$@"
    ) <"$input" 3<&-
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

# /nonexistent is the user's home to programs that ask /etc/passwd, as Java does.
save() (
    cd / && for file in tmp/* tmp/.[!.]* nonexistent/* nonexistent/.[!.]* dev/shm/*; do
        { [ -e "$file" ] || [ -L "$file" ]; } && printf '%s\n' "$file"
    done | tar -cf - -T -
)

# Fails if the container cannot be made as good as new.
wipe() {
    { kill -9 -1; } 2>/dev/null
    for folder in /tmp /nonexistent /dev/shm; do
        rm -rf $folder/* $folder/.[!.]* $folder/..?* || return
    done
    [ "$(list_kernel_state)" ] && ipcrm -a 2>/dev/null
    [ "$(list_kernel_state)$(list_volumes)" = "$new_volumes" ] && mkdir /tmp/work
}

# If these fail, unread bytes would be taken for steps.
unpack() { head -c "$1" | tar -xf - -C / || exit; }
receive() { head -c "$1" >"$2" || exit; }
receive_folder() { rm -rf "$2" && mkdir "$2" && head -c "$1" | tar -xf - -C "$2" || exit; }

is_own() { [ -r "$1" ] && [ ! -L "$1" ] && { [ -d "$1" ] || { [ -f "$1" ] && [ ! -x "$1" ]; }; }; }

copy_fetched() {
    for folder in tmp nonexistent; do
        (cd "$1/$folder" && ls -A | tar -cf - -T -) | tar -xf - -C /$folder || return
    done
}

# A program cannot set ctime back. Writing through mmap may not move it, so data is summed too.
# Without GNU find this says something new each time, and so everything is always restored.
list_files() {
    find "$@" -mindepth 1 -path "$case_file" -prune -o -printf '%p %C@\n' \
        -type f ! -perm -100 -exec cksum {} + 2>&1 ||
        { read -r new </proc/sys/kernel/random/uuid && echo "$new"; }
}

# An image's volumes are writable too.
list_volumes() { [ -z "$volumes" ] || eval "list_files $volumes"; }

# These change if a case so much as makes a file and removes it again, or changes its data's mode.
list_times() {
    eval "set -- $volumes"
    find /tmp /nonexistent /dev/shm /dev/mqueue "$@" "$case_file" -maxdepth 0 \
        -type d -printf '%C@ ' -o -printf '%m ' 2>&1
}

no_ipc() {
    for file in /proc/sysvipc/shm /proc/sysvipc/sem /proc/sysvipc/msg; do
        { read -r _ && read -r _ && return 1; } 2>/dev/null <$file
    done
    return 0
}

# What outlives a process without being a file: shared memory, queues, closed connections, and the
# count of memory kills, which would be held against the next case that fails.
list_kernel_state() {
    count_kills
    [ $kills = $first_kills ] || echo "kills $kills"
    no_ipc || cat /proc/sysvipc/*
    for file in /dev/mqueue/* /dev/mqueue/.[!.]*; do [ -e "$file" ] && echo "$file"; done
    { read -r _ && read -r _ _ open _ _ _ closing _; } </proc/net/sockstat
    [ "$open$closing" = 00 ] || echo "connections $open $closing"
}

list_traces() { list_kernel_state && list_volumes && list_files /tmp /nonexistent /dev/shm; }

# The mode, size, time and path of all but folders, in the working folder and named after the input.
# A path may hold a newline but never `//`, so that ends each. What is unreadable is opened up.
list_entries() (
    cd /tmp || exit
    for root in work case*; do
        if [ -e "$root" ] || [ -L "$root" ]; then set -- "$@" "$root"; fi
    done
    [ $# = 0 ] || find "$@" \
        -type d ! -perm -500 -exec chmod u+rwx {} \; -o \
        ! -type d -exec stat -c '%f %s %y %n//' {} + \
        -type f ! -perm -400 -exec chmod u+r {} +
)

sum_links() {
    for link; do
        target=$(readlink "$link" && echo .) && printf %s "$target" | sha256sum || return
    done
}

has_daemons() {
    for file in /proc/[0-9]*/stat; do
        read -r stat <"$file" && case ${stat##*) } in [!Z]\ 1\ *) return ;; esac
    done 2>/dev/null
    false
}

# `read` takes a byte at a time, so a long script comes as a payload.
run_script() { eval "$(head -c "$1")"; }

while IFS= read -r step; do eval "$step"; done
