/* The manglings of OCaml and Java, which libiberty does not know. Any thread. */
#pragma once

/* These return NULL for any other name. The caller frees the result. */

/* "camlStdlib__List__map_123" is "Stdlib.List.map_123". The number tells apart functions of one name. */
char *ocaml_name_decode(const char *name);

/* "Ljava/lang/String;indexOf(I)I", as a JVM's agent names a method, is "java.lang.String.indexOf(int)". */
char *java_name_decode(const char *name);
