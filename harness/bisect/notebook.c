/* The file is the SHA-256 of the rest of it, and then a "KEY<tab>VALUE" line for each note. */
#include "harness/bisect/notebook.h"

#include "common/io.h"
#include "common/text.h"
#include "harness/util/file.h"
#include "harness/util/hash.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FILE_MAX_BYTES (64 << 20)

static void parse(struct dict *notes, char *text)
{
	const char *checksum = strsep(&text, "\n");

	if (!text || !text_equal(checksum, hash_text(text).hex))
		return;
	while (text && *text) {
		char *value = strsep(&text, "\n");
		const char *key = strsep(&value, "\t");

		dict_set(notes, key, value ? value : "");
	}
}

int notebook_open(struct notebook *notebook, const char *key, struct error *err)
{
	char *dir = dir_cache("bisects", err);
	struct strbuf file = { 0 };
	struct error ignored;

	if (!dir)
		return -1;
	notebook->path = path_join(dir, hash_text(key).hex);
	if (!io_read_file(notebook->path, &file, FILE_MAX_BYTES, &ignored) && file.length)
		parse(&notebook->notes, file.data);
	strbuf_free(&file);
	free(dir);
	return 0;
}

int notebook_write(struct notebook *notebook, const char *key, const char *value, struct error *err)
{
	const struct dict *notes = &notebook->notes;
	char *printable = text_printable(value);
	struct strbuf body = { 0 };
	char *text;
	int result;

	dict_set(&notebook->notes, key, printable);
	free(printable);
	if (!notebook->path)
		return 0;
	for (size_t i = 0; i < notes->count; i++)
		strbuf_addf(&body, "%s\t%s\n", notes->entries[i].key, notes->entries[i].value);
	text = xasprintf("%s\n%s", hash_text(strbuf_text(&body)).hex, strbuf_text(&body));
	result = file_replace(notebook->path, text, strlen(text), err);
	free(text);
	strbuf_free(&body);
	return result;
}

void notebook_close(struct notebook *notebook, bool keep)
{
	if (notebook->path && !keep)
		unlink(notebook->path);
	free(notebook->path);
	dict_free(&notebook->notes);
	notebook->path = NULL;
}
