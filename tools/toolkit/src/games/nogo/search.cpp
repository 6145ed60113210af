Result think(int first_move) {
    table.allocate(size_t(MEGABYTES) << 20);
    return deepen(first_move, 3 * POINT);
}
