// Tiles of values, indices, pointers and masks: built in one lane loop, used in another, advanced by plain loops.
// also: -O3 -g -DELEMENT=int16_t
#include "cases.h"

enum { BLOCK = 32 };

// expect: replaced by the tile's formula
// never: gather
// never: per lane
KERNEL(tiles_of_indices_pointers_and_masks) {
  tl_grid(block, tl_cdiv(length, BLOCK)) {
    tl_index offsets[BLOCK];
    ELEMENT *pointers[BLOCK];
    bool live[BLOCK];
    tl_each(i, BLOCK) offsets[i] = block * BLOCK + i;
    tl_each(i, BLOCK) live[i] = offsets[i] < length;
    tl_each(i, BLOCK) pointers[i] = x + offsets[i];
    tl_each(i, BLOCK) tl_store(y + offsets[i], tl_load(pointers[i], live[i]), live[i]);
  }
}
GIVES(tiles_of_indices_pointers_and_masks, "y: 100 101 102 .", .length = 3);

// expect: replaced by the tile's formula
// never: gather
// never: per lane
KERNEL(pointers_used_before_the_step_and_after_the_loop) {
  ELEMENT *pointers[MAX_COLUMNS];
  tl_each(j, columns) pointers[j] = x + j;
  for (int trip = 0; trip < t; trip++) {
    tl_each(j, columns) y[trip * columns + j] = tl_load(pointers[j]);
    tl_each(j, columns) pointers[j] += p;
  }
  tl_each(j, columns) z[j] = tl_load(pointers[j]);
}
GIVES(pointers_used_before_the_step_and_after_the_loop, "y: 100 101 / 104 105 / 108 109", .columns = 2, .t = 3, .p = 4);
GIVES(pointers_used_before_the_step_and_after_the_loop, "z: 112 113", .columns = 2, .t = 3, .p = 4);
GIVES(pointers_used_before_the_step_and_after_the_loop, "z: 100 101", .columns = 2, .t = 0, .p = 4);

// expect: replaced by the tile's formula
// never: gather
// never: per lane
KERNEL(pointers_used_after_the_step) {
  ELEMENT *pointers[MAX_COLUMNS];
  tl_each(j, columns) pointers[j] = x + j;
  for (int trip = 0; trip < t; trip++)
    tl_each(j, columns) {
      pointers[j] += 4;
      y[trip * columns + j] = tl_load(pointers[j]);
    }
}
GIVES(pointers_used_after_the_step, "y: 104 105 / 108 109 / 112 113", .columns = 2, .t = 3);

// expect: replaced by the tile's formula
// never: gather
// never: per lane
KERNEL(pointers_shared_by_nested_loops) {
  ELEMENT *pointers[MAX_COLUMNS];
  tl_each(j, columns) pointers[j] = x + j;
  for (int outer = 0; outer < r; outer++) {
    for (int inner = 0; inner < t; inner++) {
      tl_each(j, columns) y[(outer * t + inner) * columns + j] = tl_load(pointers[j]);
      tl_each(j, columns) pointers[j] += 2;
    }
    tl_each(j, columns) pointers[j] += 10;
  }
}
GIVES(pointers_shared_by_nested_loops, "y: 100 101 / 102 103 / 114 115 / 116 117", .columns = 2, .r = 2, .t = 2);

// expect: replaced by the tile's formula
KERNEL(gathered_pointers_advanced) {
  ELEMENT *pointers[MAX_COLUMNS];
  tl_each(j, columns) pointers[j] = x + idx[j];
  for (int trip = 0; trip < t; trip++) {
    tl_each(j, columns) y[trip * columns + j] = tl_load(pointers[j]);
    tl_each(j, columns) pointers[j] += 10;
  }
}
GIVES(gathered_pointers_advanced, "y: 105 100 / 115 110", .columns = 2, .t = 2);

// expect: replaced by the tile's formula
// expect: load: wrapped rows
KERNEL(wrapped_rows_advanced_along_columns) {
  ELEMENT *pointers[MAX_ROWS][MAX_COLUMNS];
  tl_each(i, rows, j, columns) pointers[i][j] = x + 8 * ((2 + i) % n) + j;
  for (int trip = 0; trip <= t; trip++) {
    LOAD_TILE(pointers[i][j]);
    tl_each(i, rows, j, columns) pointers[i][j] += 2;
  }
}
GIVES(wrapped_rows_advanced_along_columns, "y: 118 119 / 102 103 / 110 111 / 118 119", .rows = 4, .columns = 2, .n = 3,
      .t = 1);

// expect: replaced by the tile's formula
KERNEL(pointers_swapped_each_trip) {
  ELEMENT *front[MAX_COLUMNS], *back[MAX_COLUMNS];
  tl_each(j, columns) front[j] = x + j, back[j] = w + 50 + j;
  for (int trip = 0; trip < t; trip++)
    tl_each(j, columns) {
      ELEMENT *used = front[j];
      y[trip * columns + j] = tl_load(used);
      front[j] = back[j], back[j] = used;
    }
}
GIVES(pointers_swapped_each_trip, "y: 100 101 / 150 151 / 100 101", .columns = 2, .t = 3);

// expect: replaced by the tile's formula
KERNEL(advanced_indices_in_the_mask) {
  int offsets[MAX_COLUMNS];
  tl_each(j, columns) offsets[j] = 2 + j;
  for (int trip = 0; trip < t; trip++) {
    tl_each(j, columns) y[trip * columns + j] = tl_load(x + offsets[j], offsets[j] < n, -1);
    tl_each(j, columns) offsets[j] += 4;
  }
}
GIVES(advanced_indices_in_the_mask, "y: 102 103 / 106 -1 / -1 -1", .columns = 2, .t = 3, .n = 7);

// expect: replaced by the tile's formula
// never: gather
// never: per lane
KERNEL(indices_advanced_by_an_inner_loop) {
  for (int outer = 0; outer < r; outer++) {
    int offsets[MAX_LENGTH];
    tl_each(i, length) offsets[i] = i;
    for (int inner = 0; inner < t; inner++) {
      LOAD_ROW(x + offsets[i], offsets[i] < n, -1);
      tl_each(i, length) offsets[i] += 4;
    }
  }
}
GIVES(indices_advanced_by_an_inner_loop, "y: 104 105 -1 -1", .length = 4, .r = 2, .t = 2, .n = 6);

// expect: load: gather, mask: per lane.
KERNEL(indices_doubled_each_trip) {
  int offsets[MAX_LENGTH];
  tl_each(i, length) offsets[i] = i;
  for (int trip = 0; trip < t; trip++) {
    LOAD_ROW(x + offsets[i], offsets[i] < n, -1);
    tl_each(i, length) offsets[i] *= 2;
  }
}
GIVES(indices_doubled_each_trip, "y: 100 102 104 -1", .length = 4, .t = 2, .n = 5);

// expect: replaced by the tile's formula
// never: gather
// never: per lane
KERNEL(uniform_tile_carried_by_a_loop) {
  int level[MAX_LENGTH];
  tl_each(i, length) level[i] = s;
  for (int trip = 0; trip < t; trip++) {
    LOAD_ROW(x + i, level[i] < n, -1);
    tl_each(i, length) level[i]++;
  }
}
GIVES(uniform_tile_carried_by_a_loop, "y: 100 101 102 103", .length = 4, .s = 1, .t = 1, .n = 3);

KERNEL(indices_written_in_part) {
  int offsets[BLOCK] = {0};
  tl_each(i, BLOCK)
    if (i < a) offsets[i] = s + i;
  tl_each(i, BLOCK) y[i] = x[offsets[i]];
}
GIVES(indices_written_in_part, "y: 105 106 100 100", .a = 2, .s = 5);

// expect: load: gather
KERNEL(one_index_overwritten) {
  int offsets[BLOCK];
  tl_each(i, BLOCK) offsets[i] = i;
  offsets[t & 7] = s;
  tl_each(i, BLOCK) y[i] = x[offsets[i]];
}
GIVES(one_index_overwritten, "y: 100 109 102", .t = 1, .s = 9);

// expect: replaced by the tile's formula
// never: gather
// never: per lane
KERNEL(formula_changes_after_the_tile_is_built) {
  int offsets[BLOCK];
  tl_each(i, BLOCK) offsets[i] = idx[0] + i;
  idx[0] = s;
  tl_each(i, BLOCK) y[i] = x[offsets[i]];
}
GIVES(formula_changes_after_the_tile_is_built, "y: 105 106", .s = 20);

// expect: lane loop: removed
KERNEL(fill_that_is_overwritten) {
  ELEMENT values[BLOCK];
  tl_each(i, BLOCK) values[i] = s;
  tl_each(i, BLOCK) values[i] = x[i];
  tl_each(i, BLOCK) y[i] = values[idx[i] & 31];
}

// expect: fused with another lane loop
KERNEL(fused_chain) {
  ELEMENT values[MAX_LENGTH];
  tl_each(i, length) values[i] = x[i];
  tl_each(i, length) values[i] = values[i] * w[i] + 1;
  tl_each(i, length) y[i] = values[i];
}

KERNEL(chain_that_reads_a_neighbour) {
  ELEMENT values[MAX_LENGTH];
  tl_each(i, length) values[i] = x[i] + 1;
  tl_each(i, length) y[i] = values[(i + 1) % length];
}
GIVES(chain_that_reads_a_neighbour, "y: 102 103 101", .length = 3);

// expect: transposed
KERNEL(transpose_through_a_tile) {
  ELEMENT values[16][16];
  tl_each(i, 16, j, 16) values[j][i] = tl_load(x + i * p + j, i < rows && j < columns);
  tl_each(j, 16, i, 16) tl_store(y + j * rows + i, values[j][i], i < rows && j < columns);
}
GIVES(transpose_through_a_tile, "y: 100 110 / 101 111 / 102 112 .", .rows = 2, .columns = 3, .p = 10);

// expect: load: wrapped columns
// expect: load: kept in a register
KERNEL(accumulator_tile_across_a_ring) {
  tl_grid(block, tl_cdiv(length, BLOCK)) {
    ELEMENT sums[BLOCK] = {0};
    for (tl_index tap = 0; tap < rows; tap++)
      tl_each(i, BLOCK) sums[i] += w[tap] * tl_load(x + (s + block * BLOCK + i + tap) % n);
    tl_each(i, BLOCK) tl_store(y + block * BLOCK + i, sums[i], block * BLOCK + i < length);
  }
}

KERNEL(tile_of_run_time_length) {
  ELEMENT values[length > 0 ? length : 1];
  tl_each(i, length) values[i] = x[i] + w[i];
  tl_each(i, length) y[i] = values[length - 1 - i];
}
GIVES(tile_of_run_time_length, "y: 204 202 200", .length = 3);

static __attribute__((noipa)) void negate_first(ELEMENT *values) { values[0] = -values[0]; }

KERNEL(tile_that_escapes) {
  ELEMENT values[BLOCK];
  tl_each(i, BLOCK) values[i] = x[i];
  negate_first(values);
  tl_each(i, BLOCK) y[i] = values[i];
}
GIVES(tile_that_escapes, "y: -100 101", .length = 0);

// expect: load: read from the memory that the tile copies
KERNEL(stencil_on_a_padded_tile) {
  tl_grid(down, tl_cdiv(rows, 4), across, tl_cdiv(columns, 32)) {
    ELEMENT tile[6][34];
    tl_index top = 4 * down, side = 32 * across;
    tl_each(i, 6, j, 34)
      tile[i][j] = tl_load(x + (top + i - 1) * columns + side + j - 1,
                           top + i > 0 && top + i <= rows && side + j > 0 && side + j <= columns, 1);
    tl_each(i, 4, j, 32)
      tl_store(y + (top + i) * columns + side + j, tile[i][j + 1] + tile[i + 1][j] - tile[i + 2][j + 2],
               top + i < rows && side + j < columns);
  }
}
GIVES(stencil_on_a_padded_tile, "y: -101 100 / 100 202", .rows = 2, .columns = 2);

// never: read from the memory
KERNEL(stencil_back_into_its_source) {
  ELEMENT tile[MAX_LENGTH + 1];
  tl_each(i, length + 1) tile[i] = tl_load(x + i - 1, i > 0);
  /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it takes the first loop for shorter. */
  tl_each(i, length) x[i] = tile[i] + tile[i + 1];
}
GIVES(stencil_back_into_its_source, "x: 100 201 203", .length = 3);

// expect: fused with another lane loop
KERNEL(tile_of_a_few_planes) {
  tl_grid(block, tl_cdiv(length, 64)) {
    ELEMENT planes[3][64], total[64];
    tl_index first = 64 * block;
    tl_each(c, 3, i, 64) planes[c][i] = tl_load(x + c * length + first + i, first + i < length);
    tl_each(i, 64) total[i] = planes[0][i] + planes[1][i] + planes[2][i];
    tl_each(c, 2, i, 64) tl_store(y + c * length + first + i, total[i] - planes[c][i], first + i < length);
  }
}
GIVES(tile_of_a_few_planes, "y: 206 208 / 204 206", .length = 2);
