/* What the scenario's console has that a real one lacks. */
#include "cosim/base/text.h"
#include "cosim/scenario/loader.h"

#include <string.h>

/* The debug headers put this into a program that uses them. */
static const char debug_mark[] = "cosimDBG";

static bool read_window(struct loader *loader, const cJSON *node)
{
    struct scenario *scenario = loader->scenario;
    uint32_t address = 0;
    if (!loader_value(loader, node, CPU_M68K, sizeof address, &address))
        return false;
    if (address >= WIRING_WINDOW_END || address % ADDRESS_SDRAM_BYTES)
        return json_fail(loader->json, node, "expected a multiple of 0x%X below 0x%X, found 0x%X",
                         ADDRESS_SDRAM_BYTES, WIRING_WINDOW_END, address);
    scenario->wiring.sdram_window = wiring_window_at(address);
    paths_add(&scenario->what_if, text_format("the 68000 has a window onto SDRAM at 0x%06X-0x%06X",
                                              address, address + ADDRESS_SDRAM_BYTES - 1));
    return true;
}

bool loader_wiring(struct loader *loader, const cJSON *what_if, const cJSON *debug_port)
{
    static const char *const keys[] = {"m68k_sdram_window", NULL};
    struct scenario *scenario = loader->scenario;
    const cJSON *window = json_get(what_if, keys[0]);

    scenario->wiring.has_debug_port =
        scenario->rom.data &&
        memmem(scenario->rom.data, scenario->rom.bytes, debug_mark, strlen(debug_mark));
    return json_boolean(loader->json, debug_port, &scenario->wiring.has_debug_port) &&
           (!what_if || json_object(loader->json, what_if, keys)) &&
           (!window || read_window(loader, window));
}
