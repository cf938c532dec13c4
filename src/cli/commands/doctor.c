/* whet doctor: what was found on this machine, and how to get the rest. */
#include "job/doctor.h"

#include "base/json.h"
#include "cli/shared.h"

static json_t *finding_json(const Finding *finding)
{
    return json_pack("{ss ss sb sb so}", "name", finding->name, "purpose", finding->purpose,
                     "required", finding->is_required, "found", finding->is_found, "detail",
                     json_text(finding->detail));
}

static void print_finding(const Finding *finding)
{
    if (finding->is_found)
        printf("found    %-11s %s\n", finding->name, finding->detail);
    else
        printf("%-8s %-11s for %s: %s\n", finding->is_required ? "MISSING" : "missing",
               finding->name, finding->purpose, finding->detail);
}

static Status run(Cli *cli)
{
    Findings findings = doctor_examine(cli->arena);
    json_t *list = cli_is_given(cli, "json") ? json_array() : NULL;
    bool is_ready = true;
    for (int i = 0; i < findings.count; i++) {
        is_ready &= findings.items[i].is_found || !findings.items[i].is_required;
        if (list)
            json_array_append_new(list, finding_json(&findings.items[i]));
        else
            print_finding(&findings.items[i]);
    }
    if (list)
        cli_print_json(json_pack("{si sb so}", "version", 1, "ready", is_ready, "findings", list));
    else if (is_ready)
        puts("\nwhet can optimize programs here.");
    return is_ready ? STATUS_OK : cli_fail(cli, "something that whet needs is missing");
}

const CliCommand command_doctor = {
    .name = "doctor",
    .summary = "check the compilers, counters and tools that whet can use",
    .example = "whet doctor",
    .options = {cli_json_options},
    .run = run,
};
