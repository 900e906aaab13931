#include "binary/function_name.h"

#include "binary/symbols/clone_suffix.h"
#include "binary/symbols/other_manglings.h"

#include <glib.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* Back references let a short name expand without bound, and the demanglers cannot be told to stop. */
enum { MAX_DEMANGLED_SIZE = 1 << 16, MAX_MANGLED_D_SIZE = 2048, RUST_HASH_DIGITS = 16 };

static const char PLT_SUFFIX[] = "@plt";

typedef int demangler(const char *mangled, int options, demangle_callbackref emit, void *data);

struct demangling {
    GString *text;
    jmp_buf too_long;
};

static void append_piece(const char *piece, size_t size, void *data)
{
    struct demangling *demangling = data;
    if (demangling->text->len + size > MAX_DEMANGLED_SIZE)
        longjmp(demangling->too_long, 1);
    g_string_append_len(demangling->text, piece, (gssize)size);
}

static bool run_demangler(demangler *run, const char *mangled, int options, struct demangling *demangling)
{
    if (setjmp(demangling->too_long))
        return false;
    return run(mangled, options, append_piece, demangling);
}

static char *demangle(demangler *run, const char *mangled, int options)
{
    struct demangling demangling = {.text = g_string_new(NULL)};
    const bool understood = run_demangler(run, mangled, options, &demangling);
    return g_string_free(demangling.text, !understood);
}

/* Removes every "OPENING...]" in place. */
static void remove_tags(char *name, const char *opening)
{
    for (char *tag = strstr(name, opening); tag; tag = strstr(tag, opening)) {
        const char *end = strchr(tag, ']');
        if (!end)
            return;
        memmove(tag, end + 1, strlen(end + 1) + 1);
    }
}

static struct function_name whole_name(char *name)
{
    return (struct function_name){name, g_strdup(name)};
}

static size_t length_without_qualifiers(const char *name)
{
    static const char *const QUALIFIERS[] = {" &&", " &", " volatile", " const"};
    size_t length = strlen(name);
    for (size_t i = 0; i < G_N_ELEMENTS(QUALIFIERS); i++) {
        const size_t size = strlen(QUALIFIERS[i]);
        if (length > size && memcmp(name + length - size, QUALIFIERS[i], size) == 0)
            length -= size;
    }
    return length;
}

/* Where a final parenthesized list opens, or 0. */
static size_t find_parameter_list(const char *name)
{
    size_t at = length_without_qualifiers(name);
    if (!at || name[at - 1] != ')')
        return 0;
    for (int depth = 0; at--;) {
        depth += (name[at] == ')') - (name[at] == '(');
        if (!depth)
            return at;
    }
    return 0;
}

static struct function_name with_parameters(char *signature)
{
    const size_t list = find_parameter_list(signature);
    return (struct function_name){list ? g_strndup(signature, list) : g_strdup(signature), signature};
}

/* This demangler has no callback through which to stop it, so the back references, each a "Q", are limited.
 */
static char *demangle_d(const char *name)
{
    enum { MOST_BACK_REFERENCES = 24 };
    unsigned references = 0;
    for (const char *at = name; *at; at++)
        references += *at == 'Q';
    if (references > MOST_BACK_REFERENCES || strlen(name) > MAX_MANGLED_D_SIZE)
        return NULL;
    char *demangled = dlang_demangle(name, DMGL_NO_OPTS);
    char *copy = demangled && strlen(demangled) <= MAX_DEMANGLED_SIZE ? g_strdup(demangled) : NULL;
    free(demangled);
    return copy;
}

static struct function_name demangle_name(const char *name)
{
    char *ocaml = ocaml_name_decode(name);
    if (ocaml)
        return whole_name(ocaml);
    char *d = g_str_has_prefix(name, "_D") ? demangle_d(name) : NULL;
    if (d)
        return with_parameters(d);
    if (!name_is_mangled(name))
        return whole_name(g_strdup(name));
    /* Rust goes first, because its older names are valid C++ names too. */
    char *rust = demangle(rust_demangle_callback, name, DMGL_NO_OPTS);
    if (rust)
        return whole_name(rust);
    char *brief = demangle(cplus_demangle_v3_callback, name, DMGL_ANSI);
    if (!brief)
        return whole_name(g_strdup(name));
    remove_tags(brief, "[abi:");
    char *signature = demangle(cplus_demangle_v3_callback, name, DMGL_ANSI | DMGL_PARAMS | DMGL_RET_DROP);
    return (struct function_name){brief, signature ? signature : g_strdup(brief)};
}

static struct function_name with_plt_suffix(struct function_name name)
{
    const struct function_name stub = {g_strconcat(name.brief, PLT_SUFFIX, NULL),
                                       g_strconcat(name.signature, PLT_SUFFIX, NULL)};
    function_name_deinit(&name);
    return stub;
}

struct function_name function_name_parse(const char *linkage_name, bool keep_mangled)
{
    g_autofree char *stem = g_strndup(linkage_name, name_stem_length(linkage_name));
    const struct function_name name = keep_mangled ? whole_name(g_strdup(stem)) : demangle_name(stem);
    const bool is_stub = g_str_has_suffix(linkage_name, PLT_SUFFIX) && linkage_name[0] != '@';
    return is_stub ? with_plt_suffix(name) : name;
}

static size_t identifier_length(const char *text)
{
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_')
        length++;
    return length;
}

/* Whether it is a symbol as the linker knows it. "main.run" and "libc.so.6" are not, nor is "run.1". */
static bool is_linkage_name(const char *printed)
{
    if (name_is_mangled(printed))
        return !strchr(printed, ' ');
    const size_t length = identifier_length(printed);
    const char *rest = printed + length;
    if (!length || length != name_stem_length(printed))
        return false;
    if (*rest == '@')
        return rest[1] == '@' || g_ascii_isupper(rest[1]) || strcmp(rest, PLT_SUFFIX) == 0;
    return !*rest || !g_ascii_isdigit(rest[1]);
}

static void remove_rust_hash(char *name)
{
    char *hash = g_strrstr(name, "::h");
    if (hash && strspn(hash + 3, "0123456789abcdef") == RUST_HASH_DIGITS && !hash[3 + RUST_HASH_DIGITS])
        *hash = '\0';
}

static bool is_operator_at(const char *head, const char *at)
{
    return (at == head || at[-1] == ':' || at[-1] == ' ') && g_str_has_prefix(at, "operator") &&
           identifier_length(at) == strlen("operator");
}

/* Where the name starts in the text before a parameter list, or NULL if that is not how C++ is printed. */
static const char *skip_return_type(const char *head)
{
    const char *start = head;
    int depth = 0;
    for (const char *at = head; *at; at++) {
        if (!depth && is_operator_at(head, at))
            return at[strlen("operator")] ? start : NULL;
        depth += (strchr("<([{", *at) != NULL) - (strchr(">)]}", *at) != NULL);
        if (depth || strchr(">)]}_~*&", *at) || g_ascii_isalnum(*at))
            continue;
        if (*at == ':' && at[1] == ':')
            at++;
        else if (*at != ' ')
            return NULL;
        else if (at - head < 2 || at[-1] != ')' || !g_str_has_prefix(at, " const::"))
            start = at + 1;
    }
    /* Only templates are printed with a return type. */
    return !depth && *start && (start == head || g_str_has_suffix(head, ">")) ? start : NULL;
}

static struct function_name split_printed(const char *printed)
{
    g_autofree char *name = g_strdup(printed);
    remove_tags(name, " [clone .");
    remove_rust_hash(name);
    g_autofree char *head = g_strndup(name, find_parameter_list(name));
    const char *start = skip_return_type(head);
    if (!start)
        return whole_name(g_steal_pointer(&name));
    char *brief = g_strdup(start);
    remove_tags(brief, "[abi:");
    return (struct function_name){brief, g_strdup(name + (start - head))};
}

struct function_name function_name_parse_printed(const char *printed, bool keep_mangled)
{
    char *java = keep_mangled ? NULL : java_name_decode(printed);
    if (java)
        return with_parameters(java);
    if (is_linkage_name(printed))
        return function_name_parse(printed, keep_mangled);
    if (!g_str_has_suffix(printed, PLT_SUFFIX))
        return split_printed(printed);
    g_autofree char *target = g_strndup(printed, strlen(printed) - strlen(PLT_SUFFIX));
    return with_plt_suffix(split_printed(target));
}

struct function_name function_name_parse_literal(const char *name, bool keep_mangled)
{
    char *java = keep_mangled ? NULL : java_name_decode(name);
    return java ? with_parameters(java) : whole_name(g_strdup(name));
}

void function_name_deinit(struct function_name *name)
{
    g_free(name->brief);
    g_free(name->signature);
    *name = (struct function_name){0};
}
