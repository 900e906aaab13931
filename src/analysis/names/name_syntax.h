/* The structure of a function's name, as C++, Rust, Go, Java and JIT runtimes print it. Any text parses: what
 * is not understood is one plain part. Private to this folder. Any thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Offsets into the name. */
struct text_span {
    size_t start;
    size_t end;
};

/* One step of a path, such as `vector<int>` in `std::vector<int>::push_back`. */
struct name_part {
    struct text_span separator;  /* before it */
    struct text_span word;       /* may be in brackets itself: `<T as Trait>`, `(*Table)`, `{lambda#1}` */
    struct text_span arguments;  /* of a template or generic, with their brackets */
    struct text_span parameters; /* of a function that encloses the next part, with qualifiers */
    size_t end;
};

/* Spans that a name lacks are empty. */
struct name_syntax {
    const char *text;
    uint32_t *group_ends; /* at a bracket that opens a group, the offset after its partner; elsewhere 0 */
    bool has_path;        /* if not, `path` is plain text */
    bool is_dotted;       /* parts are separated by dots and slashes */

    struct text_span lead;       /* "non-virtual thunk to " */
    struct text_span path;       /* empty for an anonymous function of a JIT */
    struct text_span parameters; /* with their parentheses */
    struct text_span qualifiers; /* " const" */
    struct text_span stub;       /* "@plt" */
    struct text_span place;      /* "/srv/app.js:3:14" or "(util.c)" */
    struct text_span tag;        /* " [Display]" or " (old)" */
};

void name_syntax_init(struct name_syntax *name, const char *text);
void name_syntax_deinit(struct name_syntax *name);

/* Reads the first part of a path that starts at `at`, or the part after `part`. False if there is none. */
bool name_first_part(const struct name_syntax *name, size_t at, size_t end, struct name_part *part);
bool name_next_part(const struct name_syntax *name, size_t end, struct name_part *part);

/* The offset of the first `needle` that is outside all brackets, or the span's end. */
size_t name_find(const struct name_syntax *name, struct text_span span, const char *needle);

bool name_span_starts_with(const struct name_syntax *name, struct text_span span, const char *prefix);
bool name_span_equals(const struct name_syntax *name, struct text_span span, const char *text);
bool name_is_word_character(char character);

static inline size_t span_length(struct text_span span)
{
    return span.end - span.start;
}

static inline struct text_span span_inside(struct text_span group)
{
    return (struct text_span){group.start + 1, group.end - 1};
}
