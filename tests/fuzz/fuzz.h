/* What the fuzz targets share. Each of the other C files here is one target. */
#pragma once

#include "import/json/json_document.h"
#include "import/text/line_reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

typedef bool fuzzed_reader(const struct importer *importer, struct byte_stream *stream, GError **error);

/* Gives the bytes to a reader as a file. Aborts if it fails without a cause, or builds an unsound profile. */
void fuzz_reader(fuzzed_reader *reader, const uint8_t *bytes, size_t size);

typedef bool fuzzed_json_reader(struct builder *builder, const struct json_node *root, GError **error);

/* The same for a reader of JSON, which gets any document that parses. */
void fuzz_json_reader(fuzzed_json_reader *reader, const uint8_t *bytes, size_t size);
