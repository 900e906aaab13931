#include "cli/commands.h"

#include "base/text.h"
#include "binary/addr2line.h"
#include "binary/function_name.h"
#include "import/line_reader.h"
#include "output/json.h"
#include "output/print.h"

#include <inttypes.h>
#include <poll.h>
#include <unistd.h>

struct resolution {
    const struct options *options;
    const char *module;
    struct binary *binary;
    GHashTable *names; /* for the user, by linkage name */
};

static const char *name_of(const struct resolution *resolution, const char *linkage_name, bool is_literal)
{
    if (!linkage_name || is_literal)
        return linkage_name;
    char *name = g_hash_table_lookup(resolution->names, linkage_name);
    if (!name) {
        struct function_name parsed =
            function_name_parse(linkage_name, resolution->options->session.binaries.keep_mangled);
        g_hash_table_insert(resolution->names, (void *)linkage_name, name = g_strdup(parsed.brief));
        function_name_deinit(&parsed);
    }
    return name;
}

static void print_frame(const struct resolution *resolution, uint64_t address, const char *name,
                        const struct source_level *level, const struct symbol *symbol, bool is_inlined)
{
    g_autofree char *place = NULL;
    if (level->file && level->line)
        place = g_strdup_printf("%s:%u",
                                resolution->options->session.full_source_paths ? level->file
                                                                               : text_base_name(level->file),
                                level->line);
    else if (symbol->linkage_name)
        place =
            g_strdup_printf("%s+0x%" PRIx64, name_of(resolution, symbol->linkage_name, symbol->literal_name),
                            address - symbol->range.start);
    else
        place = g_strdup_printf("%s[0x%" PRIx64 "]", resolution->module, address);
    g_autofree char *line = g_strdup_printf("0x%" PRIx64 "  %s  %s%s", address, name ? name : "[unknown]",
                                            place, is_inlined ? "  (inlined)" : "");
    print_text(stdout, line);
    putchar('\n');
}

static void resolve_address(const struct resolution *resolution, uint64_t address)
{
    struct symbol symbol;
    if (!binary_find_symbol(resolution->binary, address, &symbol))
        symbol = (struct symbol){0};
    struct source_location location = binary_locate(resolution->binary, address);
    const struct source_level lineless = {0};
    if (!location.count)
        location = (struct source_location){1, &lineless};
    json_t *frames = json_array();
    for (uint32_t i = location.count; i-- > 0;) {
        const struct source_level *level = &location.levels[i];
        /* The function itself goes by its symbol, as it does in every view. */
        const char *name = i == 0 && symbol.linkage_name
                               ? name_of(resolution, symbol.linkage_name, symbol.literal_name)
                               : name_of(resolution, level->linkage_name, level->literal_name);
        if (resolution->options->wants_json)
            json_array_append_new(frames, json_pack("{so so so sb}", "symbol", json_text(name), "file",
                                                    json_text(level->file), "line", json_line(level->line),
                                                    "inlined", i > 0));
        else
            print_frame(resolution, address, name, level, &symbol, i > 0);
    }
    if (resolution->options->wants_json) {
        json_write(stdout, json_pack("{so sO}", "address", json_address(address), "frames", frames));
        putchar('\n');
    }
    json_decref(frames);
}

static bool parse_address(const char *text, uint64_t *address)
{
    const char *digits = g_ascii_strncasecmp(text, "0x", 2) == 0 ? text + 2 : text;
    guint64 value = 0;
    const bool is_valid = g_ascii_string_to_unsigned(digits, 16, 0, UINT64_MAX, &value, NULL);
    *address = value;
    return is_valid;
}

static bool resolve_operands(const struct resolution *resolution, const GPtrArray *operands, GError **error)
{
    g_autofree uint64_t *addresses = g_new(uint64_t, operands->len);
    for (guint i = 1; i < operands->len; i++)
        if (!parse_address(g_ptr_array_index(operands, i), &addresses[i]))
            return error_set_usage(error, "%s is not a hex address",
                                   (const char *)g_ptr_array_index(operands, i));
    for (guint i = 1; i < operands->len; i++)
        resolve_address(resolution, addresses[i]);
    return true;
}

static bool resolve_line(const struct resolution *resolution, const struct text_line *line, uint64_t number,
                         GError **error)
{
    line->text[strcspn(line->text, "#")] = '\0';
    g_auto(GStrv) words = g_strsplit_set(line->text, " \t", -1);
    for (char **word = words; *word; word++) {
        uint64_t address;
        if (!**word)
            continue;
        if (!parse_address(*word, &address))
            return error_set(error, "standard input: line %" PRIu64 ": %s is not a hex address", number,
                             *word);
        resolve_address(resolution, address);
    }
    return true;
}

/* Whoever asks may be waiting for the answers before asking more. */
static enum wait_result flush_and_wait(void *listener G_GNUC_UNUSED, int descriptor)
{
    fflush(stdout);
    poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, -1);
    return WAIT_READY;
}

static bool resolve_input(const struct resolution *resolution, GError **error)
{
    struct builder unused = {.store = NULL};
    const struct importer importer = {.builder = &unused, .wait = flush_and_wait};
    struct byte_stream stream;
    struct line_reader lines;
    struct text_line line;
    byte_stream_init(&stream, &importer, STDIN_FILENO);
    line_reader_init(&lines, &stream);
    bool succeeded = true;
    while (succeeded && !ferror(stdout) && line_reader_next(&lines, &line))
        succeeded = resolve_line(resolution, &line, lines.number, error);
    if (succeeded && stream.error)
        succeeded = error_set(error, "standard input: %s", stream.error->message);
    line_reader_deinit(&lines);
    byte_stream_deinit(&stream);
    return succeeded;
}

bool command_resolve(struct invocation *invocation, GError **error)
{
    const GPtrArray *operands = invocation->options.operands;
    if (!operands->len)
        return error_set_usage(error, "resolve needs a binary");
    const char *path = g_ptr_array_index(operands, 0);
    struct binary_library *library = binary_library_new(options_binaries(&invocation->options));
    g_autoptr(GHashTable) names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct resolution resolution = {&invocation->options, text_base_name(path),
                                    binary_open(library, path, error), names};
    const bool succeeded =
        resolution.binary && (operands->len > 1 ? resolve_operands(&resolution, operands, error)
                                                : resolve_input(&resolution, error));
    const char *problem = succeeded ? binary_get_status(resolution.binary).problem : NULL;
    if (problem)
        complain("%s", problem);
    g_clear_pointer(&resolution.binary, binary_free);
    binary_library_free(library);
    return succeeded;
}
