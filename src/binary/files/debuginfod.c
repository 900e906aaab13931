#include "binary/files/debuginfod.h"

#include <dlfcn.h>
#include <glib.h>
#include <stdlib.h>
#include <unistd.h>

/* The library brings libcurl and its thirty dependencies, which take longer to load than a small profile, so
 * it is not linked. This is the part of its interface that is used. */
struct debuginfod_client;
typedef int progress_function(struct debuginfod_client *client, long done, long total);

struct client_library {
    struct debuginfod_client *(*begin)(void);
    void (*end)(struct debuginfod_client *client);
    void (*set_progress)(struct debuginfod_client *client, progress_function *function);
    int (*find_executable)(struct debuginfod_client *client, const uint8_t *id, int size, char **path);
    int (*find_debug_info)(struct debuginfod_client *client, const uint8_t *id, int size, char **path);
    int (*find_source)(struct debuginfod_client *client, const uint8_t *id, int size, const char *source,
                       char **path);
};

struct download {
    const struct binary_settings *settings;
    enum download_kind kind;
    const char *name;
    const atomic_bool *is_cancelled;
    char *progress; /* as last reported */
};

/* The progress callback is given only the client, whose data cannot be read without the library's handle. */
static _Thread_local struct download *current_download;

static bool load_library(struct client_library *library)
{
    void *handle = dlopen("libdebuginfod.so.1", RTLD_NOW | RTLD_NODELETE);
    if (!handle)
        return false;
    *library = (struct client_library){
        .begin = dlsym(handle, "debuginfod_begin"),
        .end = dlsym(handle, "debuginfod_end"),
        .set_progress = dlsym(handle, "debuginfod_set_progressfn"),
        .find_executable = dlsym(handle, "debuginfod_find_executable"),
        .find_debug_info = dlsym(handle, "debuginfod_find_debuginfo"),
        .find_source = dlsym(handle, "debuginfod_find_source"),
    };
    dlclose(handle);
    return library->begin;
}

static void report_progress(struct download *download, long done, long total)
{
    const char *what = download->kind == DOWNLOAD_DEBUG_INFO ? "debug information for " : "";
    g_autofree char *progress =
        total > 0 ? g_strdup_printf("downloading %s%s: %.0f%%", what, download->name, 100.0 * done / total)
                  : g_strdup_printf("asking debuginfod for %s%s", what, download->name);
    if (!download->settings->report_download || g_strcmp0(progress, download->progress) == 0)
        return;
    download->settings->report_download(download->settings->listener, progress);
    g_free(download->progress);
    download->progress = g_steal_pointer(&progress);
}

static int on_progress(struct debuginfod_client *client G_GNUC_UNUSED, long done, long total)
{
    report_progress(current_download, done, total);
    return current_download->is_cancelled && atomic_load(current_download->is_cancelled);
}

static char *fetch(const struct client_library *library, struct debuginfod_client *client,
                   const struct download *download, const struct build_id *id)
{
    char *path = NULL;
    int descriptor;
    if (download->kind == DOWNLOAD_SOURCE)
        descriptor = library->find_source(client, id->bytes, (int)id->size, download->name, &path);
    else if (download->kind == DOWNLOAD_DEBUG_INFO)
        descriptor = library->find_debug_info(client, id->bytes, (int)id->size, &path);
    else
        descriptor = library->find_executable(client, id->bytes, (int)id->size, &path);
    if (descriptor < 0)
        return NULL;
    close(descriptor);
    return path;
}

bool debuginfod_can_download(const struct build_id *id)
{
    const char *servers = getenv("DEBUGINFOD_URLS");
    return servers && *servers && id->size;
}

char *debuginfod_download(const struct binary_settings *settings, enum download_kind kind,
                          const struct build_id *id, const char *name, const atomic_bool *is_cancelled)
{
    struct client_library library;
    if (!debuginfod_can_download(id) || !load_library(&library))
        return NULL;
    struct debuginfod_client *client = library.begin();
    if (!client)
        return NULL;
    struct download download = {settings, kind, name, is_cancelled, NULL};
    current_download = &download;
    library.set_progress(client, on_progress);
    char *path = fetch(&library, client, &download, id);
    library.end(client);
    current_download = NULL;
    if (download.progress)
        settings->report_download(settings->listener, NULL);
    g_free(download.progress);
    return path;
}
