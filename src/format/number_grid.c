/* A grid of numbers: lines with commas, semicolons, tabs or spaces between the cells, or a JSON
 * array of rows. */
#include "format/number_grid.h"

#include "format/json_source.h"
#include "format/legend.h"
#include "format/readers.h"
#include "format/selection.h"
#include "format/text.h"
#include "support/number.h"

enum {
    DETECTION_LINES = 64,
    FEWEST_LABELS = 4,
    /* What a cell holds until the whole grid has shown which rule applies. */
    CELL_ZERO = 0,
    CELL_MINUS_ONE,
    CELL_OTHER,
    CELL_COSTLY
};

/* How far a row or column goes 0, 1, 2 or 1, 2, 3, as the labels of a table do. */
typedef struct counting {
    double first;
    size_t length;
} counting;

typedef struct number_grid {
    importer *in;
    selection values, costs;
    gs_layers cost_layers;
    distinct_values found; /* without those that have a cost */
    char separator;        /* ',', ';', or ' ' for spaces and tabs */
    size_t width, height, row_length;
    bool has_minus_one;
    counting first_row, first_column;
    const cJSON *json_row; /* the row being read, if it is not a line of the source */
} number_grid;

static bool is_separator(char c) {
    return c == ',' || c == ';' || c == ' ' || c == '\t';
}

/* Also takes off the empty cells, perhaps quoted, that stand between them. */
static span without_trailing_separators(span line) {
    while (line.length) {
        if (is_separator(span_end(line)[-1]))
            line.length--;
        else if (line.length >= 2 && memcmp(span_end(line) - 2, "\"\"", 2) == 0)
            line.length -= 2;
        else
            break;
    }
    return line;
}

/* Spreadsheets quote cells, and in many countries write a comma for the decimal point. */
static bool read_cell(span cell, double *value) {
    if (cell.length > 2 && cell.text[0] == '"' && cell.text[cell.length - 1] == '"')
        cell = span_trim((span){cell.text + 1, cell.length - 2});
    if (number_read(cell.text, cell.length, value))
        return true;
    char copy[NUMBER_MAX_TEXT];
    const char *comma = memchr(cell.text, ',', cell.length);
    if (!comma || cell.length > sizeof copy)
        return false;
    memcpy(copy, cell.text, cell.length);
    copy[comma - cell.text] = '.';
    return number_read(copy, cell.length, value);
}

typedef struct word_count {
    size_t numbers, others;
} word_count;

/* Splits at every kind of separator, to judge a line before the file's own kind is known. */
static word_count count_words(span line) {
    word_count count = {0};
    line = without_trailing_separators(line);
    for (const char *at = line.text, *end = span_end(line); at < end; at++) {
        const char *start = at;
        while (at < end && !is_separator(*at))
            at++;
        double value;
        if (at > start)
            ++*(read_cell(span_between(start, at), &value) ? &count.numbers : &count.others);
    }
    return count;
}

/* "0." and ".0" are numbers, but between spaces far likelier to be tiles. */
static bool has_loose_dot(span line) {
    for (const char *c = line.text, *end = span_end(line); c < end; c++)
        if (*c == '.' &&
            (c == line.text || c + 1 == end || !text_is_digit(c[-1]) || !text_is_digit(c[1])))
            return true;
    return false;
}

bool is_number_row(span line) {
    word_count count = count_words(line);
    return count.numbers >= 2 && count.others == 0 &&
           (memchr(line.text, ',', line.length) || !has_loose_dot(line));
}

/* Lines vote: rows of numbers against rows of tiles that hold more than digits and spaces. */
bool looks_like_numbers(span text) {
    legend l;
    legend_init_default(&l);
    size_t number_rows = 0, tile_rows = 0;
    span line;
    text = span_trim(text);
    for (int i = 0; i < DETECTION_LINES && text_next_line(&text, &line); i++) {
        if (is_number_row(line))
            number_rows++;
        else if (legend_read_row(&l, line, NULL) == span_end(line))
            tile_rows += strspn(line.text, "01 ") < line.length;
    }
    return number_rows > tile_rows;
}

static char separator_of(span row) {
    row = without_trailing_separators(row);
    if (memchr(row.text, ';', row.length))
        return ';';
    /* Between tabs, a comma that a digit follows is a decimal point. */
    const char *comma = memchr(row.text, ',', row.length),
               *tab = memchr(row.text, '\t', row.length);
    bool tab_parts_cells = tab && tab > row.text && text_is_digit(tab[-1]) && tab[1] != ',';
    return comma && !tab_parts_cells ? ',' : ' ';
}

static const char *place(const number_grid *g, const char *at) {
    return g->json_row ? json_source_find(g->in, g->json_row) : at;
}

static void follow_count(counting *c, size_t index, double value) {
    if (index == 0)
        c->first = value == 1;
    c->length += c->length == index && value == c->first + (double)index;
}

/* Labels could be tiles, so they stay. */
static void warn_of_labels(importer *in, counting c, size_t length, const char *what) {
    if (length >= FEWEST_LABELS && c.length == length)
        import_warn(in,
                    "the first %s counts from %.0f to %.0f and was read as tiles; remove it if it "
                    "is a table's labels",
                    what, c.first, c.first + (double)length - 1);
}

/* Returns whether the value has any. */
static bool add_costs(number_grid *g, double value) {
    tile_costs costs = selection_costs(&g->costs, value);
    if (import_extend_costs(g->in, g->cost_layers, 1))
        import_set_costs(g->in, g->in->tiles.length / sizeof(gs_layers) - 1, 1, &costs);
    else
        g->in->tiles.failure = BUFFER_NO_MEMORY;
    return costs.layers != 0;
}

static void add_cell(number_grid *g, double value) {
    if (g->height == 0)
        follow_count(&g->first_row, g->row_length, value);
    if (g->row_length == 0)
        follow_count(&g->first_column, g->height, value);
    /* A row that is too long is refused at its end, and needs only counting. */
    if (++g->row_length > (g->height ? g->width : GS_MAX_SIDE))
        return;
    gs_layers *cell = buffer_extend(&g->in->tiles, sizeof *cell);
    if (!cell)
        return;
    g->has_minus_one |= value == -1;
    bool is_costly = g->costs.count && add_costs(g, value);
    if (!is_costly)
        distinct_values_add(&g->found, value);
    if (g->values.count)
        *cell = selection_match_value(&g->values, value);
    else if (is_costly)
        *cell = CELL_COSTLY;
    else
        *cell = value == 0 ? CELL_ZERO : value == -1 ? CELL_MINUS_ONE : CELL_OTHER;
}

static bool end_row(number_grid *g, const char *at) {
    if (g->height++ == 0)
        g->width = g->row_length;
    if (g->row_length != g->width)
        return import_fail_at(g->in, place(g, at),
                              "this row has %zu numbers and the first has %zu; all rows must be "
                              "as long%s",
                              g->row_length, g->width,
                              g->separator == ' ' && !g->json_row
                                  ? " (if each character is a tile, add format=text)"
                                  : "");
    g->row_length = 0;
    if (g->in->tiles.failure != BUFFER_OK)
        return problem_out_of_memory(g->in->p);
    return import_count(g->in, g->width * (g->values.count + g->costs.count)) &&
           import_set_size(g->in, (double)g->width, (double)g->height);
}

/* Takes one cell and its separator off `rest`. Two tabs in a row have an empty cell between. */
static span next_cell(span *rest, char separator) {
    const char *start = rest->text, *end = span_end(*rest);
    while (start < end && *start == ' ')
        start++;
    const char *at = start;
    while (at < end && *at != separator && !(separator == ' ' && *at == '\t'))
        at++;
    span cell = span_trim(span_between(start, at));
    while (separator == ' ' && at + 1 < end && *at == ' ' && text_is_space(at[1]))
        at++;
    *rest = span_between(at < end ? at + 1 : end, end);
    return cell;
}

static bool add_line(number_grid *g, span line) {
    span rest = without_trailing_separators(line);
    if (g->height == 0)
        g->separator = separator_of(line);
    while (rest.length) {
        span cell = next_cell(&rest, g->separator);
        double value;
        if (cell.length == 0)
            return import_fail_at(g->in, place(g, cell.text),
                                  "a cell is empty; give every tile a number");
        if (!read_cell(cell, &value))
            return import_fail_at(g->in, place(g, cell.text), "\"%.*s\" is not a number",
                                  SPAN_ARGUMENTS(cell));
        add_cell(g, value);
    }
    return end_row(g, line.text);
}

/* The rows of a JSON document do not. */
static bool takes_options(const number_grid *g) {
    return strcmp(g->in->report->format, "numbers") == 0;
}

static void apply_default_rule(number_grid *g) {
    importer *in = g->in;
    gs_layers *tiles = (gs_layers *)in->tiles.data;
    gs_layers open = g->has_minus_one ? CELL_MINUS_ONE : CELL_ZERO;
    for (size_t i = 0; i < g->width * g->height; i++)
        tiles[i] = tiles[i] == open || tiles[i] == CELL_COSTLY ? 0 : ALL_LAYERS;
    import_rule(in, g->has_minus_one ? "-1 occurs, as in Tiled's export, so only -1 is open"
                                     : "every number but 0 blocks");
    size_t with_open = g->found.count;
    distinct_values_remove(&g->found, g->has_minus_one ? -1 : 0);
    /* Where nothing is open, another warning lists the values. */
    if (takes_options(g) && distinct_values_are_few(&g->found) &&
        (g->found.count < with_open || g->costs.count))
        import_warn(in, "the values %s all became walls; choose among them with solid_values",
                    distinct_values_text(&g->found).text);
}

static bool finish(number_grid *g) {
    importer *in = g->in;
    if (!import_set_size(in, (double)g->width, (double)g->height))
        return false;
    warn_of_labels(in, g->first_row, g->width, "row");
    warn_of_labels(in, g->first_column, g->height, "column");
    if (takes_options(g))
        import_remedy(in, "choose with solid_values. Values found: %s",
                      distinct_values_text(&g->found).text);
    if (g->values.count)
        import_rule(in, "the values %s block", in->options->solid_values);
    else
        apply_default_rule(g);
    if (g->costs.count)
        import_rule(in, "; the values %.100s are costs", in->options->cost_values);
    return true;
}

static bool read_options(number_grid *g) {
    if (!selection_of_values(g->in, false, &g->values) ||
        !selection_of_cost_values(g->in, false, &g->costs))
        return false;
    g->cost_layers = selection_layers(&g->costs);
    return true;
}

bool read_number_rows(importer *in, const cJSON *rows) {
    number_grid g = {.in = in};
    if (!read_options(&g))
        return false;
    for (const cJSON *row = rows->child; row; row = row->next) {
        g.json_row = row;
        if (json_is(row, cJSON_String)) {
            if (!add_line(&g, span_of(row->valuestring)))
                return false;
            continue;
        }
        number_cursor cursor = number_cursor_start(row);
        for (double value; number_cursor_next(&cursor, &value);)
            add_cell(&g, value);
        if (cursor.failed)
            return json_source_fail(in, row, "each row must be an array of numbers");
        if (!end_row(&g, NULL))
            return false;
    }
    return finish(&g);
}

static size_t width_of_first_clean_row(span rest) {
    for (span line; text_next_line(&rest, &line);) {
        word_count count = count_words(line);
        if (count.numbers && !count.others)
            return count.numbers;
    }
    return 0;
}

/* A row with a slip in it must be reported and not skipped, so a title has few numbers or none. */
static bool is_title(span line, size_t width) {
    word_count count = count_words(line);
    if (count.others == 0 || width == 0)
        return false;
    return count.numbers == 0 || text_is_comment(line) ||
           (count.numbers <= count.others && count.numbers + count.others != width);
}

bool read_numbers(importer *in) {
    if (in->json)
        return read_number_rows(in, in->json);
    number_grid g = {.in = in};
    if (!read_options(&g) || !text_check_newlines(in))
        return false;
    size_t width = width_of_first_clean_row(in->source);
    const char *gap = NULL;
    for (span rest = in->source, line; text_next_line(&rest, &line);) {
        bool is_empty = without_trailing_separators(line).length == 0;
        /* Empty cells above the grid may be meant as rows, and skipping them moves every tile. */
        if (is_empty && (g.height || span_trim(line).length == 0))
            gap = g.height && !gap ? line.text : gap;
        else if (g.height == 0 && (is_empty || is_title(line, width)))
            text_warn_of_title(in, line);
        else if (gap)
            return import_fail_at(in, gap, "a blank line divides the grid; remove it");
        else if (!add_line(&g, line))
            return false;
    }
    return finish(&g);
}
