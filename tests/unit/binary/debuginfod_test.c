/* Downloads through libdebuginfod. The server is a stand-in that speaks the protocol, because debuginfod
 * itself cannot be kept to the loopback address. */
#include "binary/provenance.h"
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
    assert_int_equal(listen(server->socket, 1), 0);
    server->port = ntohs(address.sin_port);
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
    g_setenv("DEBUGINFOD_URLS", fixture_printf(fixture, "http://127.0.0.1:%u", server.port), true);
    g_setenv("DEBUGINFOD_CACHE_PATH", toolchain_path(fixture->tools, "downloads"), true);
    g_setenv("no_proxy", "127.0.0.1", true);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        binary_test(programs_debug_files_and_sources_are_downloaded_when_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
