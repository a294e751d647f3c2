#include "harness/explain/gdb.h"

#include "harness/explain/packet.h"
#include "harness/util/interrupt.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define WAIT_SLICE_MS 20
#define WORD_DIGITS 16
/* QEMU takes packets of up to 4 KiB. */
#define WORDS_PER_PACKET 200

/* Places in the answer to "g", in words. */
static const struct {
	size_t pc;
	size_t argument;
} registers[] = {
	[ARCH_X86_64] = { .pc = 16, .argument = 5 },
	[ARCH_ARM64] = { .pc = 32, .argument = 0 },
};

int gdb_start(struct gdb *gdb, struct guest *guest, struct error *err)
{
	int ends[2];
	int result;

	gdb->guest = guest;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_errno(err, "cannot make a socket for QEMU's gdb stub");
	gdb->fd = ends[0];
	guest->gdb_fd = ends[1];
	result = guest_start(guest, err);
	close(ends[1]);
	return result;
}

void gdb_close(struct gdb *gdb)
{
	if (gdb->fd)
		close(gdb->fd);
	gdb->fd = 0;
	strbuf_free(&gdb->input);
	strbuf_free(&gdb->reply);
}

static int send_packet(struct gdb *gdb, const char *payload, struct error *err)
{
	struct strbuf bytes = { 0 };
	ssize_t sent;

	/* Acknowledges the last reply. On its own, the byte could stop a running guest. */
	strbuf_addch(&bytes, '+');
	packet_format(&bytes, payload);
	do
		sent = send(gdb->fd, bytes.data, bytes.length, MSG_NOSIGNAL);
	while (sent < 0 && errno == EINTR);
	strbuf_free(&bytes);
	return sent < 0 ? guest_wait(gdb->guest, err) : 0;
}

static int read_more(struct gdb *gdb, struct error *err)
{
	struct pollfd socket = { .fd = gdb->fd, .events = POLLIN };
	char chunk[4096];
	ssize_t got;

	if (interrupt_check(err))
		return -1;
	if (poll(&socket, 1, WAIT_SLICE_MS) <= 0)
		return guest_poll(gdb->guest, 0, err);
	got = read(gdb->fd, chunk, sizeof(chunk));
	/* QEMU has gone, and the guest's watcher can say why. */
	if (got <= 0)
		return guest_wait(gdb->guest, err);
	strbuf_add(&gdb->input, chunk, (size_t)got);
	return 0;
}

static bool has_ended(const struct gdb *gdb)
{
	return gdb->guest->visit->stream->ended;
}

static int receive_packet(struct gdb *gdb, struct error *err)
{
	struct strbuf *input = &gdb->input;
	size_t used;

	while (!has_ended(gdb)) {
		switch (packet_parse(strbuf_text(input), input->length, &gdb->reply, &used)) {
		case PACKET_WHOLE:
			memmove(input->data, input->data + used, input->length - used);
			strbuf_truncate(input, input->length - used);
			guest_touch(gdb->guest);
			return 0;
		case PACKET_DAMAGED:
			return error_set(err, "QEMU's gdb stub sent a damaged packet");
		case PACKET_PARTIAL:
			if (read_more(gdb, err))
				return -1;
		}
	}
	return 0;
}

/* Fails unless the reply starts with @expected. */
static int ask(struct gdb *gdb, const char *question, const char *expected, struct error *err)
{
	const char *reply;

	if (has_ended(gdb))
		return 0;
	if (send_packet(gdb, question, err) || receive_packet(gdb, err))
		return -1;
	reply = strbuf_text(&gdb->reply);
	if (*reply == 'W' || *reply == 'X')
		return guest_wait(gdb->guest, err);
	if (!has_ended(gdb) && strncmp(reply, expected, strlen(expected)) != 0)
		return error_set(err, "QEMU's gdb stub answered \"%.40s\" to \"%.40s\"", reply,
				 question);
	return 0;
}

static int run_until_stop(struct gdb *gdb, const char *command, struct error *err)
{
	enum arch arch = gdb->guest->visit->kernel->arch;
	const struct strbuf *reply = &gdb->reply;

	gdb->pc = 0;
	gdb->argument = 0;
	if (ask(gdb, command, "T", err))
		return -1;
	/* Any signal but SIGTRAP means that the machine is going down. */
	if (strncmp(strbuf_text(reply), "T05", 3) != 0)
		return guest_wait(gdb->guest, err);
	if (ask(gdb, "g", "", err))
		return -1;
	if (has_ended(gdb))
		return 0;
	if (reply->length < (registers[arch].pc + 1) * WORD_DIGITS ||
	    !packet_read_word(reply->data + registers[arch].pc * WORD_DIGITS, &gdb->pc) ||
	    !packet_read_word(reply->data + registers[arch].argument * WORD_DIGITS, &gdb->argument))
		return error_set(err, "QEMU's gdb stub sent no registers");
	return 0;
}

static int set_breakpoints(struct gdb *gdb, const struct addresses *list, bool set,
			   struct error *err)
{
	char command[48];

	for (size_t i = 0; i < list->count; i++) {
		snprintf(command, sizeof(command), "%c0,%" PRIx64 ",4", set ? 'Z' : 'z',
			 list->items[i]);
		if (ask(gdb, command, "OK", err))
			return -1;
	}
	return 0;
}

int gdb_run_to(struct gdb *gdb, const struct addresses *breakpoints, struct error *err)
{
	if (set_breakpoints(gdb, breakpoints, true, err) || run_until_stop(gdb, "c", err))
		return -1;
	return set_breakpoints(gdb, breakpoints, false, err);
}

int gdb_resume(struct gdb *gdb, struct error *err)
{
	return send_packet(gdb, "c", err);
}

int gdb_step(struct gdb *gdb, struct error *err)
{
	return run_until_stop(gdb, "s", err);
}

int gdb_write_words(struct gdb *gdb, uint64_t address, const uint64_t *words, size_t count,
		    struct error *err)
{
	struct strbuf command = { 0 };
	int result = 0;

	for (size_t done = 0; done < count && !result; done += WORDS_PER_PACKET) {
		size_t piece = MIN(count - done, WORDS_PER_PACKET);

		strbuf_truncate(&command, 0);
		strbuf_addf(&command, "M%" PRIx64 ",%zx:", address + done * sizeof(*words),
			    piece * sizeof(*words));
		for (size_t i = 0; i < piece; i++)
			packet_add_word(&command, words[done + i]);
		result = ask(gdb, command.data, "OK", err);
	}
	strbuf_free(&command);
	return result;
}
