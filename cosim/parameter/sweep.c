#include "cosim/parameter/sweep.h"

#include "cosim/base/text.h"
#include "cosim/parameter/expression.h"
#include "shm/alloc.h"

#include <math.h>
#include <string.h>

struct sweep_axis {
    char *name, **values;
    size_t count, capacity;
};

struct sweep_row {
    char *file, *findings;
    struct figures parameters, values;
    bool passed;
};

size_t sweep_points(const struct sweep *sweep)
{
    size_t points = 1;
    for (size_t i = 0; i < sweep->axis_count; i++)
        points *= sweep->axes[i].count;
    return points;
}

/* Takes over `value`, for the last axis. */
static bool add_value(struct sweep *sweep, char *value, struct error *err)
{
    struct sweep_axis *axis = &sweep->axes[sweep->axis_count - 1];
    axis->values = alloc_room(axis->values, &axis->capacity, axis->count + 1, sizeof value);
    axis->values[axis->count++] = value;
    return sweep_points(sweep) <= SWEEP_MAX_POINTS ||
           error_set(err, "more than the limit of %d combinations", SWEEP_MAX_POINTS);
}

static bool add_item(struct sweep *sweep, char *item, struct error *err)
{
    /* So that 0..0.3:0.1 reaches its end, though 0.1 has no exact binary form. */
    static const double slack = 1e-9;
    char *dots = strstr(item, "..");
    if (!dots)
        return add_value(sweep, text_format("%s", item), err);

    *dots = '\0';
    char *step_text = dots + 2, *last_text = strsep(&step_text, ":");
    double first, last, step = 1;
    if (!expression_number(item, &first) || !expression_number(last_text, &last) ||
        (step_text && !expression_number(step_text, &step)) || step <= 0 || last < first)
        return error_set(err, "expected a range that rises, as in 1..8 or 0..100:25");
    bool ok = true;
    for (unsigned i = 0; ok && i <= (last - first) / step + slack; i++)
        ok = add_value(sweep, text_format("%.15g", first + i * step), err);
    return ok;
}

bool sweep_add_axis(struct sweep *sweep, const char *text, struct error *err)
{
    size_t length = strcspn(text, "=");
    if (!text[length])
        return error_set(err, "expected NAME=a,b,c or NAME=FIRST..LAST, found \"%.64s\"", text);
    char *name = text_format("%s", text), *rest = name + length + 1;
    name[length] = '\0';
    sweep->axes =
        alloc_room(sweep->axes, &sweep->axis_capacity, sweep->axis_count + 1, sizeof *sweep->axes);
    sweep->axes[sweep->axis_count++] = (struct sweep_axis){.name = name};

    bool ok = expression_check_name(name, err);
    for (size_t i = 0; ok && i + 1 < sweep->axis_count; i++)
        ok = strcmp(sweep->axes[i].name, name) != 0 || error_set(err, "%s is swept twice", name);
    while (ok && rest)
        ok = add_item(sweep, text_trim(strsep(&rest, ",")), err);
    return ok;
}

void sweep_free(struct sweep *sweep)
{
    for (size_t i = 0; i < sweep->axis_count; i++) {
        struct sweep_axis *axis = &sweep->axes[i];
        while (axis->count > 0)
            free(axis->values[--axis->count]);
        free(axis->values);
        free(axis->name);
    }
    for (size_t i = 0; i < sweep->row_count; i++) {
        free(sweep->rows[i].file);
        free(sweep->rows[i].findings);
        figures_free(&sweep->rows[i].parameters);
        figures_free(&sweep->rows[i].values);
    }
    free(sweep->axes);
    free(sweep->rows);
    *sweep = (struct sweep){0};
}

char *sweep_settings(const struct sweep *sweep, size_t point)
{
    char *settings = NULL;
    for (size_t i = sweep->axis_count; i-- > 0;) {
        const struct sweep_axis *axis = &sweep->axes[i];
        char *longer = text_format("%s=%s%s%s", axis->name, axis->values[point % axis->count],
                                   settings ? "," : "", settings ? settings : "");
        free(settings);
        settings = longer;
        point /= axis->count;
    }
    return settings;
}

void sweep_add_row(struct sweep *sweep, const char *file, const struct figures *parameters,
                   bool passed, const char *findings, const struct figures *values)
{
    struct sweep_row row = {text_clean(text_format("%s", file)), text_format("%s", findings),
                            .passed = passed};
    for (size_t i = 0; i < sweep->axis_count; i++) {
        const struct figure *figure = figures_find(parameters, sweep->axes[i].name);
        figures_set(&row.parameters, figure->name, figure->value, figure->word);
    }
    figures_add_all(&row.values, values);
    sweep->rows = alloc_room(sweep->rows, &sweep->row_capacity, sweep->row_count + 1, sizeof row);
    sweep->rows[sweep->row_count++] = row;
}

enum column_kind { COLUMN_FILE, COLUMN_PARAMETER, COLUMN_VERDICT, COLUMN_VALUE };

struct column {
    enum column_kind kind;
    const char *title;
    int width;
};

/* Returns a new string. With no row, it is the title. */
static char *cell_text(const struct column *column, const struct sweep_row *row)
{
    static const struct figure none = {.value = NAN};
    if (!row || column->kind == COLUMN_FILE)
        return text_format("%s", row ? row->file : column->title);
    if (column->kind == COLUMN_VERDICT)
        return text_format("%s", row->passed ? "pass" : "FAIL");
    const struct figure *figure =
        figures_find(column->kind == COLUMN_VALUE ? &row->values : &row->parameters, column->title);
    return figure_text(figure ? figure : &none);
}

static struct column measure(const struct sweep *sweep, enum column_kind kind, const char *title)
{
    struct column column = {kind, title, (int)strlen(title)};
    for (size_t i = 0; i < sweep->row_count; i++) {
        char *text = cell_text(&column, &sweep->rows[i]);
        column.width = (int)strlen(text) > column.width ? (int)strlen(text) : column.width;
        free(text);
    }
    return column;
}

static void print_row(FILE *stream, const struct column *columns, size_t count,
                      const struct sweep_row *row)
{
    for (const struct column *column = columns; column < columns + count; column++) {
        char *text = cell_text(column, row);
        bool is_left = column->kind == COLUMN_FILE || column->kind == COLUMN_VERDICT;
        fprintf(stream, "%*s  ", is_left ? -column->width : column->width, text);
        free(text);
    }
    fprintf(stream, "%s\n", row ? row->findings : "findings");
}

void sweep_print(FILE *stream, const struct sweep *sweep)
{
    struct figures values = {0};
    bool several_files = false;
    for (size_t i = 0; i < sweep->row_count; i++) {
        figures_add_all(&values, &sweep->rows[i].values);
        several_files |= strcmp(sweep->rows[i].file, sweep->rows[0].file) != 0;
    }

    struct column *columns = alloc_zeroed(sweep->axis_count + values.count + 2, sizeof *columns);
    size_t count = 0;
    if (several_files)
        columns[count++] = measure(sweep, COLUMN_FILE, "file");
    for (size_t i = 0; i < sweep->axis_count; i++)
        columns[count++] = measure(sweep, COLUMN_PARAMETER, sweep->axes[i].name);
    columns[count++] = measure(sweep, COLUMN_VERDICT, "verdict");
    for (size_t i = 0; i < values.count; i++)
        columns[count++] = measure(sweep, COLUMN_VALUE, values.items[i].name);

    print_row(stream, columns, count, NULL);
    for (size_t i = 0; i < sweep->row_count; i++)
        print_row(stream, columns, count, &sweep->rows[i]);
    free(columns);
    figures_free(&values);
}

cJSON *sweep_document(const struct sweep *sweep)
{
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < sweep->row_count; i++) {
        const struct sweep_row *row = &sweep->rows[i];
        cJSON *object = cJSON_CreateObject();
        cJSON_AddStringToObject(object, "file", row->file);
        cJSON_AddItemToObject(object, "parameters", figures_document(&row->parameters));
        cJSON_AddStringToObject(object, "verdict", row->passed ? "pass" : "fail");
        cJSON_AddStringToObject(object, "findings", row->findings);
        cJSON_AddItemToObject(object, "values", figures_document(&row->values));
        cJSON_AddItemToArray(list, object);
    }
    return list;
}
