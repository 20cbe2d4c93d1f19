// Program order between lanes and between loops.
// also: -O2 -DFIXED_SHAPES
#include "cases.h"

// expect: overlap tested at run time
KERNEL(in_place) {
  tl_each(i, length) x[i] = 2 * x[i] + w[i];
}
GIVES(in_place, "x: 300 303 102", .length = 2);

// expect: stays scalar: one lane's access overlaps
KERNEL(copy_forwards_in_one_loop) {
  tl_each(i, length) x[i + 1] = x[i];
}
GIVES(copy_forwards_in_one_loop, "x: 100 100 100 100 100", .length = 4);

// expect: store: contiguous, mask: none.
KERNEL(copy_forwards_through_a_tile) {
  ELEMENT values[MAX_LENGTH];
  tl_each(i, length) values[i] = tl_load(x + i);
  tl_each(i, length) tl_store(x + i + 1, values[i]);
}
GIVES(copy_forwards_through_a_tile, "x: 100 100 101 102 103", .length = 4);

// never: overlap tested
KERNEL(copy_backwards) {
  tl_each(i, length) x[i] = x[i + 1] + 1;
}
GIVES(copy_backwards, "x: 102 103 102", .length = 2);

// expect: overlap tested at run time
KERNEL(distance_known_at_run_time) {
  tl_each(i, length) x[i + s] = x[i] + 1;
}

KERNEL(each_row_needs_the_last) {
  tl_each(i, rows, j, columns) x[(i + 1) * p + j] = x[i * p + j] + w[j];
}

// expect: overlap tested at run time
KERNEL(transpose_in_place) {
  tl_each(i, rows, j, rows) x[i * rows + j] = x[j * rows + i];
}
GIVES(transpose_in_place, "x: 100 102 / 102 103", .rows = 2);

// expect: overlap tested at run time
KERNEL(reverse_in_place) {
  tl_each(i, length) x[i] = x[length - 1 - i];
}
GIVES(reverse_in_place, "x: 103 102 102 103", .length = 4);

// expect: load: gather
KERNEL(gather_in_place) {
  tl_each(i, length) x[i] = x[idx[i]];
}
GIVES(gather_in_place, "x: 105 105 103 103 107 105 103 103", .length = 8);

// expect: store: scatter
KERNEL(histogram) {
  tl_each(i, length) x[idx[i]] += 1;
}
GIVES(histogram, "x: 101 101 102 105 104 106", .length = 4);

KERNEL_OF(store_changes_the_bound, int, int) {
  tl_each(i, length) tl_store(idx + i - 2, 0, i < idx[0]);
}
GIVES(store_changes_the_bound, "idx: 0 0 3 3", .length = 8);

// expect: overlap tested at run time
KERNEL(swap) {
  tl_each(i, length) {
    ELEMENT first = tl_load(x + i), second = tl_load(w + s + i);
    tl_store(x + i, second);
    tl_store(w + s + i, first);
  }
}
GIVES(swap, "x: 110 111 102", .length = 2, .s = 10);

// expect: load: contiguous, mask: per lane.
KERNEL(masked_swap) {
  tl_each(i, length) {
    ELEMENT carried = 200 + i, old = tl_load(x + i, m[i], carried);
    tl_store(x + i, carried, m[i]);
    y[i] = old;
  }
}
GIVES(masked_swap, "y: 100 201 102 203", .length = 4);
GIVES(masked_swap, "x: 200 101 202 103", .length = 4);

// expect: store: contiguous, mask: none.
KERNEL(later_store_wins) {
  tl_each(i, length) tl_store(y + i, 1);
  tl_each(i, columns) tl_store(y + 4 + i, 2);
}
GIVES(later_store_wins, "y: 1 1 1 1 2 2 2 2", .length = 8, .columns = 4);

// expect: load: contiguous, mask: none.
// never: fused
KERNEL(scalar_access_between_loops) {
  tl_each(i, length) x[i] = w[i] + 10;
  x[1] = x[0] + 50;
  LOAD_ROW(x + i);
}
GIVES(scalar_access_between_loops, "y: 110 160 112", .length = 3);

// expect: stays scalar: each lane needs a value from the lane before it
KERNEL(recurrence) {
  ELEMENT state = 0;
  tl_each(i, length) y[i] = state = state / 2 + x[i];
}
GIVES(recurrence, "y: 100 151", .length = 2);

// expect: stays scalar: it has a volatile or atomic access
KERNEL_OF(atomic_add_yields_old_values, int, int) {
  tl_each(i, length) y[i] = __atomic_fetch_add(x + i, 1, __ATOMIC_RELAXED);
}
GIVES(atomic_add_yields_old_values, "y: 100 101 102 103", .length = 4);
GIVES(atomic_add_yields_old_values, "x: 101 102 103 104", .length = 4);

// expect: stays scalar: it has a volatile or atomic access
KERNEL(volatile_store) {
  tl_each(i, length) tl_store((volatile ELEMENT *)y + i, x[i]);
}

static __attribute__((noipa)) ELEMENT next_ticket(ELEMENT *counter) { return ++*counter; }

// expect: stays scalar: it calls a function
KERNEL(impure_call) {
  tl_each(i, length) y[i] = next_ticket(x);
}
GIVES(impure_call, "y: 101 102 103", .length = 3);
