/* What the writers of a .grove file's sections share. One thread. */
#pragma once

#include "base/grove/section_writer.h"
#include "binary/addr2line.h"
#include "output/grove/save.h"

/* A section of rows is ended at about this size, so that a reader shows progress and needs little memory. */
enum { USUAL_SECTION_BYTES = 1 << 19 };

struct saver {
    const struct save_job *job;
    const struct snapshot *snapshot;
    struct grove_file file;
    struct section_writer section;

    GArray *frames;            /* struct saved_frame, in the file's order */
    uint32_t *number_of_stack; /* by stack id, as is the next */
    uint32_t *number_of_history;
    GHashTable *texts; /* one more than the number of each, by its checksum */
};

struct saved_frame {
    uint64_t place;
    uint32_t module; /* its number in the file */
    enum saved_frame_kind kind;
    frame_id id;
};

/* Writes the section if it has `least` bytes or more. */
static inline void saver_flush(struct saver *saver, const char *tag, size_t least)
{
    if (saver->section.bytes->len >= least)
        section_writer_flush(&saver->section, &saver->file, tag);
}

static inline bool saver_should_stop(const struct saver *saver)
{
    return ferror(saver->file.out) || is_cancelled(saver->job->cancel);
}

void saver_list_frames(struct saver *saver);
void save_modules(struct saver *saver);
void save_frames_and_stacks(struct saver *saver);
void save_events(struct saver *saver);
void save_input(struct saver *saver, uint32_t index);
/* With their labels, contexts and inputs. */
void save_samples(struct saver *saver);

/* One module, while its sections are written. */
struct module_saver {
    struct saver *saver;
    struct section_writer *section;
    module_id id;
    struct binary *binary; /* NULL if no frame needs one */
    GArray *addresses;     /* uint64_t: those of the frames, sorted and distinct */
    GHashTable *files;     /* from the path of each source file to an address that comes from it */
    struct key_map labels; /* of the section, as are the next */
    struct key_map locations;
};

void module_saver_note_file(struct module_saver *module, const char *path, uint64_t address);
void module_saver_put_label(struct module_saver *module, const struct function_label *label);
void module_saver_put_location(struct module_saver *module, struct source_location location,
                               uint64_t address);

void save_names(struct module_saver *module, const struct saved_frame *frames, uint32_t count);
/* Returns the sorted struct address_range of the functions that were sampled. */
GArray *save_outlines(struct module_saver *module);
void save_instructions(struct module_saver *module, const GArray *ranges);
