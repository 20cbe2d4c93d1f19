/* The spy plot. Entries are counted in a grid of bounded size, so the picture stays small however many there are. */
#include <math.h>
#include <stdio.h>
#include <wchar.h>
#include <wctype.h>

#include "../files/output.h"
#include "tool.h"

enum { MAX_CELLS = 320, PLOT_PIXELS = 640, LEAST_PIXELS = 16, MARGIN = 20, CAPTION = 44, SHADES = 6 };

typedef struct {
  tl_index size, span, cells; /* Each cell covers `span` coordinates. */
  int pixels;
} Axis;

typedef struct {
  int rank;
  Axis rows, columns;
  tl_index *counts, fullest;
} Grid;

static Axis make_axis(tl_index size, tl_index longest) {
  size = greater(size, 1);
  tl_index span = (size - 1) / MAX_CELLS + 1;
  return (Axis){size, span, (size - 1) / span + 1, greater(PLOT_PIXELS * ((double)size / longest), LEAST_PIXELS)};
}

/* A vector is drawn as one column. */
static bool count_entry(void *context, const tl_index *coordinates, const void *value) {
  (void)value;
  Grid *grid = context;
  tl_index column = grid->rank > 1 ? coordinates[1] / grid->columns.span : 0;
  tl_index count = ++grid->counts[coordinates[0] / grid->rows.span * grid->columns.cells + column];
  grid->fullest = greater(grid->fullest, count);
  return true;
}

/* 0 for an empty cell; the others run from 1 to SHADES on a logarithmic scale. */
static int shade_of(const Grid *grid, tl_index count) {
  if (count == 0 || count == grid->fullest) return count ? SHADES : 0;
  return 1 + (int)((SHADES - 1) * log((double)count) / log((double)grid->fullest));
}

/* One path holds every horizontal run of cells in a shade. */
static void draw_shade(FILE *svg, const Grid *grid, int shade) {
  fprintf(svg, "<path fill-opacity=\"%.2f\" d=\"", 0.25 + 0.75 * shade / SHADES);
  for (tl_index row = 0; row < grid->rows.cells; row++) {
    const tl_index *counts = grid->counts + row * grid->columns.cells;
    for (tl_index first = 0, end; first < grid->columns.cells; first = end + 1) {
      for (end = first; end < grid->columns.cells && shade_of(grid, counts[end]) == shade;) end++;
      if (end > first) fprintf(svg, "M%td %tdh%tdv1h-%tdz", first, row, end - first, end - first);
    }
  }
  fputs("\"/>\n", svg);
}

/* The title is a file's name, which may hold any bytes; XML takes only valid characters. */
static void print_escaped(FILE *svg, const char *text) {
  for (mbstate_t state = {0}; *text;) {
    wchar_t letter;
    size_t length = mbrtowc(&letter, text, strlen(text), &state);
    bool is_valid = length < (size_t)-2;
    if (!is_valid) state = (mbstate_t){0};
    text += is_valid ? length : 1;
    if (!is_valid || !iswprint(letter)) letter = 0xfffd;
    fprintf(svg, letter < 0x7f && !strchr("<>&", letter) ? "%c" : "&#%d;", (int)letter);
  }
}

static void draw(FILE *svg, const Grid *grid, const tl_sparse *tensor, const char *title) {
  int width = PLOT_PIXELS + 2 * MARGIN, height = grid->rows.pixels + 2 * MARGIN + CAPTION;
  fprintf(svg,
          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
          "font-family=\"sans-serif\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n"
          "<text x=\"%d\" y=\"30\" font-size=\"16\">",
          width, height, width, height, MARGIN);
  print_escaped(svg, title);
  fprintf(svg, "</text>\n<text x=\"%d\" y=\"50\" font-size=\"13\" fill=\"#555\">", MARGIN);
  for (int dimension = 0; dimension < grid->rank; dimension++)
    fprintf(svg, "%s%td", dimension ? " &#215; " : "", tl_sparse_size(tensor, dimension));
  fprintf(svg, ", %td entries%s</text>\n", tl_sparse_count(tensor),
          grid->rank > 2 ? ", seen over the first two dimensions" : "");
  fprintf(svg,
          "<svg x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %td %td\" preserveAspectRatio=\"none\" "
          "fill=\"#14407a\" shape-rendering=\"crispEdges\">\n",
          MARGIN, MARGIN + CAPTION, grid->columns.pixels, grid->rows.pixels, grid->columns.cells, grid->rows.cells);
  for (int shade = 1; shade <= SHADES; shade++) draw_shade(svg, grid, shade);
  fprintf(svg, "</svg>\n<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"none\" stroke=\"#888\"/>\n</svg>\n",
          MARGIN, MARGIN + CAPTION, grid->columns.pixels, grid->rows.pixels);
}

static Status save(const char *path, const char *text, size_t length) {
  SCOPED(trowel_output_close) Output output;
  TRY(trowel_output_open(&output, path));
  TRY(trowel_output_write(&output, text, length));
  return trowel_output_commit(&output);
}

Status write_spy_plot(const tl_sparse *tensor, const char *title, const char *path) {
  tl_index rows = tl_sparse_size(tensor, 0), columns = tl_sparse_size(tensor, 1);
  tl_index longest = greater(greater(rows, columns), 1);
  Grid grid = {
      .rank = tl_sparse_rank(tensor), .rows = make_axis(rows, longest), .columns = make_axis(columns, longest)};
  SCOPED_MEMORY tl_index *counts = trowel_allocate_zeros(grid.rows.cells * grid.columns.cells, sizeof *counts);
  if (!counts) return TL_SPARSE_NO_MEMORY;
  grid.counts = counts;
  TRY(tl_sparse_for_each(tensor, count_entry, &grid));

  SCOPED_MEMORY char *text = NULL;
  size_t length;
  FILE *svg = open_memstream(&text, &length);
  if (svg) draw(svg, &grid, tensor, title);
  if (!svg || (ferror(svg) | fclose(svg))) return FAIL(TL_SPARSE_NO_MEMORY, "out of memory for the picture");
  Status status = save(path, text, length);
  return status == TL_SPARSE_OK ? status : FAIL(status, "%s: %s", path, tl_sparse_message());
}
