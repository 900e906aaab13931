/* Downloads through libdebuginfod. The server is a stand-in that speaks the protocol, because debuginfod
 * itself cannot be kept to the loopback address. */
#include "binary/provenance.h"
#include "symbolize/line_resolver.h"
#include "tests/support/binary_fixture.h"

#include <netinet/in.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

struct server {
    const char *root; /* a request's path is a file below it */
    int socket;
    unsigned port;
    pthread_t thread;
    atomic_uint requests;
    pthread_mutex_t delay; /* no answer is sent while a test holds it */
};

struct progress_log {
    unsigned lines;
    bool is_over;
};

static void answer(const struct server *server, int client, const char *request)
{
    g_auto(GStrv) words = g_strsplit(request, " ", 3);
    g_autofree char *name = words[0] && words[1] ? g_uri_unescape_string(words[1], NULL) : NULL;
    g_autofree char *path = name && !strstr(name, "..") ? g_build_filename(server->root, name, NULL) : NULL;
    g_autofree char *body = NULL;
    size_t size = 0;
    const bool found = path && g_file_get_contents(path, &body, &size, NULL);
    dprintf(client, "HTTP/1.0 %s\r\nContent-Length: %zu\r\n\r\n", found ? "200 OK" : "404 Not Found", size);
    send(client, body, size, MSG_NOSIGNAL);
}

static void *serve(void *data)
{
    struct server *server = data;
    for (int client; (client = accept(server->socket, NULL, NULL)) >= 0; close(client)) {
        char request[8192] = "";
        size_t size = 0;
        while (!strstr(request, "\r\n\r\n") && size < sizeof request - 1 &&
               read(client, request + size, 1) == 1)
            size++;
        server->requests++;
        pthread_mutex_lock(&server->delay);
        pthread_mutex_unlock(&server->delay);
        answer(server, client, request);
    }
    return NULL;
}

static void server_start(struct server *server)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    server->socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(server->socket, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(server->socket, (struct sockaddr *)&address, &size), 0);
    assert_int_equal(listen(server->socket, 8), 0);
    server->port = ntohs(address.sin_port);
    pthread_mutex_init(&server->delay, NULL);
    pthread_create(&server->thread, NULL, serve, server);
}

static void server_stop(const struct server *server)
{
    shutdown(server->socket, SHUT_RDWR);
    pthread_join(server->thread, NULL);
    close(server->socket);
}

static void move_program_to_server(struct binary_fixture *fixture, const struct build_id *id)
{
    char text[BUILD_ID_TEXT_SIZE];
    toolchain_run(
        fixture->tools,
        "to=served/buildid/%s; install -D $PROGRAMS/binary/mill.c $to/source/$PROGRAMS/binary/mill.c;"
        "objcopy --only-keep-debug program $to/debuginfo; strip program -o $to/executable; rm program",
        build_id_format(id, text));
}

static void use_server(struct binary_fixture *fixture, const struct server *server)
{
    g_setenv("DEBUGINFOD_URLS", fixture_printf(fixture, "http://127.0.0.1:%u", server->port), true);
    g_setenv("DEBUGINFOD_CACHE_PATH", toolchain_path(fixture->tools, "downloads"), true);
    g_setenv("no_proxy", "127.0.0.1", true);
}

static void log_progress(void *listener, const char *progress)
{
    struct progress_log *log = listener;
    log->lines += progress && strstr(progress, "program");
    log->is_over = !progress;
}

BINARY_TEST(programs_debug_files_and_sources_are_downloaded_when_asked)
{
    fixture_build_mill(fixture, "gcc -O2 -g");
    const struct code_source source = fixture_record(fixture, "program");
    const uint64_t stone = fixture_stone(fixture, "program");
    move_program_to_server(fixture, &source.build_id);
    struct server server = {.root = toolchain_path(fixture->tools, "served")};
    server_start(&server);
    assert_int_equal(binary_get_status(fixture_add(fixture, source)).state, BINARY_MISSING);

    struct progress_log log = {0};
    fixture->settings = (struct binary_settings){.report_download = log_progress, .listener = &log};
    use_server(fixture, &server);
    struct binary *binary = fixture_add(fixture, source);
    assert_string_equal(fixture_locate(fixture, binary, stone), fixture_stone_frames(fixture));
    assert_int_equal(binary_get_status(binary).state, BINARY_USABLE);
    assert_true(log.lines > 0 && log.is_over);
    g_autofree char *copy =
        binary_download_source(binary, fixture_printf(fixture, "%s/binary/mill.c", fixture->tools->programs));
    assert_non_null(copy);
    toolchain_run(fixture->tools, "cmp '%s' $PROGRAMS/binary/mill.c", copy);
    server_stop(&server);
    assert_int_equal(server.requests, 3);
}

/* What a browser has between its profile and its rows. */
struct naming {
    struct profile profile;
    struct wakeup wakeup;
    struct binary_set *binaries;
    struct worker_pool *workers;
    struct frame_symbols symbols;
    struct symbolizer symbolizer;
    struct line_resolver lines;
};

static void wake(void *naming, const char *progress G_GNUC_UNUSED)
{
    wakeup_signal(&((struct naming *)naming)->wakeup);
}

static void naming_init(struct naming *naming)
{
    const struct binary_settings settings = {
        .report_download = wake, .listener = naming, .downloads_in_background = true};
    profile_init(&naming->profile);
    wakeup_init(&naming->wakeup);
    naming->binaries = binary_set_new(&naming->profile, &settings);
    naming->workers = worker_pool_new(&naming->wakeup);
    frame_symbols_init(&naming->symbols, &naming->profile);
    symbolizer_init(&naming->symbolizer, &naming->symbols, naming->binaries, naming->workers, false);
    naming->lines = (struct line_resolver){.symbolizer = &naming->symbolizer};
}

static void naming_deinit(struct naming *naming)
{
    worker_pool_free(naming->workers);
    line_resolver_deinit(&naming->lines);
    symbolizer_deinit(&naming->symbolizer);
    frame_symbols_deinit(&naming->symbols);
    binary_set_free(naming->binaries);
    profile_deinit(&naming->profile);
}

static const char *name_of(const struct naming *naming, frame_id frame)
{
    return frame_symbols_function(&naming->symbols, naming->symbols.function_of_frame[frame.index])->name;
}

/* Until the frame has its levels, at least so many, and no other work is left. */
static void await_levels(struct naming *naming, frame_id frame, uint32_t least)
{
    for (;; wakeup_wait(&naming->wakeup, NO_DEADLINE)) {
        worker_pool_collect(naming->workers);
        symbolizer_refresh(&naming->symbolizer);
        const bool is_known = frame_symbols_want(&naming->symbols, frame);
        line_resolver_dispatch(&naming->lines);
        if (is_known && naming->symbols.sites_of_frame[frame.index].count >= least &&
            !naming->symbolizer.tables_awaited)
            return;
    }
}

/* In a position-independent program from GNU ld, the address of code is also its offset. */
static frame_id add_stone(struct naming *naming, const struct code_source *source, uint32_t owner,
                          uint64_t stone)
{
    return profile_add_frame(&naming->profile, profile_add_module(&naming->profile, source, owner), stone);
}

BINARY_TEST(a_slow_server_holds_back_no_name_that_is_at_hand)
{
    enum { MORE_THAN_THE_WORKERS = 12 };
    fixture_build_mill(fixture, "gcc -O2 -g -fPIE -pie -rdynamic");
    const struct code_source stripped = fixture_record(fixture, "program");
    const uint64_t stone = fixture_stone(fixture, "program");
    const char *name = symbol_name_at(fixture_open(fixture, "program"), stone);
    name = fixture_printf(fixture, "%s", name);
    move_program_to_server(fixture, &stripped.build_id);
    toolchain_run(fixture->tools, "cp served/buildid/*/executable program");
    struct code_source absent = stripped;
    absent.path = "/absent/elsewhere";
    struct server server = {.root = toolchain_path(fixture->tools, "served")};
    server_start(&server);
    use_server(fixture, &server);
    pthread_mutex_lock(&server.delay);

    struct naming naming;
    naming_init(&naming);
    const frame_id downloaded = add_stone(&naming, &absent, 0, stone);
    frame_id at_hand;
    for (uint32_t owner = 0; owner < MORE_THAN_THE_WORKERS; owner++)
        at_hand = add_stone(&naming, &stripped, owner, stone);
    symbolizer_name_up_to(&naming.symbolizer, at_hand.index + 1);
    await_levels(&naming, at_hand, 1);
    assert_string_equal(name_of(&naming, at_hand), name);
    assert_string_not_equal(name_of(&naming, downloaded), name);

    pthread_mutex_unlock(&server.delay);
    await_levels(&naming, at_hand, 2);
    await_levels(&naming, downloaded, 2);
    assert_string_equal(name_of(&naming, downloaded), name);
    struct binary *for_unwinding =
        binary_set_await(naming.binaries, profile_frame(&naming.profile, downloaded)->module);
    assert_int_equal(binary_get_status(for_unwinding).state, BINARY_USABLE);
    naming_deinit(&naming);
    server_stop(&server);
    assert_int_equal(server.requests, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        binary_test(programs_debug_files_and_sources_are_downloaded_when_asked),
        binary_test(a_slow_server_holds_back_no_name_that_is_at_hand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
