#include "ui/model/prompt.h"

#include "base/text.h"

#include <curses.h>

enum { KEY_CODE_CONTROL_U = 21, LONGEST_TEXT = 1000 };

void prompt_open(struct prompt *prompt, const struct prompt_kind *kind, const struct request *origin)
{
    prompt_close(prompt);
    *prompt = (struct prompt){kind, .text = g_string_new(NULL)};
    request_copy(&prompt->origin, origin);
}

void prompt_close(struct prompt *prompt)
{
    if (prompt->text)
        g_string_free(prompt->text, TRUE);
    g_clear_error(&prompt->error);
    g_free(prompt->remark);
    request_deinit(&prompt->origin);
    *prompt = (struct prompt){0};
}

static bool edit(GString *text, key_code key)
{
    if (key == -KEY_BACKSPACE)
        g_string_truncate(text, (gsize)(g_utf8_prev_char(text->str + text->len) - text->str));
    else if (key == KEY_CODE_CONTROL_U)
        g_string_truncate(text, 0);
    else if (key >= ' ' && text->len < LONGEST_TEXT)
        g_string_append_unichar(text, (gunichar)key);
    else
        return false;
    return true;
}

void prompt_take_key(struct prompt *prompt, struct model *model, key_code key)
{
    const struct prompt_kind *kind = prompt->kind;
    g_clear_pointer(&prompt->remark, g_free);
    if (key == KEY_CODE_ESCAPE || (key == -KEY_BACKSPACE && !prompt->text->len)) {
        if (kind->cancel)
            kind->cancel(model);
        prompt_close(prompt);
    } else if (key == KEY_CODE_ENTER) {
        g_clear_error(&prompt->error);
        if (kind->accept(model, prompt->text->str, &prompt->error))
            prompt_close(prompt);
    } else if (key == KEY_CODE_TAB && kind->complete) {
        g_clear_error(&prompt->error);
        prompt->remark = kind->complete(prompt->text);
    } else if (edit(prompt->text, key)) {
        g_clear_error(&prompt->error);
        if (kind->change)
            kind->change(model, prompt->text->str, &prompt->error);
    }
}

const char *prompt_draw(const struct prompt *prompt, struct pen *pen)
{
    pen_put(pen, STYLE_KEY, prompt->kind->label);
    pen_put_short(pen, STYLE_PLAIN, prompt->text->str, pen_room(pen) - 1);
    pen_put(pen, STYLE_SELECTED, " ");
    pen_put(pen, STYLE_PLAIN, "  ");
    const char *aside = prompt->error       ? prompt->error->message
                        : prompt->remark    ? prompt->remark
                        : prompt->text->len ? ""
                                            : prompt->kind->example;
    if (text_printable_width(aside) + 2 > pen_room(pen))
        return aside[0] ? aside : NULL;
    pen_printf(pen, prompt->error ? STYLE_WARNING : STYLE_FAINT, " %s ", aside);
    return NULL;
}
