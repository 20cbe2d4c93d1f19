/* trowel-sparse: looks at, converts and draws sparse tensor files. */
#include <errno.h>
#include <getopt.h>
#include <locale.h>
#include <stdio.h>
#include <trowel.h>

#include "../files/header.h"
#include "tool.h"

enum { EXIT_USAGE = 2 };

static const char usage[] =
    "Usage: trowel-sparse info FILE\n"
    "       trowel-sparse convert [OPTION]... IN OUT\n"
    "       trowel-sparse spy FILE OUT.svg\n"
    "Looks at Matrix Market (.mtx) and FROSTT (.tns) files, gzipped or not.\n"
    "\n"
    "  info     prints the rank, sizes, value type and a summary of the entries\n"
    "  convert  writes IN, sorted, in the format of OUT's extension:\n"
    "           .mtx, .tns, .mtx.gz or .tns.gz\n"
    "  spy      draws where the entries are\n"
    "\n"
    "  --type TYPE      read values as f64, f32, i64, i32, i16, i8, c128 or c64\n"
    "  -h, --help       print this help\n"
    "  --version        print the version\n"
    "\n"
    "For convert, when OUT is Matrix Market:\n"
    "  --array          list every value, with no coordinates\n"
    "  --pattern        list coordinates, with no values\n"
    "  --symmetry KIND  list only the lower triangle of a matrix that is\n"
    "                   symmetric, skew-symmetric or hermitian\n"
    "\n"
    "A FILE or IN of - is standard input.\n";

typedef struct {
  enum { INFO, CONVERT, SPY, HELP, VERSION } command;
  const char *input, *output;
  tl_sparse_read_options reading;
  tl_sparse_write_options writing;
} Request;

static Status parse_type(const char *name, tl_sparse_type *type) {
  for (*type = TL_SPARSE_F64; tl_sparse_type_name(*type); ++*type)
    if (strcmp(name, tl_sparse_type_name(*type)) == 0) return TL_SPARSE_OK;
  return FAIL(TL_SPARSE_INVALID, "unknown type '%s'", name);
}

static Status parse_symmetry(const char *name, tl_sparse_symmetry *symmetry) {
  for (*symmetry = TL_SPARSE_GENERAL; *symmetry <= TL_SPARSE_HERMITIAN; ++*symmetry)
    if (strcmp(name, trowel_symmetry_name(*symmetry)) == 0) return TL_SPARSE_OK;
  return FAIL(TL_SPARSE_INVALID, "unknown symmetry '%s'", name);
}

static Status parse_options(Request *request, int count, char **arguments) {
  static const struct option options[] = {{"type", required_argument, NULL, 't'},
                                          {"array", no_argument, NULL, 'a'},
                                          {"pattern", no_argument, NULL, 'p'},
                                          {"symmetry", required_argument, NULL, 's'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"version", no_argument, NULL, 'v'},
                                          {0}};
  for (int option; (option = getopt_long(count, arguments, ":h", options, NULL)) != -1;) switch (option) {
    case 't': TRY(parse_type(optarg, &request->reading.type)); break;
    case 'a': request->writing.as_array = true; break;
    case 'p': request->writing.as_pattern = true; break;
    case 's': TRY(parse_symmetry(optarg, &request->writing.symmetry)); break;
    case 'h': request->command = HELP; break;
    case 'v': request->command = VERSION; break;
    case ':': return FAIL(TL_SPARSE_INVALID, "%s needs a value", arguments[optind - 1]);
    default:
      if (optopt && strncmp(arguments[optind - 1], "--", 2) == 0 && strchr(arguments[optind - 1], '='))
        return FAIL(TL_SPARSE_INVALID, "'%s': that option takes no value", arguments[optind - 1]);
      if (optopt && strncmp(arguments[optind - 1], "--", 2) != 0)
        return FAIL(TL_SPARSE_INVALID, "unknown option '-%c'", optopt);
      return FAIL(TL_SPARSE_INVALID, "unknown option '%s'", arguments[optind - 1]);
    }
  return TL_SPARSE_OK;
}

/* Output names are checked here too, so that a slip is reported before a long read. */
static Status parse_command(Request *request, int count, char **words) {
  static const char *const names[] = {[INFO] = "info", [CONVERT] = "convert", [SPY] = "spy"};
  REQUIRE(count > 0, "no command given");
  while (request->command <= SPY && strcmp(words[0], names[request->command]) != 0) request->command++;
  REQUIRE(request->command <= SPY, "unknown command '%s'", words[0]);
  REQUIRE(count == (request->command == INFO ? 2 : 3), "%s takes %s", words[0],
          request->command == INFO ? "one file" : "an input file and an output file");
  request->input = strcmp(words[1], "-") == 0 ? "/dev/stdin" : words[1];
  request->output = words[2];
  const tl_sparse_write_options *writing = &request->writing;
  REQUIRE(request->command == CONVERT || !(writing->as_array || writing->as_pattern || writing->symmetry),
          "--array, --pattern and --symmetry are for convert");
  REQUIRE(request->command != SPY || trowel_has_extension(words[2], ".svg"), "%s: the name must end in .svg", words[2]);
  REQUIRE(
      request->command != CONVERT || trowel_has_extension(words[2], ".mtx") || trowel_has_extension(words[2], ".tns"),
      "%s: the name must end in .mtx, .tns, .mtx.gz or .tns.gz", words[2]);
  return TL_SPARSE_OK;
}

static Status read_input(Request *request, tl_sparse **tensor) {
  SCOPED(clear_bar) Bar bar;
  request->reading.progress = start_bar(&bar, "reading");
  return tl_sparse_read(tensor, request->input, &request->reading);
}

static Status write_output(Request *request, const tl_sparse *tensor) {
  defer_signals();
  if (request->command == SPY) return write_spy_plot(tensor, basename(request->input), request->output);
  SCOPED(clear_bar) Bar bar;
  request->writing.progress = start_bar(&bar, "writing");
  return tl_sparse_write(tensor, request->output, &request->writing);
}

static Status run(Request *request) {
  if (request->command > SPY) {
    fputs(request->command == HELP ? usage : "trowel-sparse " TROWEL_VERSION "\n", stdout);
    return TL_SPARSE_OK;
  }
  tl_sparse *tensor;
  TRY(read_input(request, &tensor));
  Status status = request->command == INFO ? print_info(tensor) : write_output(request, tensor);
  tl_sparse_release(tensor);
  return status;
}

int main(int count, char **arguments) {
  setlocale(LC_CTYPE, ""); /* For file names. Numbers stay in the C locale. */
  Request request = {0};
  Status status = parse_options(&request, count, arguments);
  if (status == TL_SPARSE_OK && request.command == INFO)
    status = parse_command(&request, count - optind, arguments + optind);
  if (status != TL_SPARSE_OK) {
    fprintf(stderr, "trowel-sparse: %s\nTry 'trowel-sparse --help'.\n", tl_sparse_message());
    return EXIT_USAGE;
  }
  status = run(&request);
  raise_deferred_signal();
  if (status == TL_SPARSE_OK && fflush(stdout) != 0)
    status = FAIL(TL_SPARSE_IO, "standard output: %s", strerror(errno));
  if (status != TL_SPARSE_OK) fprintf(stderr, "trowel-sparse: %s\n", tl_sparse_message());
  return status == TL_SPARSE_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
