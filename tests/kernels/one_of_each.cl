// A fault for each check of --sanitize=LIST.

// run faults 4 4 z4 s4 0
kernel void faults(global int* out, global const int* unwritten, int zero) {
  const int i = get_global_id(0);
  // finds out_of_bounds: wrote out[4]
  if (i == 0) out[4] = 1;
  // finds race: wrote out[0]
  out[0] = i;
  // finds uninitialised: read unwritten[1]
  if (i == 1) out[1] = unwritten[1];
  // finds arithmetic: divided by zero
  if (i == 2) out[2] = i / zero;
}
