#include "import/json/json_profile.h"

#include "import/firefox/firefox.h"
#include "import/speedscope/speedscope.h"
#include "import/text/line_reader.h"
#include "import/v8/cpuprofile.h"

struct json_format {
    const char *keys[2]; /* that the outermost object has */
    const char *name;
    bool (*import)(struct builder *builder, const struct json_node *root, GError **error); /* or NULL */
};

static const struct json_format formats[] = {
    {{"nodes", "startTime"}, "V8 CPU profile", cpuprofile_import},
    {{"profiles", "shared"}, "speedscope", speedscope_import},
    {{"threads", "meta"}, "Firefox Profiler", firefox_import},
    {{"traceEvents"}, "a Chrome trace", NULL},
    {{"head", "startTime"}, "a V8 CPU profile in the form of 2016 and before", NULL},
};

bool json_profile_recognize(const uint8_t *start, size_t size)
{
    /* Folded stacks can start with {main} or [unknown], but not with a key. */
    bool is_in_object = false;
    for (size_t at = text_lead_size(start, size); at < size; at++) {
        if (start[at] == '{' || start[at] == '[')
            is_in_object = start[at] == '{';
        else if (!g_ascii_isspace(start[at]))
            return is_in_object && start[at] == '"';
    }
    return is_in_object;
}

static const struct json_format *find_format(const struct json_node *root)
{
    for (const struct json_format *format = formats; format < formats + G_N_ELEMENTS(formats); format++)
        if (json_node_member(root, format->keys[0]) &&
            (!format->keys[1] || json_node_member(root, format->keys[1])))
            return format;
    return NULL;
}

static bool import_document(struct builder *builder, const struct json_node *root, GError **error)
{
    /* V8's inspector wraps the profile when it answers Profiler.stop. */
    if (!find_format(root))
        root = json_node_member(json_node_member(root, "result") ?: root, "profile");
    const struct json_format *format = find_format(root);
    if (!format)
        return error_set(error, "is JSON, but not a profile from V8, speedscope or the Firefox Profiler");
    if (!format->import)
        return error_set(error, "is %s, which is not supported", format->name);
    builder_set_format(builder, format->name);
    return format->import(builder, root, error);
}

bool json_profile_import(const struct importer *importer, struct byte_stream *stream, GError **error)
{
    struct json_document document;
    const bool imported = json_document_read(&document, stream, error) &&
                          import_document(importer->builder, document.nodes, error);
    json_document_deinit(&document);
    return imported;
}
