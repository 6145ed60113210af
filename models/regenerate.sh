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

# In minutes of one core. The small net and the tables share their data, which is 25 of each one's minutes.
costs="reversi-net 150
reversi-small 50
reversi-tables 35
reversi-tiny 5
gomoku 150
gomoku-renju 80
amazons 80
amazons-10 100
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

# home FILE: where the checkout keeps a model or a built-in archive.
home() {
    case $1 in
    reversi-small.esm) echo "models/small/$1" ;;
    *.esm) echo "models/weights/$1" ;;
    *) echo "data/starter/$1" ;;
    esac
}

# from_history FILE COMMIT SHIPPED_FILE SHA256
from_history() {
    [ -n "$dry" ] || [ -e "$1" ] && return
    git -C "$root" show "$2:$(home "$3")" >"$1.tmp"
    [ "$(shasum -a 256 <"$1.tmp")" = "$4  -" ] || fail "$3 of $2 is not $4"
    mv "$1.tmp" "$1"
}

# set_recipe RECIPE "INPUT WEIGHT ..." SETTING...
set_recipe() {
    local inputs
    read -r -d '' -a inputs <<<"$2" || true
    last_recipe=$("$EVALSMITH" recipe "$1" "${@:3}" --set fit.built_in_opening=false)
    last_recipe+=$(printf '\n[[input]]\npath = "%s"\nweight = %s\n' "${inputs[@]}")
}

# fit FILE RECIPE "INPUT WEIGHT ..." ARGUMENT...
fit() {
    local out=$1 recipe=$2 settings=() arguments=("${@:4}") index
    for index in "${!arguments[@]}"; do
        [ "${arguments[index]}" != --set ] || settings+=(--set "${arguments[index + 1]}")
    done
    set_recipe "$recipe" "$3" "${settings[@]}"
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

# starter FILE GAMES COUNT: the first games of an archive.
starter() { [ -n "$dry" ] || gzip -dcf "$2" | sed -n "1,$(($3 + 1))p" | gzip -9n >"$1"; }

# rounds FOLDER FIRST LAST [FILE]: the games and labels of those rounds of `improve`, and one more file of each, as inputs.
rounds() {
    local round file
    for round in $(seq "$2" "$3"); do
        for file in games labels "${@:4}"; do echo "$1/round-$round/$file.txt.gz 1"; done
    done
}

# ship FILE...: models, and built-in archives.
ship() {
    local file
    for file in "$@"; do
        [ -n "$dry" ] || cp "$file" "$root/$(home "$file")"
    done
}

# off_path ROUND MODEL SEED GAMES [PER_STRONG_GAME PER_WEAK_GAME]: what a search meets.
# Weak games open with up to 46 random moves.
off_path() {
    local oracle=model=$2,depth=3,exact=9,hash=1
    step "weak-$1.txt.gz" selfplay --model "$2" --games "$4" --depth 3 --exact 11 --random 2-46 --seed "${3}1"
    step "off-strong-$1.txt.gz" label egaroucid --off-path "${5:-5}" --empties 6-41 --oracle "$oracle" --seed "${3}2"
    step "off-weak-$1.txt.gz" label "weak-$1.txt.gz" --off-path "${6:-14}" --empties 8-54 --candidates 2 --model "$2" \
        --oracle "$oracle" --seed "${3}3"
}

reversi_archives() {
    game=(reversi)
    archive egaroucid EGAROUCID
    archive logbook.gam.gz LOGBOOK
}

reversi_start() {
    from_history released-net.esm 6e1ec29 reversi-net.esm dff5df21ef6318e56bf2f3fcae58bf6d20de16197e983bd119dc79e085709c87
    opening opening-1.txt.gz released-net.esm 6 8 20 1500 6
}

# The released net labels a first round of data. A net that has learned from that labels a second.
reversi_teacher() {
    reversi_start
    off_path 1 released-net.esm 6 500000
    data="egaroucid 1 weak-1.txt.gz 1 off-strong-1.txt.gz 1 off-weak-1.txt.gz 1 logbook.gam.gz 1"
    fit first.esm reversi-net "$data opening-1.txt.gz 2" --from released-net.esm --set fit.epochs=2
    off_path 2 first.esm 7 500000
    opening reversi-opening.txt.gz first.esm 7 13 20 3000 9
    data+=" weak-2.txt.gz 1 off-strong-2.txt.gz 1 off-weak-2.txt.gz 1 reversi-opening.txt.gz 4"
    fit teacher.esm reversi-net "$data" --from first.esm --set fit.epochs=10 --set fit.patience=10 --set net.weight_decay=0.002
}

# The teacher labels a third round.
make_reversi_net() {
    reversi_archives
    [ -e teacher.esm ] || reversi_teacher
    off_path 3 teacher.esm 8 400000
    step early.txt.gz selfplay --model teacher.esm --until 32 --games 30000 --depth 6 --seed 85
    data="egaroucid 1 logbook.gam.gz 1 weak-3.txt.gz 1 off-strong-3.txt.gz 1 off-weak-3.txt.gz 1 early.txt.gz 2"
    data+=" reversi-opening.txt.gz 4"
    fit reversi-net.esm reversi-net "$data" --from teacher.esm --set fit.epochs=1 --set fit.opening_share=0.5 \
        --set net.learning_rate=0.1 --set net.weight_decay=0.001
    step reversi.txt.gz selfplay --model teacher.esm --games 25000 --depth 4 --exact 12 --seed 81
    accuracy_set reversi-accuracy.txt.gz teacher.esm 150 0.1 4 4 depth=16,exact=21
    ship reversi-net.esm reversi{,-opening,-accuracy}.txt.gz
}

# The shipped net labels for the smaller models.
distilled_data() {
    reversi_archives
    from_history large.esm 3f0541d reversi-net.esm 15655597e8535cebd10b23857f517d54e9d11dca9eedc9e29ab77d246d51b1af
    from_history searched-opening.txt.gz 3f0541d reversi-opening.txt.gz \
        6048f440f6a4f36d2849c3a3586abec83d680f24ca042263d00b6e3247eb6ad1
    off_path 4 large.esm 9 350000 3 8
    step early-4.txt.gz selfplay --model large.esm --until 32 --games 20000 --depth 6 --seed 95
    data="egaroucid 1 logbook.gam.gz 1 weak-4.txt.gz 1 off-strong-4.txt.gz 1 off-weak-4.txt.gz 1 early-4.txt.gz 2"
    # A small model cannot learn every opening, so those that are played most count more.
    step popular.txt.gz label logbook.gam.gz --empties 48-56 --share 0.002 --oracle model=large.esm,depth=14
    data+=" searched-opening.txt.gz 4"
}

make_reversi_small() {
    distilled_data
    fit first-small.esm reversi-small "$data" --set fit.opening_share=0.5
    fit reversi-small.esm reversi-small "$data popular.txt.gz 40" --from first-small.esm --set fit.epochs=1 \
        --set fit.opening_share=0.5 --set net.learning_rate=0.1 --set net.quantisation_scale=18
    ship reversi-small.esm
}

make_reversi_tables() {
    distilled_data
    fit reversi-tables.esm reversi-tables "$data popular.txt.gz 40" --set fit.epochs=3
    ship reversi-tables.esm
}

# So few weights need few games.
make_reversi_tiny() {
    local games='egaroucid/00000[01]?.txt'
    game=(reversi)
    archive egaroucid EGAROUCID
    reversi_start
    step weak-few.txt.gz selfplay --model released-net.esm --games 40000 --depth 2 --exact 10 --random 2-46 --seed 91
    step off-few.txt.gz label "$games" --off-path 5 --empties 6-41 --oracle model=released-net.esm,depth=3,exact=9,hash=1
    fit reversi-tiny.esm reversi-tiny "$games 1 weak-few.txt.gz 1 off-few.txt.gz 1 opening-1.txt.gz 8"
    ship reversi-tiny.esm
}

# Rounds of `improve` go on from a first net, which learned from the first release's games.
make_gomoku() {
    game=(gomoku)
    archive gomocup.zip GOMOCUP
    from_history first-gomoku.esm 90d5dfb gomoku.esm c099bb3f9aff40183a7873988ad925b374e1b85475885b74e1cbe80c1badebe5
    run improve --dir gomoku --from first-gomoku.esm --recipe gomoku-net --rounds 3 --games 25000 --depth 5 --epochs 4
    opening gomoku-opening.txt.gz gomoku/best.esm 2 8 10 500 7
    fit gomoku.esm gomoku-net "$(rounds gomoku 1 3 off-path) gomocup.zip 1 gomoku-opening.txt.gz 1" --from gomoku/best.esm \
        --set fit.epochs=2 --set net.learning_rate=0.03
    starter gomoku.txt.gz gomoku/round-3/games.txt.gz 4000
    accuracy_set gomoku-accuracy.txt.gz gomoku.esm 100 0.1 4 6 nodes=100000
    ship gomoku.esm gomoku{,-opening,-accuracy}.txt.gz
}

# The freestyle net plays the first round, and then learns what differs for White.
make_gomoku_renju() {
    local terms='terms=["points", "stones", "threats", "regions", "white"]'
    game=(gomoku --rule renju)
    from_history freestyle.esm a3f8743 gomoku.esm 4a5e937a6789cf2335468dfdfe612c0fd2253c1d29fc6ae7d5420eb653ddb397
    run improve --dir renju --from freestyle.esm --recipe gomoku-net --set "$terms" --rounds 1 --games 15000 --depth 4 --epochs 2
    opening gomoku-renju-opening.txt.gz renju/best.esm 2 8 10 500 6
    data="$(rounds renju 1 1 off-path) gomoku-renju-opening.txt.gz 1"
    fit first-renju.esm gomoku-net "$data" --from renju/best.esm --set "$terms" --set fit.epochs=1 --set net.learning_rate=0.03
    step renju-deep.txt.gz selfplay --model first-renju.esm --games 14000 --depth 5 --seed 21
    fit second-renju.esm gomoku-net "renju-deep.txt.gz 2 $data" --from first-renju.esm \
        --set "$terms" --set fit.epochs=2 --set net.learning_rate=0.03
    # Renju's search scores are surer than the games bear out, so the last epoch learns from results alone.
    fit gomoku-renju.esm gomoku-net "renju-deep.txt.gz 1 gomoku-renju-opening.txt.gz 1" --from second-renju.esm \
        --set "$terms" --set fit.epochs=1 --set net.learning_rate=0.01 --set fit.td_lambda=1
    starter gomoku-renju.txt.gz renju/round-1/games.txt.gz 4000
    accuracy_set gomoku-renju-accuracy.txt.gz gomoku-renju.esm 100 0.1 4 5 nodes=100000
    ship gomoku-renju.esm gomoku-renju{,-opening,-accuracy}.txt.gz
}

# amazons_rounds NAME SHA256 TABLES_GAMES NET_GAMES STARTER_GAMES: earlier tables play a round, and then a net that learned from them.
amazons_rounds() {
    from_history "first-$1.esm" d0f9783 "$1.esm" "$2"
    run improve --dir "$1" --from "first-$1.esm" --rounds 1 --games "$3" --depth 3
    data=$(rounds "$1" 1 1 off-path)
    fit "$1-net.esm" amazons-net "$data"
    run improve --dir "$1-net" --from "$1-net.esm" --recipe amazons-net --rounds 1 --games "$4" --depth 3 --seed 2
    opening "$1-opening.txt.gz" "$1-net/best.esm" 1 7 6 200 6
    fit "$1.esm" amazons-net "$data $(rounds "$1-net" 1 1 off-path) $1-opening.txt.gz 2"
    starter "$1.txt.gz" "$1-net/round-1/games.txt.gz" "$5"
    accuracy_set "$1-accuracy.txt.gz" "$1.esm" 60 0.1 5 2 depth=8
    ship "$1.esm" "$1"{,-opening,-accuracy}.txt.gz
}

make_amazons() {
    game=(amazons)
    amazons_rounds amazons 6111454e2786a203175c8471703ace66f4fc5743ac7749d0dfdab9c3d20c36e7 20000 20000 3000
}

make_amazons_10() {
    game=(amazons --size 10)
    amazons_rounds amazons-10 873fd1aa80770e2e6434927f3e2bba1cf649267b1173309642c56c5e7c1db543 7000 5000 1000
}

make_nogo() {
    game=(nogo)
    run improve --dir nogo --rounds 30
    set_recipe nogo-tables "$(rounds nogo 29 30)"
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
