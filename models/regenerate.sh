#!/usr/bin/env bash
# Makes a shipped model again, with the built-in archives that come from it, and puts them in the checkout.
#
#   models/regenerate.sh NAME [WORK_FOLDER]   make one; an interrupted run goes on where it was
#   models/regenerate.sh --list               the names, and what each costs
#   models/regenerate.sh --recipe NAME        the last fit's recipe, with its inputs, which the model must record
#   models/regenerate.sh EGAROUCID LOGBOOK GOMOCUP [WORK_FOLDER]   make all
#
# The public archives are given by variables:
#   EGAROUCID  the folder 0000_egaroucid_6_3_0_lv11   (Reversi)
#   LOGBOOK    Logistello's logbook.gam.gz            (Reversi)
#   GOMOCUP    gomocup2024-freestyle15.zip            (Gomoku)
# EVALSMITH names a program to use in place of a new build, and THREADS limits its threads.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

# In minutes of one core. The larger Reversi models share their data, which is 60 of each one's minutes.
costs="reversi-net 90
reversi-tables 65
reversi-tiny 5
gomoku 10
amazons 10
amazons-10 10
nogo 40"

fail() { echo "$1" >&2 && exit 1; }
run() { [ -n "$dry" ] || "$EVALSMITH" "$1" "${game[@]}" "${@:2}" ${THREADS:+--threads "$THREADS"}; }

# step FILE COMMAND ARGUMENT...
step() { [ -e "$1" ] || run "${@:2}" --out "$1" --resume; }

# archive NAME VARIABLE: links a public archive into the work folder.
archive() {
    [ -n "$dry" ] || [ -e "$1" ] && return
    [ -e "${!2:-}" ] || fail "set $2 to the full path of its archive; the top of $0 says which that is"
    ln -s "$(realpath "${!2}")" "$1"
}

# from_history FILE COMMIT MODEL SHA256
from_history() {
    [ -n "$dry" ] || [ -e "$1" ] && return
    git -C "$root" show "$2:models/weights/$3.esm" >"$1.tmp"
    [ "$(shasum -a 256 <"$1.tmp")" = "$4  -" ] || fail "$3 of $2 is not $4"
    mv "$1.tmp" "$1"
}

# fit FILE RECIPE "INPUT WEIGHT ..." ARGUMENT...
fit() {
    local out=$1 recipe=$2 inputs settings=() arguments=("${@:4}") index
    read -r -d '' -a inputs <<<"$3" || true
    for index in "${!arguments[@]}"; do
        [ "${arguments[index]}" != --set ] || settings+=(--set "${arguments[index + 1]}")
    done
    last_recipe=$("$EVALSMITH" recipe "$recipe" "${settings[@]}" --set fit.built_in_opening=false)
    last_recipe+=$(printf '\n[[input]]\npath = "%s"\nweight = %s\n' "${inputs[@]}")
    [ -n "$dry" ] || echo "$last_recipe" >"${out%.esm}.toml"
    step "$out" train --recipe "${out%.esm}.toml" --memory 4000 "${@:4}"
}

# opening FILE MODEL PLY DEPTH UNTIL GAMES GAME_DEPTH: every position to a ply, and the starts of well-played games.
opening() {
    step "tree-$1" label --opening "$3" --oracle "model=$2,depth=$4"
    step "lines-$1" selfplay --model "$2" --until "$5" --games "$6" --depth "$7" --seed 70
    [ -n "$dry" ] || cat "tree-$1" "lines-$1" >"$1"
}

# accuracy_set FILE MODEL GAMES SHARE OFF_PATH GAME_DEPTH ORACLE: games of a seed that no fit sees, on and off their paths.
accuracy_set() {
    step "games-$1.txt" selfplay --model "$2" --games "$3" --depth "$6" --seed 13
    # Only the moves, since `label` would keep the scores of self-play.
    [ -n "$dry" ] || sed '1d; s/ |.*//' "games-$1.txt" >"moves-$1.txt"
    step "on-$1" label "moves-$1.txt" --share "$4" --oracle "model=$2,$7"
    step "off-$1" label "moves-$1.txt" --off-path "$5" --keep-moves --oracle "model=$2,$7"
    [ -n "$dry" ] || cat "on-$1" "off-$1" >"$1"
}

# ship FILE...: models, and built-in archives.
ship() {
    local file
    for file in "$@"; do
        [ -n "$dry" ] || cp "$file" "$root/$([[ $file = *.esm ]] && echo models/weights || echo data/starter)/"
    done
}

# off_path ROUND MODEL SEED: what a search meets. Weak games open with up to 46 random moves.
off_path() {
    local oracle=model=$2,depth=3,exact=9,hash=1
    step "weak-$1.txt.gz" selfplay --model "$2" --games 500000 --depth 3 --exact 11 --random 2-46 --seed "${3}1"
    step "off-strong-$1.txt.gz" label egaroucid --off-path 5 --empties 6-41 --oracle "$oracle" --seed "${3}2"
    step "off-weak-$1.txt.gz" label "weak-$1.txt.gz" --off-path 14 --empties 8-54 --candidates 2 --model "$2" \
        --oracle "$oracle" --seed "${3}3"
}

reversi_start() {
    game=(reversi)
    archive egaroucid EGAROUCID
    from_history released-net.esm 6e1ec29 reversi-net dff5df21ef6318e56bf2f3fcae58bf6d20de16197e983bd119dc79e085709c87
    opening opening-1.txt.gz released-net.esm 6 8 20 1500 6
}

# The released net labels a first round of data. A net that has learned from that labels a second.
reversi_data() {
    reversi_start
    archive logbook.gam.gz LOGBOOK
    off_path 1 released-net.esm 6
    data="weak-1.txt.gz 1 off-strong-1.txt.gz 1 off-weak-1.txt.gz 1 logbook.gam.gz 1"
    fit first.esm reversi-net "egaroucid 1 $data opening-1.txt.gz 2" --from released-net.esm --epochs 2
    off_path 2 first.esm 7
    opening reversi-opening.txt.gz first.esm 6 14 20 1500 9
    data+=" weak-2.txt.gz 1 off-strong-2.txt.gz 1 off-weak-2.txt.gz 1 reversi-opening.txt.gz 4"
}

make_reversi_net() {
    reversi_data
    fit reversi-net.esm reversi-net "egaroucid 1 $data" --from first.esm
    ship reversi-net.esm
}

make_reversi_tables() {
    reversi_data
    fit reversi-tables.esm reversi-tables "egaroucid 1 $data" --epochs 3
    ship reversi-tables.esm
}

# So few weights need few games.
make_reversi_tiny() {
    local games='egaroucid/00000[01]?.txt'
    reversi_start
    step weak-few.txt.gz selfplay --model released-net.esm --games 40000 --depth 2 --exact 10 --random 2-46 --seed 91
    step off-few.txt.gz label "$games" --off-path 5 --empties 6-41 --oracle model=released-net.esm,depth=3,exact=9,hash=1
    fit reversi-tiny.esm reversi-tiny "$games 1 weak-few.txt.gz 1 off-few.txt.gz 1 opening-1.txt.gz 8"
    ship reversi-tiny.esm
}

make_gomoku() {
    game=(gomoku)
    archive gomocup.zip GOMOCUP
    step gomoku-0.txt selfplay --model gomoku-hand --games 2000 --depth 4 --seed 30
    fit gomoku-1.esm gomoku-tables "gomoku-0.txt 1 gomocup.zip 1"
    step gomoku.txt.gz selfplay --model gomoku-1.esm --games 4000 --depth 5 --seed 31
    fit gomoku-2.esm gomoku-tables "gomoku.txt.gz 1 gomocup.zip 1"
    step gomoku-2.txt selfplay --model gomoku-2.esm --games 7000 --depth 5 --seed 32
    fit gomoku.esm gomoku-tables "gomoku.txt.gz 1 gomoku-2.txt 1 gomocup.zip 1"
    step gomoku-accuracy.txt.gz selfplay --model gomoku.esm --games 24 --depth 10 --seed 33
    ship gomoku.esm gomoku{,-accuracy}.txt.gz
}

make_amazons() {
    game=(amazons)
    step amazons-0.txt selfplay --model amazons-hand --games 2000 --depth 2 --seed 41
    fit amazons-1.esm amazons-tables "amazons-0.txt 1"
    step amazons.txt.gz selfplay --model amazons-1.esm --games 3000 --depth 3 --seed 42
    step amazons-1.txt selfplay --model amazons-1.esm --games 5200 --depth 3 --seed 42
    fit amazons-net.esm amazons-net "amazons-0.txt 1 amazons-1.txt 1"
    step amazons-accuracy.txt.gz selfplay --model amazons-net.esm --games 24 --depth 7 --seed 43
    fit amazons.esm amazons-tables "amazons-0.txt 1 amazons-1.txt 1"
    ship amazons.esm amazons{,-accuracy}.txt.gz
}

make_amazons_10() {
    game=(amazons --size 10)
    step amazons-10.txt.gz selfplay --model amazons-hand --games 700 --depth 1 --seed 51
    fit amazons-10.esm amazons-tables "amazons-10.txt.gz 1"
    step amazons-10-accuracy.txt.gz selfplay --model amazons-10.esm --games 6 --depth 6 --seed 53
    ship amazons-10.esm amazons-10{,-accuracy}.txt.gz
}

make_nogo() {
    game=(nogo)
    run improve --dir nogo --rounds 30
    last_recipe=$("$EVALSMITH" recipe nogo-tables --set fit.built_in_opening=false)
    [ -n "$dry" ] || cp nogo/best.esm nogo.esm
    step nogo.txt.gz selfplay --model nogo.esm --games 5000 --depth 2 --seed 81
    opening nogo-opening.txt.gz nogo.esm 2 3 10 500 3
    accuracy_set nogo-accuracy.txt.gz nogo.esm 100 0.08 5 2 nodes=300000
    ship nogo.esm nogo{,-opening,-accuracy}.txt.gz
}

dry='' names=${1:-} work=${2:-}
case $names in
--list) awk '{ printf "%-16s%3d minutes of one core\n", $1, $2 }' <<<"$costs" && exit ;;
--recipe) dry=yes names=${2:-} work= ;;
*) [ $# -lt 3 ] || export EGAROUCID=$1 LOGBOOK=$2 GOMOCUP=$3 names=all work=${4:-} ;;
esac
[ "$names" != all ] || names=$(cut -d ' ' -f 1 <<<"$costs")
for name in ${names:-none}; do
    grep -q "^$name " <<<"$costs" || fail "give one of: $(cut -d ' ' -f 1 <<<"$costs" | xargs)"
done
for variable in EGAROUCID LOGBOOK GOMOCUP; do
    [ ! -e "${!variable:-}" ] || printf -v "$variable" %s "$(realpath "${!variable}")"
done
if [ -z "${EVALSMITH:-}" ]; then
    cargo build --release --manifest-path "$root/Cargo.toml"
    EVALSMITH=$root/target/release/evalsmith
fi
if [ -z "$dry" ]; then
    mkdir -p "${work:=$root/target/regenerate}"
    cd "$work"
fi
for name in $names; do
    [ -n "$dry" ] || echo "$name takes about $(sed -n "s/^$name //p" <<<"$costs") minutes of one core, from nothing" >&2
    "make_${name//-/_}"
done
[ -z "$dry" ] || echo "$last_recipe"
