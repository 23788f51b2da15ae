#include "cosim/page/page.h"

#include "cosim/base/bytes.h"
#include "cosim/input/word.h"
#include "cosim/page/room.h"
#include "cosim/page/visit.h"
#include "cosim/report/document.h"
#include "shm/alloc.h"

#include <string.h>

/* With the scripts, these keep a page under 10 MB. */
enum {
    /* Shared by the runs that are played again: so many that passed, and so many that failed. */
    VISITS_EACH = 6,
    VISIT_BYTES = 5500000,
    LIST_BYTES = 1200000,
    /* For the other runs. */
    BRIEF_BYTES = 1000000,
    BRIEF_LIST_BYTES = 4000,
    SWEEP_BYTES = 1000000,
};

/* Made from web/ by the build. The document goes between the two. */
extern const char page_head[], page_tail[];

void page_init(struct page *page, const char *command, size_t run_count)
{
    *page = (struct page){
        .root = cJSON_CreateObject(), .range = {0, UINT32_MAX}, .run_count = run_count};
    document_add_text(page->root, "command", command);
    document_add_text(page->root, "version", COSIM_VERSION);
    document_add_count(page->root, "run_count", run_count);
    cJSON_AddArrayToObject(page->root, "runs");
    cJSON_AddArrayToObject(page->root, "remarks");
}

void page_free(struct page *page)
{
    cJSON_Delete(page->root);
}

static void shorten(cJSON *run, const char *key, size_t *bytes)
{
    cJSON *list = cJSON_GetObjectItem(cJSON_GetObjectItem(run, "report"), key);
    cJSON_AddNumberToObject(cJSON_GetObjectItem(run, "left_out"), key, room_shorten(list, bytes));
}

/* A failed expectation is mostly the effect of another error, so it comes after those. */
static int rank_of(const cJSON *finding)
{
    int severity = word_find(cJSON_GetObjectItem(finding, "severity")->valuestring, severity_names);
    int kind = word_find(cJSON_GetObjectItem(finding, "kind")->valuestring, finding_kind_names);
    return 2 * severity + (kind != FINDING_EXPECTATION);
}

static void put_gravest_first(cJSON *findings)
{
    for (int rank = 2 * SEVERITY_ERROR + 1; rank >= 0; rank--) {
        cJSON *item = findings->child;
        for (int left = cJSON_GetArraySize(findings); left > 0; left--) {
            cJSON *next = item->next;
            if (rank_of(item) == rank)
                cJSON_AddItemToArray(findings, cJSON_DetachItemViaPointer(findings, item));
            item = next;
        }
    }
}

static void add_report(cJSON *run, const struct report *report, size_t bytes)
{
    static const char *const lesser_lists[] = {"printed", "faults", "handshakes", "suppressed",
                                               "known"};
    enum { LESSER = COUNT_OF(lesser_lists) };
    cJSON *document = document_report(report);
    cJSON_AddItemToObject(run, "report", document);
    cJSON *counts = cJSON_AddObjectToObject(run, "counts");
    for (enum severity i = SEVERITY_NOTE; i <= SEVERITY_ERROR; i++)
        document_add_count(counts, severity_names[i], report_count(report, STANDING_ACTIVE, i, i));

    cJSON_AddObjectToObject(run, "left_out");
    put_gravest_first(cJSON_GetObjectItem(document, "findings"));
    shorten(run, "findings", &bytes);
    for (size_t i = 0; i < LESSER; i++)
        shorten(run, lesser_lists[i], &(size_t){bytes / LESSER});
}

static void add_system(cJSON *run, const struct report *report)
{
    enum { SAMPLE_FRAMES = 7000 }; /* a whole number of cycles in either region */
    cJSON *actors = cJSON_AddArrayToObject(run, "actors");
    for (unsigned i = 0; i < system_actor_count(report->system); i++)
        cJSON_AddItemToArray(actors, document_text(report_actor(report, i)));
    document_add_text(run, "time_unit", report->system ? "ns" : "cycles");
    cJSON_AddNumberToObject(run, "frame_time",
                            (double)system_frame_start(report->system, SAMPLE_FRAMES, report->pal) /
                                SAMPLE_FRAMES);
}

bool page_add_run(struct page *page, const char *title, const struct scenario *scenario,
                  const struct report *report, const struct run_options *options, struct error *err)
{
    bool is_visited = page->visits[report_passed(report)]++ < VISITS_EACH;
    if (!is_visited && page->brief_bytes >= BRIEF_BYTES)
        return true;

    cJSON *run = document_append_object(cJSON_GetObjectItem(page->root, "runs"));
    document_add_text(run, "title", title);
    add_system(run, report);
    size_t sharers = time_min(page->run_count, 2 * (size_t)VISITS_EACH);
    add_report(run, report, is_visited ? LIST_BYTES / sharers : BRIEF_LIST_BYTES);
    if (is_visited)
        return visit_run(scenario, report, options, page->range, VISIT_BYTES / sharers, run, err);
    page->brief_bytes += room_taken(run);
    return true;
}

void page_add_sweep(struct page *page, cJSON *rows)
{
    room_shorten(rows, &(size_t){SWEEP_BYTES});
    cJSON_AddItemToObject(page->root, "sweep", rows);
}

void page_add_remark(struct page *page, const char *text)
{
    document_add_text(document_append_object(cJSON_GetObjectItem(page->root, "remarks")), "text",
                      text);
}

bool page_write(struct page *page, bool passed, const char *path, struct error *err)
{
    document_add_verdict(page->root, passed);
    char *json = alloc_checked(cJSON_PrintUnformatted(page->root)), *html = NULL;
    size_t bytes;
    FILE *stream = alloc_checked(open_memstream(&html, &bytes));
    fputs(page_head, stream);
    for (const char *p = json; *p; p++) {
        if (*p == '<')
            fputs(ROOM_LESS_THAN, stream);
        else
            fputc(*p, stream);
    }
    fputs(page_tail, stream);
    fclose(stream);
    bool ok = output_write(path, html, bytes, err);
    free(html);
    free(json);
    return ok;
}
