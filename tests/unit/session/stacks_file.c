#include "tests/unit/session/stacks_file.h"

#include <unistd.h>

void stacks_file_init(struct stacks_file *file, const char *text)
{
    *file = (struct stacks_file){.settings.paths = (const char *const *)file->paths};
    close(g_file_open_tmp("stacks-XXXXXX", &file->paths[0], NULL));
    g_file_set_contents_full(file->paths[0], text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

void stacks_file_deinit(struct stacks_file *file)
{
    unlink(file->paths[0]);
    g_free(file->paths[0]);
}

struct request request_for(enum view view)
{
    struct request request = {1, query_default(), .viewport = {.columns = 80, .rows = 20}};
    request.query.shape.view = view;
    return request;
}

const char *cursor_route(const struct result *result)
{
    static char text[200];
    g_autoptr(GString) route = g_string_new(NULL);
    for (uint32_t i = result->position.cursor.row; i != NO_INDEX;
         i = listing_row(result->listing, i)->parent) {
        g_string_prepend(route, route->len ? ";" : "");
        g_string_prepend(route, listing_row(result->listing, i)->name);
    }
    g_strlcpy(text, route->str, sizeof text);
    return text;
}
