// A Botzone bot for @GAME@, made by evalsmith @VERSION@, under the MIT or the Apache-2.0 licence.
// Submit it as C++, in any dialect from C++11 on. To try it: g++ -O2 bot.cpp -o bot
//
// The evaluation comes first, with its weights. You need not read that. The search begins at line @LINE@,
// under the heading "The bot", and is meant to be changed.

