/* Reads a file as CSR, and prints the rise in peak resident memory over the size of the finished matrix. Pages of code
   and constants are left out: they are the program's, whatever it reads. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <trowel/sparse.h>

/* Not getrusage, whose peak carries over from the parent process. */
static double read_status_bytes(const char *label) {
  char line[256];
  double kilobytes = 0;
  FILE *status = fopen("/proc/self/status", "r");
  while (status && fgets(line, sizeof line, status))
    if (strncmp(line, label, strlen(label)) == 0) kilobytes = strtod(line + strlen(label), NULL);
  if (status) fclose(status);
  return 1024 * kilobytes;
}

static double peak_bytes(void) {
  read_status_bytes("VmHWM:"); /* Its own code is then resident for both readings. */
  return read_status_bytes("VmHWM:") - read_status_bytes("RssFile:");
}

int main(int count, char **arguments) {
  tl_sparse *matrix;
  tl_sparse_encoding csr = tl_sparse_csr();
  double before = peak_bytes();
  if (tl_sparse_read(&matrix, count == 2 ? arguments[1] : NULL, &(tl_sparse_read_options){.encoding = &csr})) {
    fprintf(stderr, "%s\n", tl_sparse_message());
    return EXIT_FAILURE;
  }
  printf("%.3f\n", (peak_bytes() - before) / (double)tl_sparse_bytes(matrix));
  tl_sparse_release(matrix);
  return EXIT_SUCCESS;
}
