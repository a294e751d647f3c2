/* The result of a bisect. @command has the words of the command that reproduces it. */
#ifndef HARNESS_BISECT_OUTPUT_H
#define HARNESS_BISECT_OUTPUT_H

#include "harness/bisect/bisect.h"
#include "harness/sweep/select.h"

/* Pushes the parts of a command that repeats it, with commits for branches, which move. */
void bisect_command_line(const struct bisect *bisect, const struct selection *selection,
			 struct strvec *command);

/* Plain text for a mail, wrapped at 76 columns. */
void bisect_output_mail(const struct bisect *bisect, const struct strvec *command,
			struct strbuf *out);
/* Of that, only the culprits and the skips, for a longer mail. */
void bisect_output_culprits(const struct bisect *bisect, struct strbuf *out);
void bisect_output_json(const struct bisect *bisect, const struct strvec *command,
			struct strbuf *out);

#endif
