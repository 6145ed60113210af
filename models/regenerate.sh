#!/usr/bin/env bash
# Makes the shipped Reversi weights and the built-in archives again, from Egaroucid 6.3.0's and Logistello's games.
# Usage: models/regenerate.sh EGAROUCID_FOLDER LOGBOOK [WORK_FOLDER]
# Finished steps are kept in the work folder, so an interrupted run goes on where it was.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
egaroucid=$(cd "${1:?give the folder 0000_egaroucid_6_3_0_lv11}" && pwd)
logbook=$(cd "$(dirname "${2:?give the file logbook.gam.gz}")" && pwd)/$(basename "$2")
mkdir -p "${3:-$root/target/regenerate}"
cd "${3:-$root/target/regenerate}"
if [ -z "${EVALSMITH:-}" ]; then
    cargo build --release --manifest-path "$root/Cargo.toml"
    EVALSMITH=$root/target/release/evalsmith
fi

step() {
    local out=$1 command=$2
    shift 2
    [ -e "$out" ] || "$EVALSMITH" "$command" reversi "$@" --out "$out" --resume
}

# The archive is random before move 19. Searches carry its knowledge back into the opening.
step late.esm train "$egaroucid"/00000[0-3]?.txt --epochs 2
step openings.txt selfplay --model late.esm --games 40000 --until 22 --depth 5 --seed 11
step whole.esm train "$egaroucid"/00000[0-3]?.txt openings.txt --epochs 2
step starter.txt.gz selfplay --model whole.esm --games 25000 --depth 4 --exact 12 --seed 12

# Egaroucid's games open at random. Logistello's and ours add the close positions of real play.
ln -sfn "$egaroucid" egaroucid
ln -sfn "$logbook" logbook.gam.gz
{
    "$EVALSMITH" recipe reversi-tables
    printf '[[input]]\npath = "%s"\nweight = %s\n' egaroucid 1 openings.txt 4 starter.txt.gz 4 logbook.gam.gz 2
} >shipped.toml
step reversi-tables.esm train --recipe shipped.toml --epochs 3

# Games of another seed, which no model here is trained on.
step held-out.txt selfplay --model whole.esm --games 1000 --depth 4 --exact 0 --seed 13
step accuracy.txt.gz label held-out.txt --oracle model=whole.esm,depth=20 --empties 10-20 --share 0.12

cp reversi-tables.esm "$root/models/weights/"
cp starter.txt.gz "$root/data/starter/reversi.txt.gz"
cp accuracy.txt.gz "$root/data/starter/reversi-accuracy.txt.gz"
