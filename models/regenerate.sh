#!/usr/bin/env bash
# Makes the shipped weights and the built-in archives again, from Egaroucid 6.3.0's, Logistello's and Gomocup's games.
# Usage: models/regenerate.sh EGAROUCID_FOLDER LOGBOOK GOMOCUP_2024_FREESTYLE15_ZIP [WORK_FOLDER]
# Finished steps are kept in the work folder, so an interrupted run goes on where it was.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
egaroucid=$(cd "${1:?give the folder 0000_egaroucid_6_3_0_lv11}" && pwd)
logbook=$(cd "$(dirname "${2:?give the file logbook.gam.gz}")" && pwd)/$(basename "$2")
gomocup=$(cd "$(dirname "${3:?give the freestyle 15x15 games of Gomocup 2024}")" && pwd)/$(basename "$3")
mkdir -p "${4:-$root/target/regenerate}"
cd "${4:-$root/target/regenerate}"
if [ -z "${EVALSMITH:-}" ]; then
    cargo build --release --manifest-path "$root/Cargo.toml"
    EVALSMITH=$root/target/release/evalsmith
fi

step() {
    local out=$1 command=$2
    shift 2
    [ -e "$out" ] || "$EVALSMITH" "$command" "${game[@]}" "$@" --out "$out" --resume
}

# A shipped recipe with inputs, each followed by its weight.
mixed() {
    "$EVALSMITH" recipe "$1"
    printf '[[input]]\npath = "%s"\nweight = %s\n' "${@:2}"
}

game=(reversi)
# The archive is random before move 19. Searches carry its knowledge back into the opening.
step late.esm train "$egaroucid"/00000[0-3]?.txt --epochs 2
step openings.txt selfplay --model late.esm --games 40000 --until 22 --depth 5 --seed 11
step whole.esm train "$egaroucid"/00000[0-3]?.txt openings.txt --epochs 2
step first-games.txt.gz selfplay --model whole.esm --games 25000 --depth 4 --exact 12 --seed 12

# Egaroucid's games open at random. Logistello's and ours add the close positions of real play.
ln -sfn "$egaroucid" egaroucid
ln -sfn "$logbook" logbook.gam.gz
mixed reversi-tables egaroucid 1 openings.txt 4 first-games.txt.gz 4 logbook.gam.gz 2 >first-tables.toml
step first-tables.esm train --recipe first-tables.toml --epochs 3

# Games of another seed, which no model here is trained on.
step held-out.txt selfplay --model whole.esm --games 1000 --depth 4 --exact 0 --seed 13
# Only the moves, since `label` keeps the exact scores that self-play has of the last few.
sed '1d; s/ |.*//' held-out.txt >held-out-moves.txt
step accuracy.txt.gz label held-out-moves.txt --oracle model=whole.esm,depth=20 --empties 10-20 --share 0.12

# A first net labels the openings that the shipped one learns from.
step middle.txt.gz selfplay --model first-tables.esm --games 150000 --depth 4 --exact 14 --seed 21
step first-net.esm train egaroucid middle.txt.gz --recipe reversi-net --epochs 1
step net-openings.txt selfplay --model first-net.esm --games 97000 --until 26 --depth 4 --seed 22
mixed reversi-net egaroucid 1 middle.txt.gz 1 net-openings.txt 2 logbook.gam.gz 1 >net.toml
step reversi-net.esm train --recipe net.toml --from first-net.esm --epochs 3 --seed 2

# The tables learn from the net's games in turn.
step starter.txt.gz selfplay --model reversi-net.esm --games 25000 --depth 4 --exact 12 --seed 12
mixed reversi-tables egaroucid 1 middle.txt.gz 1 net-openings.txt 4 starter.txt.gz 4 logbook.gam.gz 2 >tables.toml
step reversi-tables.esm train --recipe tables.toml --epochs 3

game=(gomoku)
step gomoku-0.txt selfplay --model gomoku-hand --games 2000 --depth 4 --seed 30
step gomoku-1.esm train gomoku-0.txt "$gomocup"
step gomoku.txt.gz selfplay --model gomoku-1.esm --games 4000 --depth 5 --seed 31
step gomoku-2.esm train gomoku.txt.gz "$gomocup"
step gomoku-2.txt selfplay --model gomoku-2.esm --games 7000 --depth 5 --seed 32
step gomoku.esm train gomoku.txt.gz gomoku-2.txt "$gomocup"
step gomoku-accuracy.txt.gz selfplay --model gomoku.esm --games 24 --depth 10 --seed 33

game=(amazons)
step amazons-0.txt selfplay --model amazons-hand --games 2000 --depth 2 --seed 41
step amazons-1.esm train amazons-0.txt
step amazons.txt.gz selfplay --model amazons-1.esm --games 3000 --depth 3 --seed 42
step amazons-1.txt selfplay --model amazons-1.esm --games 5200 --depth 3 --seed 42
step amazons.esm train amazons-0.txt amazons-1.txt
step amazons-net.esm train amazons-0.txt amazons-1.txt --kind net
step amazons-accuracy.txt.gz selfplay --model amazons-net.esm --games 24 --depth 7 --seed 43

game=(amazons --size 10)
step amazons-10.txt.gz selfplay --model amazons-hand --games 700 --depth 1 --seed 51
step amazons-10.esm train amazons-10.txt.gz
step amazons-10-accuracy.txt.gz selfplay --model amazons-10.esm --games 6 --depth 6 --seed 53

cp reversi-{tables,net}.esm gomoku.esm amazons{,-10}.esm "$root/models/weights/"
cp {gomoku,amazons,amazons-10}{,-accuracy}.txt.gz "$root/data/starter/"
cp starter.txt.gz "$root/data/starter/reversi.txt.gz"
cp accuracy.txt.gz "$root/data/starter/reversi-accuracy.txt.gz"
