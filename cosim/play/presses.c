#include "cosim/play/presses.h"

#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "cosim/report/document.h"
#include "shm/alloc.h"

#include <ctype.h>
#include <string.h>

void presses_init(struct presses *presses)
{
    *presses = (struct presses){0};
    presses->rows = alloc_checked(open_memstream(&presses->text, &presses->bytes));
    fputs("frame,button,value,pad\n", presses->rows);
}

void presses_free(struct presses *presses)
{
    fclose(presses->rows);
    free(presses->text);
}

void presses_note(struct presses *presses, const uint16_t buttons[PAD_PORTS], uint32_t resets)
{
    for (unsigned port = 0; port < PAD_PORTS; port++) {
        for (unsigned bit = 0; button_names[bit]; bit++)
            if ((buttons[port] ^ presses->buttons[port]) >> bit & 1)
                fprintf(presses->rows, "%u,%s,%u,%u\n", presses->frames, button_names[bit],
                        buttons[port] >> bit & 1, port + 1);
        presses->buttons[port] = buttons[port];
    }
    if (resets != presses->resets)
        fprintf(presses->rows, "%u,reset,1,1\n", presses->frames);
    presses->resets = resets;
    presses->frames++;
}

/* The real folder of a file, ending in a slash. A new string. */
static char *folder_of(const char *path)
{
    char *given = text_format("%.*s.", (int)(basename(path) - path), path);
    char *real = realpath(given, NULL);
    char *folder = text_format("%s/", real && strcmp(real, "/") != 0 ? real : "");
    free(given);
    free(real);
    return folder;
}

/* The path by which the scenario at `json_path` reaches a file. */
static cJSON *path_from(const char *json_path, const char *path)
{
    char *from = folder_of(json_path), *to = folder_of(path), *text = NULL;
    size_t common = 0, bytes;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        common = from[i] == '/' ? i + 1 : common;
    FILE *stream = alloc_checked(open_memstream(&text, &bytes));
    for (const char *p = from + common; *p; p++)
        fputs(*p == '/' ? "../" : "", stream);
    fprintf(stream, "%s%s", to + common, basename(path));
    fclose(stream);
    cJSON *node = cJSON_CreateString(text);
    free(text);
    free(from);
    free(to);
    return node;
}

static void add_symbols(cJSON *root, const struct overrides *overrides, const char *json_path)
{
    cJSON *symbols = overrides->symbol_file_count ? cJSON_AddObjectToObject(root, "symbols") : NULL;
    for (size_t i = 0; i < overrides->symbol_file_count; i++) {
        char *cpu = text_format("%s", overrides->symbol_files[i]), *file = cpu;
        strsep(&file, "=");
        for (char *p = cpu; *p; p++)
            *p = (char)tolower((unsigned char)*p);
        cJSON *files = cJSON_GetObjectItem(symbols, cpu);
        cJSON_AddItemToArray(files ? files : cJSON_AddArrayToObject(symbols, cpu),
                             path_from(json_path, file));
        free(cpu);
    }
}

static cJSON *make_scenario(const struct scenario *played, uint32_t frames, const char *json_path,
                            const char *csv_path)
{
    /* These are about the played scenario's frames, which the session does not keep. */
    static const char *const timed_keys[] = {"expect", "outputs", "values", "faults"};
    const char *const pads[] = {pad_names[played->pads[0]], pad_names[played->pads[1]]};
    cJSON *root = cJSON_CreateObject();
    cJSON_AddItemToObject(root, played->json.root ? "extends" : "rom",
                          path_from(json_path, played->path));
    if (played->json.root)
        cJSON_AddItemToObject(root, "replace",
                              cJSON_CreateStringArray(timed_keys, COUNT_OF(timed_keys)));
    if (played->parameters.count)
        cJSON_AddItemToObject(root, "set", figures_document(&played->parameters));
    if (played->overrides->patch)
        cJSON_AddItemToObject(root, "patch", path_from(json_path, played->overrides->patch));
    add_symbols(root, played->overrides, json_path);
    cJSON_AddNumberToObject(root, "frames", frames);
    cJSON_AddStringToObject(root, "region", region_names[played->pal]);
    cJSON_AddStringToObject(root, "schedule", schedule_names[played->schedule]);
    cJSON_AddItemToObject(root, "pads", cJSON_CreateStringArray(pads, PAD_PORTS));
    cJSON_AddStringToObject(root, "input", basename(csv_path));
    return root;
}

bool presses_save(struct presses *presses, const struct scenario *played, const char *json_path,
                  const char *csv_path, struct error *err)
{
    cJSON *root = make_scenario(played, presses->frames, json_path, csv_path);
    fflush(presses->rows);
    bool ok = output_write(csv_path, presses->text, presses->bytes, err) &&
              document_save(json_path, root, err);
    cJSON_Delete(root);
    return ok;
}
