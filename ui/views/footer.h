/* The last line: a prompt, a message, or hints at keys. */
#pragma once

#include "ui/model/model.h"

/* Text that is too long for the line grows upwards, over the body.  */
void footer_draw(const struct model *model, struct rect line, struct rect body,
                 const struct view_instance *focused);
