#include "cosim/page/room.h"

#include "shm/alloc.h"

#include <string.h>

size_t room_taken(const cJSON *node)
{
    char *text = alloc_checked(cJSON_PrintUnformatted(node));
    size_t bytes = 1;
    for (const char *p = text; *p; p++)
        bytes += *p == '<' ? strlen(ROOM_LESS_THAN) : 1;
    free(text);
    return bytes;
}

unsigned room_shorten(cJSON *list, size_t *bytes)
{
    cJSON *item = list->child;
    for (size_t taken; item && (taken = room_taken(item)) <= *bytes; item = item->next)
        *bytes -= taken;
    unsigned dropped = 0;
    for (cJSON *next; item; item = next, dropped++) {
        next = item->next;
        cJSON_Delete(cJSON_DetachItemViaPointer(list, item));
    }
    return dropped;
}
