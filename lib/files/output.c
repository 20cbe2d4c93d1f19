#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "text.h"

static Status fail_as_errno(void) {
  return FAIL(errno == ENOMEM ? TL_SPARSE_NO_MEMORY : TL_SPARSE_IO, "%s", strerror(errno));
}

static Status check_zlib(int code) {
  if (code == Z_OK) return TL_SPARSE_OK;
  return code == Z_ERRNO ? fail_as_errno() : FAIL(TL_SPARSE_NO_MEMORY, "out of memory for zlib");
}

/* The length of a path up to and with its last slash. */
static int measure_folder(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 - path : 0;
}

/* Not mkstemp: its files are private, and the umask cannot be read without changing it for other threads. */
static int create_temporary(Output *output, mode_t mode) {
  enum { LONGEST_NAME = 48 };
  static atomic_uint serial;
  int folder_length = measure_folder(output->target);
  for (;;) {
    char *name = allocate(folder_length + LONGEST_NAME, 1);
    if (!name) return -1;
    sprintf(name, "%.*s.trowel-%ld-%u", folder_length, output->target, (long)getpid(), serial++);
    int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor >= 0) {
      output->temporary = name;
      return descriptor;
    }
    bool is_taken = errno == EEXIST;
    free(name);
    if (!is_taken) return -1;
  }
}

/* Not realpath, which fails if a link's target has yet to be written. */
static bool follow_links(char target[PATH_MAX], const char *path) {
  enum { MOST_LINKS = 40 };
  char link[PATH_MAX];
  size_t kept = 0, length = strlen(path);
  for (int links = 0; links <= MOST_LINKS && kept + length < PATH_MAX; links++) {
    memcpy(target + kept, links ? link : path, length);
    target[kept + length] = '\0';
    ssize_t got = readlink(target, link, sizeof link);
    if (got <= 0) return true;
    length = got;
    kept = link[0] == '/' ? 0 : measure_folder(target);
  }
  errno = kept + length < PATH_MAX ? ELOOP : ENAMETOOLONG;
  return false;
}

static int open_descriptor(Output *output, const char *path) {
  struct stat old;
  bool exists = stat(path, &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) return open(path, O_WRONLY | O_CLOEXEC);
  if (exists && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0) return -1;
  if (!follow_links(output->target, path)) return -1;
  int descriptor = create_temporary(output, exists ? 0600 : 0666);
  /* The new file keeps the old one's group if it may, and else gives its own group nothing. */
  if (descriptor >= 0 && exists) {
    bool keeps_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 || fchown(descriptor, -1, old.st_gid) == 0;
    fchmod(descriptor, old.st_mode & (keeps_group ? 0777 : 0707));
  }
  return descriptor;
}

Status trowel_output_open(Output *output, const char *path) {
  *output = (Output){0};
  int descriptor = open_descriptor(output, path);
  if (descriptor < 0) return fail_as_errno();
  /* Digits compress little better at zlib's slower levels. "T" writes the text as it is. */
  output->file = gzdopen(descriptor, trowel_has_extension(path, ".gz") ? "wb1" : "wbT");
  if (output->file) return TL_SPARSE_OK;
  close(descriptor);
  return check_zlib(Z_MEM_ERROR);
}

Status trowel_output_write(Output *output, const char *text, tl_index length) {
  int code = Z_OK;
  if (gzfwrite(text, 1, length, output->file) != (size_t)length) gzerror(output->file, &code);
  return check_zlib(code);
}

Status trowel_output_commit(Output *output) {
  int code = gzclose(output->file);
  output->file = NULL;
  TRY(check_zlib(code));
  if (output->temporary && rename(output->temporary, output->target) != 0) return fail_as_errno();
  free(output->temporary);
  output->temporary = NULL;
  return TL_SPARSE_OK;
}

void trowel_output_close(Output *output) {
  if (output->file) gzclose(output->file);
  if (output->temporary) unlink(output->temporary);
  free(output->temporary);
}
