#include "cli/commands.h"

#include "base/text.h"
#include "import/text/line_reader.h"
#include "output/resolved.h"

#include <inttypes.h>
#include <poll.h>
#include <unistd.h>

/* Addresses are resolved in batches, so that each DWARF unit is read about once. The limit bounds the memory
 * that endless input takes. */
enum { LARGEST_BATCH = 1 << 18 };

struct resolution {
    struct invocation *invocation;
    struct batch_resolver *resolver;
    struct resolved_writer writer;
    GArray *batch; /* struct resolved_address: asked, and not yet answered */
};

static void answer_batch(struct resolution *resolution)
{
    struct resolved_address *batch = (struct resolved_address *)resolution->batch->data;
    batch_resolver_resolve(resolution->resolver, batch, resolution->batch->len);
    for (guint i = 0; i < resolution->batch->len && !ferror(stdout); i++)
        resolved_write(&resolution->writer, &batch[i]);
    g_array_set_size(resolution->batch, 0);
    invocation_flush(resolution->invocation);
}

static bool ask(struct resolution *resolution, const char *text)
{
    const char *digits = g_ascii_strncasecmp(text, "0x", 2) == 0 ? text + 2 : text;
    guint64 address;
    if (!g_ascii_string_to_unsigned(digits, 16, 0, UINT64_MAX, &address, NULL))
        return false;
    g_array_append_vals(resolution->batch, &(struct resolved_address){.address = address}, 1);
    return true;
}

static bool resolve_operands(struct resolution *resolution, const GPtrArray *operands, GError **error)
{
    for (guint i = 1; i < operands->len; i++)
        if (!ask(resolution, g_ptr_array_index(operands, i)))
            return error_set_usage(error, "%s is not a hex address",
                                   (const char *)g_ptr_array_index(operands, i));
    answer_batch(resolution);
    return true;
}

static bool ask_line(struct resolution *resolution, char *text, uint64_t number, GError **error)
{
    text[strcspn(text, "#")] = '\0';
    for (const char *word; (word = strsep(&text, " \t"));)
        if (word[0] && !ask(resolution, word))
            return error_set(error, "standard input: line %" PRIu64 ": %s is not a hex address", number,
                             word);
    if (resolution->batch->len >= LARGEST_BATCH)
        answer_batch(resolution);
    return true;
}

/* The program that writes the addresses may wait for the answers before it writes more. */
static enum wait_result answer_and_wait(void *resolution, int descriptor)
{
    answer_batch(resolution);
    poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, -1);
    return WAIT_READY;
}

static bool resolve_input(struct resolution *resolution, GError **error)
{
    struct builder unused = {.listener = resolution};
    const struct importer importer = {.builder = &unused, .wait = answer_and_wait};
    struct byte_stream stream;
    struct line_reader lines;
    struct text_line line;
    byte_stream_init(&stream, &importer, STDIN_FILENO);
    line_reader_init(&lines, &stream);
    bool succeeded = true;
    while (succeeded && !ferror(stdout) && line_reader_next(&lines, &line))
        succeeded = ask_line(resolution, line.text, lines.number, error);
    answer_batch(resolution);
    if (succeeded && stream.error)
        succeeded = error_set(error, "standard input: %s", stream.error->message);
    line_reader_deinit(&lines);
    byte_stream_deinit(&stream);
    return succeeded;
}

static bool resolve_in(struct invocation *invocation, struct binary *binary, const char *path, GError **error)
{
    const struct options *options = &invocation->options;
    g_autoptr(GArray) batch = g_array_new(FALSE, FALSE, sizeof(struct resolved_address));
    struct resolution resolution = {invocation, batch_resolver_new(binary), .batch = batch};
    resolved_writer_init(&resolution.writer, stdout,
                         (struct resolved_style){text_base_name(path), options->wants_json,
                                                 options->session.full_source_paths,
                                                 options->session.binaries.keep_mangled});
    const bool succeeded = options->operands->len > 1
                               ? resolve_operands(&resolution, options->operands, error)
                               : resolve_input(&resolution, error);
    resolved_writer_deinit(&resolution.writer);
    batch_resolver_free(resolution.resolver);
    const char *problem = succeeded ? binary_get_status(binary).problem : NULL;
    if (problem)
        complain("%s", problem);
    return succeeded;
}

bool command_resolve(struct invocation *invocation, GError **error)
{
    const GPtrArray *operands = invocation->options.operands;
    if (!operands->len)
        return error_set_usage(error, "resolve needs a binary");
    const char *path = g_ptr_array_index(operands, 0);
    struct binary_library *library = binary_library_new(options_binaries(&invocation->options));
    struct binary *binary = binary_open(library, path, error);
    const bool succeeded = binary && resolve_in(invocation, binary, path, error);
    g_clear_pointer(&binary, binary_free);
    binary_library_free(library);
    return succeeded;
}
