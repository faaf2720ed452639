// edit_distance: the wavefront and the band of puzzles/edit_distance/. The table has `height` rows,
// for the bytes of a, and `width` columns, for those of b.

#include "edit_distance_band.cl"
#include "edit_distance_front.cl"
