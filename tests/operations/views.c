/* Views, and their exchange with DLPack. */
#include "expect.h"

#include <trowel/dlpack.h>

static int memory[720];

typedef tl_view(int, 2) Matrix;

static void making(void) {
  Matrix dense = tl_make_view(memory, (hidden(3), 5));
  EXPECT(dense.base == memory && tl_view_rank(dense) == 2);
  EXPECT_ALL(tl_index, dense.shape, 3, 5);
  EXPECT_ALL(tl_index, dense.stride, 5, 1);
  tl_view(int, 3) ordered = tl_make_ordered_view(memory, (2, 3, 4), (1, 2, 0));
  EXPECT_ALL(tl_index, ordered.stride, 12, 1, 3);
  tl_view(int, 5) deep = tl_make_view(memory, (2, 3, 4, 5, (size_t)6));
  EXPECT(*tl_at(deep, 1, 2, 3, 4, 5) == 719);
  const tl_f16 halves[2][1][3] = {{{{0}, {1}, {2}}}, {{{3}, {4}, {5}}}};
  tl_view(const tl_f16, 3) whole = tl_view_of(halves);
  EXPECT(tl_at(whole, 1, 0, 1)->bits == 4 && tl_view_load(whole, (1, 1, 1)).bits == 0);
  tl_view(const int, 2) constant = tl_view_const(dense);
  EXPECT(tl_at(constant, 2, 1) == memory + 11);
}

static void accessing(void) {
  Matrix odd = tl_make_view(memory + 10, (3, 4), (0, -2));
  FOR(i, 3) FOR(j, 4) EXPECT(*tl_at(odd, i, j) == 10 - 2 * j);
  EXPECT(tl_inside(odd, 2, 3) && !tl_inside(odd, 3, 3) && !tl_inside(odd, 0, -1) && !tl_inside(odd, -1, 0));

  int around[5][40], written[3][37] = {{0}};
  Matrix from = tl_make_view(memory, (hidden(3), hidden(37))), to = tl_view_of(written);
  tl_each(i, 5, j, 40) around[i][j] = tl_view_load(from, (i - 1, j - 2), -7);
  FOR(i, 5) FOR(j, 40) EXPECT(around[i][j] == (i >= 1 && i < 4 && j >= 2 && j < 39 ? (i - 1) * 37 + j - 2 : -7));
  tl_each(i, 5, j, 40) tl_view_store(to, (i - 1, j - 2), around[i][j]);
  EXPECT(same_bytes(written, memory, sizeof written));
  EXPECT(tl_load(tl_at(from, 9, 9), tl_inside(from, 9, 9), 5) == 5 && tl_load(tl_at(from, 1, 1)) == 38);
}

static tl_view(int, 1) column_of(Matrix matrix, tl_index column) { return tl_view_drop(matrix, -1, column); }

static void slicing(void) {
  Matrix matrix = tl_make_view(memory, (hidden(10), hidden(12)));
  Matrix part = tl_subview(matrix, (1, 2), (3, 4)), sparse = tl_subview(matrix, (9, 1), (4, 3), (-3, 5));
  EXPECT_ALL(tl_index, part.shape, 3, 4);
  EXPECT(*tl_at(part, 2, 3) == 41 && *tl_at(sparse, 3, 2) == 11);
  EXPECT(*tl_at(column_of(part, 1), 2) == 39 && column_of(part, 1).shape[0] == 3);
  EXPECT(*tl_at(tl_view_drop(matrix, 0, 4), 5) == 53);
  EXPECT(tl_subview(matrix, (10, 0), (0, 12)).shape[0] == 0);
  EXPECT(*tl_at(tl_view_flip(part, 1), 0, 0) == 17);
  tl_view(int, 3) taller = tl_view_expand_dims(part, 1);
  EXPECT_ALL(tl_index, taller.shape, 3, 1, 4);
  tl_view(int, 4) repeated = tl_view_broadcast(taller, (2, 3, 7, 4));
  EXPECT_ALL(tl_index, repeated.stride, 0, 12, 0, 1);
  tl_view(int, 4) turned = tl_view_permute(repeated, (3, 0, 1, 2));
  EXPECT_ALL(tl_index, turned.shape, 4, 2, 3, 7);
  EXPECT(tl_at(turned, 3, 1, 2, 6) == tl_at(part, 2, 3));
}

static void reshaping(void) {
  tl_view(int, 3) cube = tl_make_view(memory, (hidden(4), hidden(6), hidden(10)));
  Matrix flat = tl_view_reshape(cube, (8, 30));
  EXPECT_ALL(tl_index, flat.stride, 30, 1);

  /* Gaps between rows, a reversed step, and an axis of extent 1 whose stride means nothing. */
  tl_view(int, 4) gapped = tl_make_view(memory + 50, (4, 1, 6, 4), (60, 999, 10, -2));
  tl_view(int, 5) split = tl_view_reshape(gapped, (3, 8, 1, 2, 2));
  FOR(n, 96) EXPECT(tl_at(split, n / 32, n / 4 % 8, 0, n / 2 % 2, n % 2) == tl_at(gapped, n / 24, 0, n / 4 % 6, n % 4));
  EXPECT(tl_view_reshape(tl_make_view(memory, (3, hidden(0))), (0, 5)).shape[1] == 5);
}

static void arguments_are_evaluated_once(void) {
  Matrix v = tl_make_view(memory, (4, 6));
  EXPECT_EVALUATIONS(5, (void)tl_make_view(ONCE(v.base), (ONCE(4), ONCE(6)), (ONCE(6), ONCE(1))));
  EXPECT_EVALUATIONS(4, (void)tl_subview(ONCE(v), (ONCE(0), 0), (ONCE(1), 1), (ONCE(1), 1)));
  EXPECT_EVALUATIONS(3, (void)tl_view_load(ONCE(v), (ONCE(1), ONCE(1)), ONCE(0)));
  EXPECT_EVALUATIONS(2, tl_view_store(ONCE(v), (ONCE(9), 0), ONCE(0)));
  EXPECT_EVALUATIONS(
      4, (void)tl_view_drop(tl_view_broadcast(tl_view_reshape(ONCE(v), (ONCE(24))), (ONCE(2), 24)), 0, ONCE(1)));
}

static bool is_refused(const DLTensor *tensor, const char *reason) {
  Matrix view = {NULL, {7, 7}, {7, 7}};
  const char *fault = tl_view_from_dlpack(&view, tensor);
  return fault && strstr(fault, reason) && view.shape[0] == 7;
}

static void exchanging(void) {
  tl_dlpack holder;
  Matrix sent = tl_make_view(memory + 9, (2, 3), (-4, 2)), received = {NULL, {0, 0}, {0, 0}};
  DLTensor *tensor = tl_view_to_dlpack(&holder, sent), good = *tensor;
  EXPECT(tensor->dtype.code == kDLInt && tensor->dtype.bits == 32 && tensor->ndim == 2 && tensor->strides[0] == -4);
  EXPECT(!tl_view_from_dlpack(&received, tensor) && same_bytes(&sent, &received, sizeof sent));
  tensor->strides = NULL;
  tensor->byte_offset = 8;
  EXPECT(!tl_view_from_dlpack(&received, tensor) && *tl_at(received, 1, 1) == 15);

#define EXPECT_REFUSED(change, reason) (*tensor = good, tensor->change, EXPECT(is_refused(tensor, reason)))
  EXPECT(is_refused(NULL, "null"));
  EXPECT_REFUSED(ndim = 1, "rank");
  EXPECT_REFUSED(dtype.code = kDLFloat, "type");
  EXPECT_REFUSED(dtype.lanes = 4, "type");
  EXPECT_REFUSED(device.device_type = kDLCUDA, "host");
  EXPECT_REFUSED(byte_offset = 2, "aligned");
  EXPECT_REFUSED(data = NULL, "no data");
  EXPECT_REFUSED(shape[0] = INT64_MAX, "count");
  EXPECT_REFUSED(shape[0] = -1, "negative");

  tl_bf16 brain[2] = {{0}, {0}};
  uint8_t bytes[2] = {0, 0};
  EXPECT(tl_view_to_dlpack(&holder, tl_view_of(brain))->dtype.code == kDLBfloat);
  EXPECT(tl_view_to_dlpack(&holder, tl_view_of(bytes))->dtype.code == kDLUInt);
}

int main(void) {
  FILL(int, memory, n);
  making();
  accessing();
  slicing();
  reshaping();
  arguments_are_evaluated_once();
  exchanging();
  return failures != 0;
}
