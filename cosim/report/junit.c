#include "cosim/report/junit.h"

#include "cosim/base/text.h"
#include "cosim/report/print.h"
#include "shm/alloc.h"

#include <string.h>

void junit_open(struct junit *junit)
{
    *junit = (struct junit){0};
    junit->cases = alloc_checked(open_memstream(&junit->text, &junit->bytes));
}

void junit_close(struct junit *junit)
{
    fclose(junit->cases);
    free(junit->text);
}

/* Writes markup, then `text` as XML character data. */
static void put(struct junit *junit, const char *markup, const char *text)
{
    fputs(markup, junit->cases);
    char *clean = text_clean(text_format("%s", text));
    for (const char *p = clean; *p; p++) {
        if (strchr("<>&\"", *p))
            fprintf(junit->cases, "&#%d;", *p);
        else
            fputc(*p, junit->cases);
    }
    free(clean);
}

static void begin_case(struct junit *junit, const char *name, double seconds)
{
    junit->tests++;
    junit->seconds += seconds;
    put(junit, "    <testcase classname=\"cosim\" name=\"", name);
    fprintf(junit->cases, "\" time=\"%.3f\">\n", seconds);
}

/* The findings that fail the run, or else the whole report. */
static void put_text(struct junit *junit, const char *markup, const struct report *report,
                     bool only_failures)
{
    char *text = NULL;
    size_t bytes;
    FILE *stream = alloc_checked(open_memstream(&text, &bytes));
    if (!only_failures)
        print_report(stream, report, (struct print_style){0});
    for (size_t i = 0; only_failures && i < report->entry_count; i++)
        if (report_entry_fails(report, &report->entries[i]))
            print_entry(stream, report, &report->entries[i]);
    fclose(stream);
    put(junit, markup, text);
    free(text);
}

void junit_add_report(struct junit *junit, const char *name, const struct report *report)
{
    begin_case(junit, name, report->seconds);
    for (size_t i = 0; i < report->what_if.count; i++) {
        fputs(i == 0 ? "      <properties>" : "", junit->cases);
        put(junit, "<property name=\"what_if\" value=\"", report->what_if.items[i]);
        fputs(i + 1 == report->what_if.count ? "\"/></properties>\n" : "\"/>", junit->cases);
    }
    for (size_t i = 0; i < report->entry_count; i++) {
        const struct finding *finding = &report->entries[i].finding;
        if (!report_entry_fails(report, &report->entries[i]))
            continue;
        junit->failures++;
        put(junit, "      <failure type=\"", finding_kind_names[finding->type->kind]);
        put(junit, "\" message=\"", finding->message);
        put_text(junit, "\">", report, true);
        fputs("</failure>\n", junit->cases);
        break;
    }
    put_text(junit, "      <system-out>", report, false);
    fputs("</system-out>\n    </testcase>\n", junit->cases);
}

void junit_add_error(struct junit *junit, const char *name, const char *message)
{
    begin_case(junit, name, 0);
    junit->errors++;
    put(junit, "      <error message=\"", message);
    fputs("\"/>\n    </testcase>\n", junit->cases);
}

bool junit_write(struct junit *junit, const char *path, struct error *err)
{
    fflush(junit->cases);
    char *xml = text_format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"cosim\" tests=\"%u\" failures=\"%u\" errors=\"%u\" time=\"%.3f\">\n"
        "%s  </testsuite>\n</testsuites>\n",
        junit->tests, junit->failures, junit->errors, junit->seconds, junit->text);
    bool ok = output_write(path, xml, strlen(xml), err);
    free(xml);
    return ok;
}
