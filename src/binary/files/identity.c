#include "binary/files/identity.h"

#include "binary/elf/elf_file.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <sys/utsname.h>
#include <sys/vfs.h>
#include <unistd.h>

#define MILLISECOND INT64_C(1000000)
/* perf spends at least the first, and at most the second, on a recording beyond the time of its samples. */
#define LEAST_OVERHEAD (30 * MILLISECOND)
#define MOST_OVERHEAD (10000 * MILLISECOND)

/* Times are in nanoseconds since 1970. */
struct file_facts {
    struct file_identity identity;
    int64_t born; /* 0 where the file system does not say */
    int64_t written;
    int64_t changed; /* also by a rename, a new link or a new mode; no program can set it */
    bool has_other_links;
    bool is_in_overlay; /* there, stat and perf can give different inodes for one file */
};

static int64_t nanoseconds_of(struct statx_timestamp time)
{
    const int64_t most = INT64_MAX / (1000 * MILLISECOND) - 1;
    return CLAMP(time.tv_sec, 0, most) * 1000 * MILLISECOND + time.tv_nsec;
}

static bool read_facts(int descriptor, struct file_facts *facts)
{
    struct statx status;
    struct statfs system;
    if (statx(descriptor, "", AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_BTIME, &status) != 0 ||
        fstatfs(descriptor, &system) != 0)
        return false;
    /* The request is declared with a long, but file systems write an int. */
    uint32_t generation[2] = {0};
    ioctl(descriptor, FS_IOC_GETVERSION, generation);
    *facts = (struct file_facts){
        .identity = {makedev(status.stx_dev_major, status.stx_dev_minor), status.stx_ino,
                     .generation = generation[0]},
        .born = status.stx_mask & STATX_BTIME ? nanoseconds_of(status.stx_btime) : 0,
        .written = nanoseconds_of(status.stx_mtime),
        .changed = nanoseconds_of(status.stx_ctime),
        .has_other_links = status.stx_nlink > 1,
        .is_in_overlay = system.f_type == OVERLAYFS_SUPER_MAGIC,
    };
    /* A time in the future comes from an archive or from another machine's clock. */
    facts->written = MIN(facts->written, facts->changed);
    return true;
}

static bool read_facts_at(const char *path, struct file_facts *facts)
{
    /* Paths come from profiles, and merely opening a device can have effects. */
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    const bool has_facts = read_facts(descriptor, facts);
    close(descriptor);
    return has_facts;
}

/* perf creates its file as it starts, and last writes it as it ends. A copy is made in much less time, and a
 * file that was overwritten or touched spans much more. */
void identity_date_recording(struct recording_origin *recording, int descriptor, uint64_t duration)
{
    struct file_facts facts;
    if (!read_facts(descriptor, &facts) || duration > (uint64_t)(INT64_MAX - MOST_OVERHEAD))
        return;
    const int64_t overhead = facts.written - facts.born - (int64_t)duration;
    const bool is_original = overhead >= LEAST_OVERHEAD && (!duration || overhead <= MOST_OVERHEAD);
    recording->started = is_original ? facts.born : 0;
    recording->ended = facts.written;
}

bool identity_may_be_this_host(const struct recording_origin *recording)
{
    struct utsname names;
    return !recording->host || (uname(&names) == 0 && g_str_equal(names.nodename, recording->host));
}

/* A container has a host name of its own, and a cut recording has lost it, so the device counts too. */
static bool is_same_machine(const struct code_source *source, const struct file_facts *facts)
{
    const bool is_same_device = source->file.device == facts->identity.device;
    if (!source->recording.host)
        return is_same_device;
    return identity_may_be_this_host(&source->recording) ||
           (is_same_device && source->file.inode == facts->identity.inode);
}

/* Device numbers are not compared, as they can change from one boot to the next. */
static bool is_same_inode(const struct file_identity *mapped, const struct file_identity *found)
{
    return mapped->inode == found->inode &&
           (!mapped->generation || !found->generation || mapped->generation == found->generation);
}

static bool is_after(int64_t time, int64_t known_or_zero)
{
    return known_or_zero && time > known_or_zero;
}

static struct identity_judgement judge_same_inode(const struct recording_origin *recording,
                                                  const struct file_facts *facts)
{
    /* A freed inode number is soon given out again, and not every mapping has a generation. */
    if (is_after(MAX(facts->written, facts->born), recording->ended))
        return (struct identity_judgement){IDENTITY_OTHER, "has been rewritten since the recording"};
    if (is_after(facts->written, recording->started) && facts->born < recording->started)
        return (struct identity_judgement){IDENTITY_DOUBTFUL, "was rewritten during the recording"};
    /* `cp -p` sets the time of writing back. A new link, as perf's cache makes, is no change. */
    if (is_after(facts->changed, recording->ended) && !facts->has_other_links)
        return (struct identity_judgement){IDENTITY_DOUBTFUL, "has been touched since the recording"};
    return (struct identity_judgement){IDENTITY_SAME, NULL};
}

static struct identity_judgement judge_other_inode(const struct code_source *source,
                                                   const struct file_facts *facts)
{
    const struct recording_origin *recording = &source->recording;
    if (is_after(facts->written, recording->ended))
        return (struct identity_judgement){IDENTITY_OTHER, "has been replaced since the recording"};
    if (!source->file.inode)
        return (struct identity_judgement){IDENTITY_DOUBTFUL, "is known only by its path"};
    if (recording->started && !facts->is_in_overlay) {
        if (facts->written > recording->started)
            return (struct identity_judgement){IDENTITY_OTHER, "was replaced during the recording"};
        if (facts->changed < recording->started)
            return (struct identity_judgement){
                IDENTITY_OTHER, "is not the file that the process saw there, as in a container"};
    }
    return (struct identity_judgement){IDENTITY_DOUBTFUL, "is a copy of the file that ran, or another file"};
}

struct identity_judgement identity_judge(const struct code_source *source, const char *path)
{
    struct file_facts facts;
    if (!read_facts_at(path, &facts))
        return (struct identity_judgement){IDENTITY_SAME, NULL};
    const bool is_same_file =
        is_same_inode(&source->file, &facts.identity) && is_same_machine(source, &facts);
    /* Only /proc still leads to a deleted file. Anywhere else, its inode number has been given out again. */
    if (source->file.is_deleted && !(is_same_file && g_str_has_prefix(path, "/proc/")))
        return (struct identity_judgement){IDENTITY_OTHER,
                                           "had been replaced while the process still ran it"};
    if (!is_same_machine(source, &facts))
        return (struct identity_judgement){IDENTITY_DOUBTFUL, source->recording.host
                                                                  ? "was recorded on another host"
                                                                  : "is known only by its path"};
    if (!is_same_file)
        return judge_other_inode(source, &facts);
    /* Deleting it changed it. */
    facts.has_other_links |= source->file.is_deleted;
    return judge_same_inode(&source->recording, &facts);
}

bool identity_id_is_of_replacement(const struct code_source *source)
{
    const struct recording_origin *recording = &source->recording;
    struct file_facts facts;
    if (!recording->started || !source->file.inode || !identity_may_be_this_host(recording) ||
        !read_facts_at(source->path, &facts) || source->file.device != facts.identity.device ||
        is_same_inode(&source->file, &facts.identity))
        return false;
    /* A file that was moved into place is older than the recording, and only its change shows the move. */
    const int64_t made = MAX(facts.born, facts.written);
    const int64_t arrived = made > recording->started || facts.is_in_overlay ? made : facts.changed;
    if (arrived <= recording->started || arrived > recording->ended)
        return false;
    struct elf_file *file = elf_file_open(source->path);
    const bool has_the_id = file && build_id_equal(&file->build_id, &source->build_id);
    elf_file_free(file);
    return has_the_id;
}

bool identity_predates_recording(const struct code_source *source)
{
    const struct recording_origin *recording = &source->recording;
    struct file_facts facts;
    if (!read_facts_at(source->path, &facts) || !is_same_inode(&source->file, &facts.identity))
        return false;
    return facts.changed < (recording->started ? recording->started : recording->ended);
}
