/*
 * A QEMU plugin that notes which instructions run in each timed window. It only watches, so the
 * guest's clock reads as it would without it. There is one virtual CPU, and hence no locking.
 */
#include "harness/guest/monitor/request.h"
#include "harness/guest/plugin/api.h"
#include "harness/guest/plugin/writer.h"
#include "microbench/mark.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct places {
	uint64_t *addresses;
	size_t count;
};

int qemu_plugin_version = 1;

static uint64_t plugin_id;
static int api_version;
static uint64_t start_address;
static uint64_t switch_address;
static unsigned int task_shift;
static struct places edges;
static struct places marks;

/* The translated code counts here each instruction that it starts, but a block's first. */
static uint64_t *later_insns;
static struct qemu_counter counter;

static struct block *running;
static bool in_case;
static bool in_window;
static uint64_t leaving_task;

/* QEMU reads the version before it passes any argument, but glibc shows a constructor them all. */
__attribute__((constructor)) static void claim_version(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		const char *version = strstr(argv[i], ",api=");

		if (version && !strcmp(argv[i - 1], "-plugin"))
			qemu_plugin_version = (int)strtol(version + strlen(",api="), NULL, 10);
	}
}

static void on_block(unsigned int cpu, void *block)
{
	if (in_window) {
		writer_add_step(running, 1 + *later_insns);
		if (leaving_task)
			writer_add_switch(leaving_task);
	}
	running = block;
	leaving_task = 0;
	*later_insns = 0;
}

static void on_edge(unsigned int cpu, void *index)
{
	if (!in_case)
		return;
	writer_add_step(running, 1 + (uintptr_t)index);
	if (in_window)
		writer_end_window();
	in_window = !in_window;
}

static void on_mark(unsigned int cpu, uint32_t info, uint64_t address, void *unused)
{
	static char text[256];
	static size_t length;

	text[length] = (char)(address & 0xff);
	if (text[length]) {
		length += length < sizeof(text) - 1;
		return;
	}
	length = 0;
	if (!strcmp(text, MARK_DIFFERENCE)) {
		writer_add_difference();
		return;
	}
	writer_begin_case(text);
	in_case = *text;
	in_window = false;
}

/* The first thing that the function does is to save a register of the task that it leaves. */
static void on_switch(unsigned int cpu, uint32_t info, uint64_t address, void *unused)
{
	if (!leaving_task)
		leaving_task = address >> task_shift;
}

static bool is_among(const struct places *places, uint64_t address)
{
	for (size_t i = 0; i < places->count && !(address >> 63); i++) {
		if (places->addresses[i] == address)
			return true;
	}
	return false;
}

static void copy_insn(const struct qemu_insn *insn, struct log_insn *copy)
{
	size_t size = qemu_plugin_insn_size(insn);
	const void *bytes;

	*copy = (struct log_insn){
		.address = qemu_plugin_insn_vaddr(insn),
		.size = (uint8_t)(size < sizeof(copy->bytes) ? size : sizeof(copy->bytes)),
	};
	bytes = qemu_plugin_insn_data(insn, copy->bytes, copy->size);
	if (api_version < API_COPIES_BYTES)
		memcpy(copy->bytes, bytes, copy->size);
}

static void count_insn(struct qemu_insn *insn)
{
	if (counter.scoreboard)
		qemu_plugin_register_vcpu_insn_exec_inline_per_vcpu(insn, API_ADD, counter, 1);
	else
		qemu_plugin_register_vcpu_insn_exec_inline(insn, API_ADD, later_insns, 1);
}

static struct qemu_block *block_argument(void *first, void *second)
{
	return api_version < API_PASSES_NO_ID ? second : first;
}

static void instrument(void *first, void *second)
{
	struct qemu_block *code = block_argument(first, second);
	uint64_t address = qemu_plugin_tb_vaddr(code);
	size_t count = qemu_plugin_tb_n_insns(code);
	struct block *block;

	if (address - MONITOR_BASE < MONITOR_SIZE)
		return;
	block = writer_allocate(NULL, sizeof(*block) + count * sizeof(*block->insns));
	block->number = 0;
	block->count = (uint32_t)count;
	qemu_plugin_register_vcpu_tb_exec_cb(code, on_block, API_NO_REGISTERS, block);
	for (size_t i = 0; i < count; i++) {
		struct qemu_insn *insn = qemu_plugin_tb_get_insn(code, i);

		copy_insn(insn, &block->insns[i]);
		if (i)
			count_insn(insn);
		if (is_among(&edges, block->insns[i].address))
			qemu_plugin_register_vcpu_insn_exec_cb(insn, on_edge, API_NO_REGISTERS,
							       (void *)i);
		if (is_among(&marks, block->insns[i].address))
			qemu_plugin_register_vcpu_mem_cb(insn, on_mark, API_NO_REGISTERS,
							 API_ANY_ACCESS, NULL);
		if (address == switch_address)
			qemu_plugin_register_vcpu_mem_cb(insn, on_switch, API_NO_REGISTERS,
							 API_ANY_ACCESS, NULL);
	}
}

static void begin_following(void)
{
	static uint64_t plain_counter;

	later_insns = &plain_counter;
	if (qemu_plugin_scoreboard_new) {
		counter.scoreboard = qemu_plugin_scoreboard_new(sizeof(*later_insns));
		later_insns = qemu_plugin_scoreboard_find(counter.scoreboard, 0);
	}
	qemu_plugin_register_vcpu_tb_trans_cb(plugin_id, instrument, NULL);
}

/* The boot is left alone, which is faster. What it has translated is then translated again. */
static void await_start(void *first, void *second)
{
	if (qemu_plugin_tb_vaddr(block_argument(first, second)) == start_address)
		qemu_plugin_reset(plugin_id, begin_following, NULL);
}

static void add_place(struct places *places, uint64_t address)
{
	places->addresses =
		writer_allocate(places->addresses, (places->count + 1) * sizeof(address));
	places->addresses[places->count++] = address;
}

int qemu_plugin_install(uint64_t id, const struct qemu_info *info, int argc, char **argv)
{
	const char *dir = NULL;

	plugin_id = id;
	api_version = info->version;
	/* On x86 the register goes on the task's stack, and on arm64 in its task_struct. */
	task_shift = strcmp(info->target, "x86_64") ? 6 : 14;
	for (int i = 0; i < argc; i++) {
		const char *value = strchr(argv[i], '=') + 1;
		uint64_t address = strtoull(value, NULL, 16);

		if (!strncmp(argv[i], "dir=", 4))
			dir = value;
		else if (!strncmp(argv[i], "start=", 6))
			start_address = address;
		else if (!strncmp(argv[i], "switch=", 7))
			switch_address = address;
		else if (!strncmp(argv[i], "edge=", 5))
			add_place(&edges, address);
		else if (!strncmp(argv[i], "mark=", 5))
			add_place(&marks, address);
	}
	if (!dir)
		_exit(0);
	writer_open(dir);
	qemu_plugin_register_vcpu_tb_trans_cb(id, await_start, NULL);
	return 0;
}
