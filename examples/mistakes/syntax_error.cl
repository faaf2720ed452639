kernel void syntax_error(uint n, global const uchar* vector, global const uint* keys,
                         global ulong* totals) {
  // clang-format off
  totals[get_global_id(0)] = 0  // MISTAKE: no semicolon.
}
