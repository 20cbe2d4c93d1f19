/* Solves A x = b for a symmetric positive definite matrix in a Matrix Market file, by conjugate gradients with a
   Jacobi preconditioner. b is A times a vector of ones, so the answer is known.

   Usage: conjugate_gradient [FILE.mtx]      With no file, A is the Laplacian of a 100 x 100 grid. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <trowel.h>
#include <trowel/sparse.h>

enum { GRID = 100 };
static const double TOLERANCE = 1e-10;

static void stop(const char *why) {
  fprintf(stderr, "conjugate_gradient: %s\n", why);
  exit(EXIT_FAILURE);
}

static void check(tl_sparse_status status) {
  if (status != TL_SPARSE_OK) stop(tl_sparse_message());
}

static tl_sparse *make_laplacian(void) {
  static const int steps[5][2] = {{-1, 0}, {0, -1}, {0, 0}, {0, 1}, {1, 0}};
  tl_sparse *matrix;
  tl_sparse_encoding csr = tl_sparse_csr();
  check(tl_sparse_empty(&matrix, &csr, TL_SPARSE_F64, (tl_index[]){GRID * GRID, GRID * GRID}));
  for (tl_index row = 0; row < GRID * GRID; row++)
    for (int at = 0; at < 5; at++) {
      tl_index y = row / GRID + steps[at][0], x = row % GRID + steps[at][1], column = y * GRID + x;
      if (y >= 0 && y < GRID && x >= 0 && x < GRID)
        check(tl_sparse_insert(matrix, (tl_index[]){row, column}, &(double){row == column ? 4 : -1}));
    }
  check(tl_sparse_end_insert(matrix));
  return matrix;
}

/* DCSR takes no memory for rows that a file only claims to have. With none empty, it is as fast as CSR. */
static tl_sparse *read_matrix(const char *path) {
  tl_sparse *matrix;
  tl_sparse_encoding dcsr = tl_sparse_dcsr();
  check(tl_sparse_read(&matrix, path, &(tl_sparse_read_options){.encoding = &dcsr, .type = TL_SPARSE_F64}));
  tl_index rows = tl_sparse_size(matrix, 0);
  if (rows != tl_sparse_size(matrix, 1)) stop("the matrix is not square");
  if (rows == 0 || tl_sparse_indices(matrix, 0).count < rows) stop("the matrix is empty or has an empty row");
  return matrix;
}

static bool invert_diagonal(void *inverses, const tl_index *coordinates, const void *value) {
  if (coordinates[0] == coordinates[1]) ((double *)inverses)[coordinates[0]] = 1 / *(const double *)value;
  return true;
}

static double dot(const double *a, const double *b, tl_index n) {
  double sum = 0;
  tl_each(i, n) tl_reduce_add(sum, a[i] * b[i]);
  return sum;
}

/* x starts at zero, and `residual` as b. `work` holds three vectors. Returns the number of iterations. */
static tl_index solve(const tl_sparse *a, double *x, double *residual, double *work) {
  tl_index n = tl_sparse_size(a, 0);
  double *scales = work, *direction = work + n, *product = work + 2 * n;
  check(tl_sparse_for_each(a, invert_diagonal, scales));
  for (tl_index i = 0; i < n; i++)
    if (!(scales[i] > 0 && isfinite(scales[i]))) stop("the matrix is not positive definite: see its diagonal");

  double goal = TOLERANCE * TOLERANCE * dot(residual, residual, n), previous = INFINITY;
  for (tl_index iteration = 0; iteration < 20 * n; iteration++) {
    if (dot(residual, residual, n) <= goal) return iteration;
    double energy = 0;
    tl_each(i, n) tl_reduce_add(energy, scales[i] * residual[i] * residual[i]);
    tl_each(i, n) direction[i] = scales[i] * residual[i] + energy / previous * direction[i];
    check(tl_sparse_spmv(product, a, direction, TL_SPARSE_F64));
    double step = energy / dot(direction, product, n);
    if (!(step > 0 && isfinite(step))) stop("the matrix is not positive definite");
    tl_each(i, n) {
      x[i] += step * direction[i];
      residual[i] -= step * product[i];
    }
    previous = energy;
  }
  stop("no convergence: is the matrix symmetric?");
  return 0;
}

int main(int count, char **arguments) {
  if (count > 2) stop("usage: conjugate_gradient [FILE.mtx]");
  tl_sparse *a = count == 2 ? read_matrix(arguments[1]) : make_laplacian();
  tl_index n = tl_sparse_size(a, 0);
  double *vectors = calloc(n, 6 * sizeof *vectors);
  if (!vectors) stop("out of memory");
  double *x = vectors, *b = x + n, *residual = b + n;

  tl_each(i, n) residual[i] = 1;
  check(tl_sparse_spmv(b, a, residual, TL_SPARSE_F64));
  if (dot(b, b, n) == 0) stop("the matrix is singular");
  tl_each(i, n) residual[i] = b[i];
  tl_index iterations = solve(a, x, residual, residual + n);

  double error = 0;
  check(tl_sparse_spmv(residual, a, x, TL_SPARSE_F64));
  tl_each(i, n) {
    residual[i] -= b[i];
    tl_reduce_max(error, fabs(x[i] - 1));
  }
  printf("%td unknowns, %td entries: converged in %td iterations\nrelative residual %.1e, largest error %.1e\n", n,
         tl_sparse_count(a), iterations, sqrt(dot(residual, residual, n) / dot(b, b, n)), error);
  free(vectors);
  tl_sparse_release(a);
  return EXIT_SUCCESS;
}
