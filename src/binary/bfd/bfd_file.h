/* An object file as libbfd reads it, with its static or else its dynamic symbols. Every call, and every use
 * of the fields, is made under the libbfd lock. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* bfd.h refuses to be included by a program that does not name its package. */
#ifndef PACKAGE
#define PACKAGE "callgrove"
#endif
#include <bfd.h>

struct bfd_file {
    bfd *handle;
    asymbol **symbols; /* NULL-terminated */
};

bool bfd_file_open(struct bfd_file *file, const char *path);
void bfd_file_close(struct bfd_file *file);
