#include "import/text/text_profile.h"

#include "import/folded/folded.h"
#include "import/script/script.h"
#include "import/script/script_line.h"

#include <inttypes.h>
#include <string.h>

enum { DECIDING_LINES = 100, MOST_PREVIEWED = 100000 };

enum text_format { TEXT_UNKNOWN, TEXT_WITHOUT_NEWLINES, TEXT_SCRIPT, TEXT_FOLDED, TEXT_DIFFERENTIAL };

struct evidence {
    unsigned folded;
    unsigned differential;
    unsigned other;
};

static enum text_format verdict(const struct evidence *seen)
{
    if (!seen->folded || seen->folded < seen->other)
        return TEXT_UNKNOWN;
    return seen->differential == seen->folded ? TEXT_DIFFERENTIAL : TEXT_FOLDED;
}

/* A row of a table ends in a number too. A weight alone is a sample without a stack. */
static bool is_only_numbers(const struct text_line *line)
{
    return strspn(line->text, "0123456789+-*.,:%| \t") == line->length &&
           strpbrk(line->text + strspn(line->text, " \t"), " \t");
}

/* Stops at the first line that settles the format, so that a pipe that stalls still shows what has come. */
static enum text_format recognize(struct line_reader *reader)
{
    struct evidence seen = {0};
    const struct text_line *line;
    while (seen.folded + seen.other < DECIDING_LINES && reader->lines_taken < MOST_PREVIEWED &&
           (line = line_reader_preview(reader))) {
        if (strlen(line->text) != line->length)
            return TEXT_UNKNOWN;
        if (reader->lines_taken == 1 && !line->is_ended && strchr(line->text, '\r'))
            return TEXT_WITHOUT_NEWLINES;
        if (script_line_is_evident(line->text))
            return TEXT_SCRIPT;
        if (folded_line_is_ignored(line))
            continue;
        const unsigned numbers = is_only_numbers(line) ? 0 : folded_line_count_weights(line);
        seen.folded += numbers >= 1;
        seen.differential += numbers >= 2;
        seen.other += numbers == 0;
        if (seen.folded >= seen.other + 2 && verdict(&seen) == TEXT_FOLDED)
            break;
    }
    return verdict(&seen);
}

static bool read_lines(struct builder *builder, struct line_reader *reader, GError **error)
{
    const enum text_format format = recognize(reader);
    if (format == TEXT_UNKNOWN)
        return error_set(error,
                         "is not a profile: not perf.data, perf script text, folded stacks, pprof or JSON");
    if (format == TEXT_WITHOUT_NEWLINES)
        return error_set(error, "its lines end in a carriage return alone; convert it with `tr '\\r' '\\n'`");
    if (!(format == TEXT_SCRIPT ? script_import(builder, reader, error)
                                : folded_import(builder, reader, format == TEXT_DIFFERENTIAL, error))) {
        g_prefix_error(error, "line %" PRIu64 ": ", reader->number);
        return false;
    }
    if (line_reader_is_mostly_nonsense(reader))
        return error_set(error,
                         "is not a profile: it starts like %s, but %" PRIu64 " of %" PRIu64
                         " lines make no sense as that; the first is line %" PRIu64,
                         format == TEXT_SCRIPT ? "perf script text" : "folded stacks", reader->unreadable,
                         reader->number, reader->first_unreadable);
    return true;
}

bool text_profile_import(const struct importer *importer, struct byte_stream *stream, GError **error)
{
    struct builder *builder = importer->builder;
    struct line_reader reader;
    line_reader_init(&reader, stream);
    const bool imported = read_lines(builder, &reader, error);
    if (imported && reader.unreadable)
        builder_set_fault(builder, "unreadable-lines",
                          "%" PRIu64 " of %" PRIu64
                          " lines could not be read and are left out; the first is line "
                          "%" PRIu64 ". Mend them, or start them with # if they are comments.",
                          reader.unreadable, reader.number, reader.first_unreadable);
    line_reader_deinit(&reader);
    return imported;
}
