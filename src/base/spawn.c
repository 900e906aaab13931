#include "base/spawn.h"

#include <spawn.h>
#include <unistd.h>

bool spawn_program(char *const *arguments, const sigset_t *blocked, int input, pid_t *child, GError **error)
{
    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGPIPE);
    sigaddset(&ignored_here, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, blocked);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    if (input != STDIN_FILENO)
        posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    const int status = posix_spawnp(child, arguments[0], &files, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return status == 0 || error_set(error, "%s: %s", arguments[0], g_strerror(status));
}
