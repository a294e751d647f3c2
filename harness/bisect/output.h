/* The result of a bisect. @command has the words of the command that reproduces it. */
#ifndef HARNESS_BISECT_OUTPUT_H
#define HARNESS_BISECT_OUTPUT_H

#include "harness/bisect/bisect.h"

/* Plain text for a mail, wrapped at 76 columns. */
void bisect_output_mail(const struct bisect *bisect, const struct strvec *command,
			struct strbuf *out);
void bisect_output_json(const struct bisect *bisect, const struct strvec *command,
			struct strbuf *out);

#endif
