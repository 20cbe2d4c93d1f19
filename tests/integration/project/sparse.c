/* The smallest user of the sparse library. */
#include <stdio.h>
#include <trowel/sparse.h>

int main(void) {
  const double dense[2][2] = {{1, 0}, {0, 2}};
  const tl_sparse_encoding encoding = tl_sparse_csr();
  tl_sparse *matrix;
  if (tl_sparse_from_dense(&matrix, &encoding, TL_SPARSE_F64, (const tl_index[]){2, 2}, dense)) return 1;
  printf("%td values\n", tl_sparse_count(matrix));
  tl_sparse_release(matrix);
  return 0;
}
