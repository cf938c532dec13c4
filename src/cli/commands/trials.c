/* whet trials: export a result store. */
#include "base/json.h"
#include "cli/shared.h"
#include "report/quote.h"
#include "tune/store.h"

static void print_row(const char *const *cells, const bool *is_number, int count, void *context)
{
    (void)context;
    g_autoptr(GString) row = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        const char *cell = cells[i] ? cells[i] : "";
        if (is_number[i] || !*cell)
            g_string_append(row, cell);
        else
            quote_csv(row, cell);
        g_string_append(row, i + 1 < count ? "," : "\r\n");
    }
    fputs(row->str, stdout);
}

typedef struct {
    json_t *names, *rows;
} Table;

static void collect_row(const char *const *cells, const bool *is_number, int count, void *context)
{
    Table *table = context;
    if (json_array_size(table->names) == 0) {
        for (int i = 0; i < count; i++)
            json_array_append_new(table->names, json_text(cells[i]));
        return;
    }
    json_t *row = json_object();
    for (int i = 0; i < count; i++) {
        const char *name = json_string_value(json_array_get(table->names, (size_t)i));
        if (cells[i])
            json_object_set_new(row, name,
                                is_number[i] ? json_real(g_ascii_strtod(cells[i], NULL))
                                             : json_text(cells[i]));
    }
    json_array_append_new(table->rows, row);
}

static Status run(Cli *cli)
{
    const char *path = cli->operands.count > 0 ? cli->operands.items[0] : "whet-out/trials.db";
    const char *problem = NULL;
    Store *store = store_open(cli->arena, path, false, &problem);
    if (!store)
        return cli_fail(cli, "%s", problem);
    if (cli_is_given(cli, "json")) {
        Table table = {json_array(), json_array()};
        store_walk(store, collect_row, &table);
        json_decref(table.names);
        cli_print_json(json_pack("{so}", "trials", table.rows));
    } else {
        store_walk(store, print_row, NULL);
    }
    return store_problem(store) ? cli_fail(cli, "%s", store_problem(store)) : STATUS_OK;
}

const CliCommand command_trials = {
    .name = "trials",
    .operands = "[STORE]",
    .most_operands = 1,
    .summary = "print the trials in a result store, as CSV",
    .description = "The store is whet-out/trials.db unless another is named.",
    .example = "whet trials > trials.csv",
    .options = {cli_json_options},
    .run = run,
};
