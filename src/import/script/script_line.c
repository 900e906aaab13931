#include "import/script/script_line.h"

#include <string.h>

/* perf pads a period to 10 columns and an address to 16, which tells them from other numbers. */
enum { PERIOD_WIDTH = 10, ADDRESS_WIDTH = 16, MOST_WORDS = 24 };

static const char digits[] = "0123456789";
static const char hex_digits[] = "0123456789abcdef";

struct word {
    const char *text;
    size_t length;
    size_t width; /* with the blanks before it, less the one that separates */
};

static bool next_word(const char **at, struct word *word)
{
    const size_t blanks = strspn(*at, " \t");
    word->text = *at + blanks;
    word->length = strcspn(word->text, " \t");
    word->width = word->length + (blanks ? blanks - 1 : 0);
    *at = word->text + word->length;
    return word->length > 0;
}

static bool is_made_of(const struct word *word, const char *characters)
{
    return strspn(word->text, characters) == word->length;
}

static bool ends_in_colon(const struct word *word)
{
    return word->length > 1 && word->text[word->length - 1] == ':';
}

static bool names_record(const struct word *word)
{
    return strncmp(word->text, "PERF_RECORD_", strlen("PERF_RECORD_")) == 0;
}

static size_t time_decimals(const struct word *word)
{
    const size_t whole = strspn(word->text, digits);
    if (!whole || word->text[whole] != '.' || !ends_in_colon(word))
        return 0;
    const size_t decimals = strspn(word->text + whole + 1, digits);
    return whole + decimals + 2 == word->length ? decimals : 0;
}

static uint64_t parse_time(const struct word *word)
{
    char *point;
    uint64_t time = g_ascii_strtoull(word->text, &point, 10);
    const size_t decimals = time_decimals(word);
    for (size_t i = 0; i < 9; i++)
        time = time * 10 + (i < decimals ? (uint64_t)(point[i + 1] - '0') : 0);
    return time;
}

static bool parse_cpu(const struct word *word, int32_t *cpu)
{
    if (word->length < 5 || word->text[0] != '[' || word->text[word->length - 1] != ']' ||
        strspn(word->text + 1, "-0123456789") != word->length - 2)
        return false;
    *cpu = (int32_t)g_ascii_strtoll(word->text + 1, NULL, 10);
    return true;
}

static bool parse_thread(const struct word *word, struct script_header *header)
{
    char *end;
    const int32_t first = (int32_t)g_ascii_strtoll(word->text, &end, 10);
    const bool has_pid = end > word->text && *end == '/';
    const int32_t second = has_pid ? (int32_t)g_ascii_strtoll(end + 1, &end, 10) : first;
    if (end != word->text + word->length)
        return false;
    header->pid = has_pid ? first : UNKNOWN_NUMBER;
    header->tid = second;
    return true;
}

/* A period is told by its padded width. The first word has no separating blank before it, and if it fills the
 * width of a thread's name it is one. */
static bool is_period(const struct word *word, bool is_first)
{
    return is_made_of(word, digits) && word->width + is_first >= PERIOD_WIDTH &&
           !(is_first && word->width + 1 == LONGEST_COMM);
}

static void take_period(const struct word *word, struct script_header *header)
{
    header->has_period = true;
    header->period = g_ascii_strtoull(word->text, NULL, 10);
}

/* The letters of the "misc" field, which follow the thread or the CPU. */
static bool is_mode(const struct word *word, const struct word *before)
{
    int32_t cpu;
    return is_made_of(word, "KUHGgMESp") && (parse_cpu(before, &cpu) || is_made_of(before, "0123456789/"));
}

/* Reads the first `count` words backwards, and returns whether any was more than a name. */
static bool parse_leading_fields(const struct word *words, size_t count, struct script_header *header)
{
    const size_t all = count;
    if (!header->has_time && count && is_period(&words[count - 1], count == 1))
        take_period(&words[--count], header);
    count -= count > 2 && is_mode(&words[count - 1], &words[count - 2]);
    count -= count && parse_cpu(&words[count - 1], &header->cpu);
    count -= count && parse_thread(&words[count - 1], header);
    if (count)
        header->comm = (struct span){words[0].text, (size_t)(words[count - 1].text - words[0].text) +
                                                        words[count - 1].length};
    return count < all;
}

/* The sample's frame starts at the last address on the line. But an address that ends the line after another
 * is the physical one, which has no symbol. */
static const char *find_frame(const char *at)
{
    const char *module = g_str_has_suffix(at, ")") ? g_strrstr(at, " (") : NULL;
    const char *padded = NULL;
    const char *plausible = NULL;
    struct word word;
    while (next_word(&at, &word)) {
        if (!is_made_of(&word, hex_digits))
            continue;
        if (word.width >= ADDRESS_WIDTH && (at[0] || !padded))
            padded = word.text;
        else if (word.length >= 4 && module && module > at)
            plausible = word.text;
    }
    return padded ? padded : plausible;
}

static void parse_after_time(const char *at, struct script_header *header)
{
    const char *rest = at;
    struct word word;
    struct word following;
    if (next_word(&rest, &word) && is_made_of(&word, digits)) {
        const char *beyond = rest;
        if (word.width < ADDRESS_WIDTH || (next_word(&beyond, &following) && ends_in_colon(&following))) {
            take_period(&word, header);
            at = rest;
            next_word(&rest, &word);
        }
    }
    header->is_sample = !names_record(&word);
    if (ends_in_colon(&word)) {
        header->event = (struct span){word.text, word.length - 1};
        at = rest;
    }
    header->frame = find_frame(at);
}

/* perf prints a time with six or nine decimals. A word with fewer may be part of the thread's name, so it is
 * taken only if no better one follows within the length of a name. */
static size_t find_time(const struct word *words, size_t count)
{
    size_t found = count;
    for (size_t i = 0; i < count; i++) {
        if (found < count && words[found].text - words[0].text >= LONGEST_COMM)
            break;
        if (time_decimals(&words[i]) >= 6)
            return i;
        if (found == count && time_decimals(&words[i]))
            found = i;
    }
    return found;
}

/* A colon early in the line may be part of the thread's name, if a later word fits too. */
static size_t find_event(const struct word *words, size_t count)
{
    size_t found = count;
    for (size_t i = 0; i < count; i++) {
        if (found < count && words[found].text + words[found].length - words[0].text >= LONGEST_COMM)
            break;
        if (ends_in_colon(&words[i]) && (i == 0 || i + 1 == count || g_ascii_isdigit(words[i - 1].text[0]) ||
                                         words[i - 1].text[0] == '['))
            found = i;
    }
    return found;
}

/* A word with a colon in the first 16 columns may be part of the thread's name. It is surely an event only if
 * it ends the line, comes just before the frame, or is a tracepoint. */
static bool may_be_in_name(const struct word *words, size_t event, size_t count, const char *frame)
{
    const struct word *word = &words[event];
    const bool is_tracepoint = memchr(word->text, ':', word->length - 1) != NULL;
    return word->text + word->length - words[0].text < LONGEST_COMM && event + 1 < count &&
           words[event + 1].text != frame && !is_tracepoint;
}

static bool parse_untimed(const char *line, const struct word *words, size_t count,
                          struct script_header *header)
{
    for (size_t i = 0; i < count; i++)
        header->is_sample = header->is_sample && !names_record(&words[i]);
    if (!header->is_sample)
        return true;
    const size_t event = find_event(words, count);
    if (event < count) {
        header->frame = find_frame(words[event].text + words[event].length);
        if (!may_be_in_name(words, event, count, header->frame) &&
            (parse_leading_fields(words, event, header) || header->frame)) {
            header->event = (struct span){words[event].text, words[event].length - 1};
            return true;
        }
    }
    header->frame = find_frame(line);
    while (header->frame && count && words[count - 1].text >= header->frame)
        count--;
    return parse_leading_fields(words, count, header) || header->frame;
}

bool script_parse_header(const char *line, struct script_header *header)
{
    *header = SCRIPT_EMPTY_HEADER;
    struct word words[MOST_WORDS];
    size_t count = 0;
    for (const char *at = line; count < MOST_WORDS && next_word(&at, &words[count]);)
        count++;

    const size_t time = find_time(words, count);
    if (time == count)
        return parse_untimed(line, words, count, header);
    header->has_time = true;
    header->time = parse_time(&words[time]);
    parse_leading_fields(words, time, header);
    parse_after_time(words[time].text + words[time].length, header);
    return true;
}

/* Registers, branches and instruction bytes, as they begin. */
static const char *const extra_fields[] = {" ABI:", " 0x", " insn: ", " ilen: "};

size_t script_frame_length(const char *frame)
{
    size_t length = strlen(frame);
    if (g_str_has_suffix(frame, ")"))
        return length;
    for (const char *open = frame; (open = strstr(open, " (")); open++) {
        if (open[2] != '/' && open[2] != '[')
            continue;
        const char *close = strchr(open, ')');
        return close ? (size_t)(close - frame) + 1 + (close[1] == ')') : length;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(extra_fields); i++) {
        const char *field = strstr(frame, extra_fields[i]);
        length = field ? MIN(length, (size_t)(field - frame)) : length;
    }
    return length;
}

bool script_line_is_extra(const char *line)
{
    for (size_t i = 0; i < G_N_ELEMENTS(extra_fields); i++)
        if (g_str_has_prefix(line, extra_fields[i]))
            return true;
    return line[0] == '|' && g_ascii_isdigit(line[1]);
}

/* The parenthesis that opens the group at the end of the text, if a blank comes before it. */
static const char *find_last_group(const char *start, const char *end)
{
    if (end == start || end[-1] != ')')
        return NULL;
    size_t open = 0;
    for (const char *at = end; at-- > start;) {
        open += *at == ')';
        if (*at == '(' && --open == 0)
            return at == start || at[-1] == ' ' ? at : NULL;
    }
    return NULL;
}

static const char *without_offset(const char *start, const char *end)
{
    const char *at = end;
    while (at > start && g_ascii_isxdigit(at[-1]))
        at--;
    return at - start > 3 && at < end && memcmp(at - 3, "+0x", 3) == 0 ? at - 3 : end;
}

static bool span_is(struct span span, const char *text)
{
    return span.length == strlen(text) && memcmp(span.text, text, span.length) == 0;
}

bool script_parse_frame(const char *line, struct script_frame *frame)
{
    struct word address;
    if (!next_word(&line, &address) || address.length > ADDRESS_WIDTH || !is_made_of(&address, hex_digits))
        return false;
    *frame = (struct script_frame){.address = g_ascii_strtoull(address.text, NULL, 16)};
    const char *start = line + strspn(line, " \t");
    const char *end = start + strlen(start);
    const char *group = find_last_group(start, end);
    if (group) {
        frame->module = (struct span){group + 1, (size_t)(without_offset(group, end - 1) - group - 1)};
        frame->inlined = span_is(frame->module, "inlined");
        if (frame->inlined)
            frame->module = (struct span){0};
        end = group > start ? group - 1 : group;
    }
    frame->symbol = (struct span){start, (size_t)(without_offset(start, end) - start)};
    if (!frame->symbol.length || span_is(frame->symbol, "[unknown]"))
        frame->symbol = (struct span){0};
    return true;
}

bool script_parse_source(const char *line, struct script_source *source)
{
    if (!g_str_has_prefix(line, "  ") || g_ascii_isspace(line[2]))
        return false;
    line += 2;
    *source = (struct script_source){.inlined = g_str_has_suffix(line, " (inlined)")};
    const char *end = line + strlen(line) - (source->inlined ? strlen(" (inlined)") : 0);
    const char *number = end;
    while (number > line && g_ascii_isdigit(number[-1]))
        number--;
    if (number > line && number < end && number[-1] == ':') {
        source->line = (uint32_t)g_ascii_strtoull(number, NULL, 10);
        if (source->line)
            source->file = (struct span){line, (size_t)(number - 1 - line)};
        return true;
    }
    /* Where it has no line, perf prints "module[address]" or "symbol+offset". */
    return !memchr(line, ' ', (size_t)(end - line));
}

/* Folded stacks may be aligned in columns too, but they end in a number. */
static bool is_aligned_frame(const char *line, const char *frame)
{
    const size_t length = strspn(frame, hex_digits);
    size_t width = length;
    for (const char *at = frame; at > line && at[-1] == ' '; at--)
        width++;
    const char *last_blank = strrchr(line, ' ');
    return last_blank && length >= 4 && width > ADDRESS_WIDTH && width <= ADDRESS_WIDTH + 2 &&
           last_blank[1 + strspn(last_blank + 1, "0123456789.e+")];
}

bool script_line_is_evident(const char *line)
{
    struct script_frame frame;
    struct script_header header;
    if (line[0] == '#')
        return false;
    if (script_parse_frame(line, &frame) && (frame.module.text || (line[0] == '\t' && !strchr(line, ';'))))
        return true;
    if (!script_parse_header(line, &header) ||
        (header.comm.text && memchr(header.comm.text, ';', header.comm.length)))
        return false;
    const bool ends_in_event = header.event.text && !header.event.text[header.event.length + 1];
    return header.has_time || ends_in_event ||
           (header.frame && (g_str_has_suffix(line, ")") || is_aligned_frame(line, header.frame)));
}
