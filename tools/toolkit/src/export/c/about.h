/* An evaluation for @GAME@, made by evalsmith @VERSION@, under the MIT or the Apache-2.0 licence.
 * The SHA-256 of its model is @HASH@.
 *
 *     float evalsmith_evaluate(const int *board, int mover);
 *
 * `board` has EVALSMITH_SIZE rows of as many squares, from the top left. A square holds 1 for Black, -1 for
 * White, 2 for an arrow or a block, and 0. `mover` is 1 or -1. The score is the mover's: in Reversi the
 * expected margin in discs, and otherwise ten times the log-odds of winning, with 100 for a won game.
 *
 * For a search, keep a static `evalsmith_game`. Its scores and ranks are in 128ths, and a move is its square,
 * y * EVALSMITH_SIZE + x. Each function begins with evalsmith_game_, and takes a pointer to the game first:
 *
 *     start()  set(board, mover)  play(move)  undo()  mover()  is_over()  score()  hash()
 *     moves(moves)  choices(moves)  rank(moves, ranks)    list up to EVALSMITH_MAX_MOVES, and return how many
 *
 * The first call sets up the tables, so make it before starting any threads.
 */
#ifndef EVALSMITH_H
#define EVALSMITH_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
