#include "ui/terminal/terminal.h"

#include "base/spawn.h"

#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

enum { ESCAPE_DELAY_MILLISECONDS = 20, MOUSE_BUTTONS = 5, KEY_CODE_DELETE = 127 };

struct terminal_state {
    FILE *input;
    SCREEN *screen;
    sigset_t signals_before;
    int keys;
    int saved_errors; /* standard error, while it is pointed away from the screen */
    struct termios modes;
    char *farewell; /* what leaves the program's screen */
};

/* A signal handler has no other way to it. */
static _Atomic(const struct terminal_state *) open_terminal;

static const int watched_signals[] = {SIGWINCH, SIGTSTP, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static const int fatal_signals[] = {SIGSEGV, SIGABRT, SIGFPE, SIGILL, SIGTRAP};

void terminal_restore_now(void)
{
    const struct terminal_state *state = atomic_exchange(&open_terminal, NULL);
    if (!state)
        return;
    tcsetattr(state->keys, TCSANOW, &state->modes);
    dup2(state->saved_errors, STDERR_FILENO);
    if (write(STDOUT_FILENO, state->farewell, strlen(state->farewell)) < 0)
        return;
}

static void restore_and_die(int number)
{
    terminal_restore_now();
    raise(number);
}

static char *compose_farewell(void)
{
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    GString *text = g_string_new("\033[?1006;1000l"); /* no more mouse reports */
    for (size_t i = 0; i < G_N_ELEMENTS(capabilities); i++) {
        const char *sequence = tigetstr(capabilities[i]);
        if (sequence && !strchr(sequence, '$'))
            g_string_append(text, sequence);
    }
    return g_string_free(text, FALSE);
}

static void watch_signals(struct terminal *terminal)
{
    sigset_t watched;
    sigemptyset(&watched);
    for (size_t i = 0; i < G_N_ELEMENTS(watched_signals); i++)
        sigaddset(&watched, watched_signals[i]);
    pthread_sigmask(SIG_BLOCK, &watched, &terminal->state->signals_before);
    terminal->signals = signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK);
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++) {
        struct sigaction before;
        sigaction(fatal_signals[i], NULL, &before);
        if (before.sa_handler == SIG_DFL)
            sigaction(fatal_signals[i],
                      &(struct sigaction){.sa_handler = restore_and_die, .sa_flags = SA_RESETHAND}, NULL);
    }
}

/* libbfd writes some warnings straight to standard error, which would tear the screen. */
static void silence_errors(void)
{
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (isatty(STDERR_FILENO))
        dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

static void take_screen(struct terminal *terminal)
{
    silence_errors();
    atomic_store(&open_terminal, terminal->state);
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    terminal_repaint();
}

static void leave_screen(struct terminal *terminal)
{
    endwin();
    atomic_store(&open_terminal, NULL);
    dup2(terminal->state->saved_errors, STDERR_FILENO);
}

static void set_modes(struct terminal *terminal)
{
    cbreak();
    noecho();
    nonl();
    curs_set(0);
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(ESCAPE_DELAY_MILLISECONDS);
    mouseinterval(0);
    /* After a report that is not in the mask, ncurses waits for more input in spite of nodelay. */
    mmask_t reports = REPORT_MOUSE_POSITION;
    for (int button = 1; button <= MOUSE_BUTTONS; button++)
        reports |= NCURSES_MOUSE_MASK(button, NCURSES_BUTTON_PRESSED | NCURSES_BUTTON_RELEASED);
    mousemask(reports, NULL);
    const char *no_colour = g_getenv("NO_COLOR");
    if (!(no_colour && no_colour[0]) && has_colors() && start_color() == OK && use_default_colors() == OK)
        terminal->colours = COLORS > 256 ? 8 : COLORS; /* beyond 256, numbers are not of a palette */
}

/* Asked first, because newterm leaks memory when it fails. */
static bool is_installed(const char *type)
{
    int status = 0;
    if (setupterm(type, STDOUT_FILENO, &status) != OK)
        return false;
    del_curterm(cur_term);
    return true;
}

/* A remote machine often lacks the entry of a newer terminal, and those all understand xterm's. */
static SCREEN *open_screen(FILE *input)
{
    const char *const types[] = {g_getenv("TERM"), "xterm-256color", "xterm"};
    for (size_t i = 0; types[0] && types[0][0] && i < G_N_ELEMENTS(types); i++) {
        if (is_installed(types[i]))
            return newterm(types[i], stdout, input);
    }
    return NULL;
}

bool terminal_open(struct terminal *terminal, GError **error)
{
    /* Standard input may be the profile. */
    FILE *input = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "r+e");
    if (!input)
        return error_set(error, "there is no terminal to read keys from; use `callgrove report`");
    struct terminal_state *state = g_new0(struct terminal_state, 1);
    *terminal = (struct terminal){.keys = fileno(input), .state = state};
    state->input = input;
    state->keys = terminal->keys;
    state->saved_errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    tcgetattr(state->keys, &state->modes);
    watch_signals(terminal);
    state->screen = open_screen(input);
    if (!state->screen || !tigetstr("cup")) {
        terminal_close(terminal);
        return error_set(
            error, "the terminal type '%s' cannot show the browser; set TERM, or use `callgrove report`",
            g_getenv("TERM") ? g_getenv("TERM") : "");
    }
    state->farewell = compose_farewell();
    set_modes(terminal);
    take_screen(terminal);
    return true;
}

void terminal_close(struct terminal *terminal)
{
    struct terminal_state *state = terminal->state;
    if (state->screen) {
        leave_screen(terminal);
        delscreen(state->screen);
    }
    /* curses has put its own handlers on some of these. */
    for (size_t i = 0; i < G_N_ELEMENTS(watched_signals); i++)
        signal(watched_signals[i], SIG_DFL);
    pthread_sigmask(SIG_SETMASK, &state->signals_before, NULL);
    close(terminal->signals);
    close(state->saved_errors);
    if (state->input != stdin)
        fclose(state->input);
    g_free(state->farewell);
    g_free(state);
}

static bool read_mouse(struct user_input *input)
{
    MEVENT event;
    /* Reports that came together are handed out newest first, so a press may be behind its release. */
    do {
        if (getmouse(&event) != OK)
            return false;
    } while (!(event.bstate & (BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED)));
    const enum input_kind kind = event.bstate & BUTTON1_PRESSED   ? INPUT_CLICK
                                 : event.bstate & BUTTON4_PRESSED ? INPUT_WHEEL_UP
                                                                  : INPUT_WHEEL_DOWN;
    *input = (struct user_input){kind, .x = event.x, .y = event.y};
    return true;
}

bool terminal_read(struct user_input *input)
{
    for (;;) {
        wint_t code;
        const int kind = get_wch(&code);
        if (kind == ERR)
            return false;
        key_code key = kind == KEY_CODE_YES ? -(key_code)code : (key_code)code;
        if (key == -KEY_MOUSE && read_mouse(input))
            return true;
        if (key == -KEY_MOUSE || key == -KEY_RESIZE)
            continue;
        if (key == '\r' || key == -KEY_ENTER)
            key = KEY_CODE_ENTER;
        if (key == '\b' || key == KEY_CODE_DELETE)
            key = -KEY_BACKSPACE;
        *input = (struct user_input){INPUT_KEY, .key = key};
        return true;
    }
}

static void suspend(struct terminal *terminal)
{
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    leave_screen(terminal);
    signal(SIGTSTP, SIG_DFL);
    raise(SIGTSTP);
    pthread_sigmask(SIG_UNBLOCK, &stop, NULL);
    pthread_sigmask(SIG_BLOCK, &stop, NULL);
}

int terminal_handle_signals(struct terminal *terminal)
{
    struct signalfd_siginfo info;
    while (read(terminal->signals, &info, sizeof info) == sizeof info) {
        if (info.ssi_signo == SIGTSTP)
            suspend(terminal);
        else if (info.ssi_signo != SIGWINCH)
            return (int)info.ssi_signo;
        take_screen(terminal);
    }
    return 0;
}

bool terminal_run(struct terminal *terminal, char **arguments, GError **error)
{
    leave_screen(terminal);
    pid_t child;
    const bool has_started =
        spawn_program(arguments, &terminal->state->signals_before, terminal->keys, &child, error);
    /* Ctrl-Z stops the child; the shell gets the terminal back only if this program stops too. */
    for (int ending; has_started && waitpid(child, &ending, WUNTRACED) == child && WIFSTOPPED(ending);) {
        suspend(terminal);
        kill(child, SIGCONT);
    }
    /* What was typed at the child was not meant for this program. */
    sigset_t typed;
    sigemptyset(&typed);
    sigaddset(&typed, SIGINT);
    sigaddset(&typed, SIGQUIT);
    sigaddset(&typed, SIGTSTP);
    while (sigtimedwait(&typed, NULL, &(struct timespec){0}) > 0)
        continue;
    take_screen(terminal);
    return has_started;
}

void terminal_copy_to_clipboard(const char *text)
{
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    printf("\033]52;c;%s\a", encoded);
    fflush(stdout);
}

void terminal_repaint(void)
{
    clearok(curscr, TRUE);
}
