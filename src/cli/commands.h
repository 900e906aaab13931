/* The commands, and what several of them share. Main thread. */
#pragma once

#include "cli/config.h"
#include "session/workspace.h"

struct invocation {
    struct options options;
    struct config config;
    struct workspace *workspace; /* of a command that prints; freed only by builds that look for leaks */
    struct session *session;     /* of the browser; freed likewise */
    int output_errno;            /* of the first write to standard output that failed */
    int exit_status;             /* unless 0, the program ends with it, whatever else happens */

    /* For the browser, as in struct browser_settings. */
    const char *first_message;
    char *(*describe_end)(void *context);
    void *end_context;
};

bool command_browse(struct invocation *invocation, GError **error);
bool command_diff(struct invocation *invocation, GError **error);
bool command_summary(struct invocation *invocation, GError **error);
bool command_report(struct invocation *invocation, GError **error);
bool command_annotate(struct invocation *invocation, GError **error);
bool command_info(struct invocation *invocation, GError **error);
bool command_export(struct invocation *invocation, GError **error);
bool command_save(struct invocation *invocation, GError **error);
bool command_resolve(struct invocation *invocation, GError **error);
bool command_record(struct invocation *invocation, GError **error);
bool command_top(struct invocation *invocation, GError **error);

/* Opens the browser on settings that the caller has completed. */
bool invocation_browse(struct invocation *invocation, const struct session_settings *settings,
                       GError **error);

/* Loads the inputs, which are the operands from `first` on, into the invocation's workspace. */
bool invocation_load(struct invocation *invocation, guint first, bool with_details, GError **error);
/* Loads all operands, and writes them as a .grove file; without a path, to standard output. */
bool invocation_save(struct invocation *invocation, const char *path, GError **error);
/* The notes on the recording, and why the selection is empty if it is. */
void invocation_print_notes(struct invocation *invocation, const struct selection *selection);
/* Only what is said of the selection and the options. */
void invocation_explain(struct invocation *invocation, const struct selection *selection);
/* With --fail-above, names each regression and sets the exit status. */
bool invocation_apply_gate(struct invocation *invocation, GError **error);
/* Call it right after writing, while errno still tells a closed pipe from a full disk. */
void invocation_flush(struct invocation *invocation);

/* "callgrove: " and the message, made printable, on standard error. */
void complain(const char *format, ...) G_GNUC_PRINTF(1, 2);
void complain_of_notes(const struct notes *notes);
