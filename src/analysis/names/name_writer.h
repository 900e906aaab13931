/* Writes a parsed name with some of its detail left out. Private to this folder. Any thread. */
#pragma once

#include "analysis/names/name_syntax.h"

#include <glib.h>

/* Stands for what is left out between brackets. */
#define NAME_ELLIPSIS "…"

/* What to leave out. Default template arguments, inline namespaces, return types and a JIT's decoration
 * always go. */
enum name_omission {
    OMIT_TYPE_PATHS = 1 << 0,         /* of the types in arguments and parameters */
    OMIT_PATH = 1 << 1,               /* all scopes but the type or package that owns the function */
    OMIT_TRAITS = 1 << 2,             /* `<String as Clone>` becomes `String` */
    OMIT_DEEP_ARGUMENTS = 1 << 3,     /* `a<b<c<…>>>` */
    OMIT_NESTED_ARGUMENTS = 1 << 4,   /* `a<b<…>>` */
    OMIT_ARGUMENTS = 1 << 5,          /* `a<…>` */
    OMIT_PARAMETERS = 1 << 6,         /* `f(…)` */
    OMIT_ARGUMENT_BRACKETS = 1 << 7,  /* `a` */
    OMIT_PARAMETER_BRACKETS = 1 << 8, /* `f`, without qualifiers */
    OMIT_PACKAGE = 1 << 9,            /* `store.(*Table).Find` becomes `Table.Find` */
    OMIT_OWNER = 1 << 10,
    OMIT_PLACE = 1 << 11,
    OMIT_TAG = 1 << 12,
};

/* Replaces what `out` holds. `omitted` is a set of the above. */
void name_write(const struct name_syntax *name, unsigned omitted, GString *out);
