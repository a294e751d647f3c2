#include "common/events/modifiers.h"

#include "common/events/perf_only.h"
#include "common/events/pmu.h"

#include <stdlib.h>
#include <string.h>

#define PRECISE_MAX 3

static bool has(const char *letters, char letter)
{
	return strchr(letters, letter);
}

/* Naming a level leaves out the others; a group's levels add to those of a member. */
static void apply_levels(const char *letters, struct perf_event_attr *attr)
{
	bool open = !attr->exclude_user && !attr->exclude_kernel && !attr->exclude_hv;

	if (!strpbrk(letters, "ukh"))
		return;
	attr->exclude_user = (open || attr->exclude_user) && !has(letters, 'u');
	attr->exclude_kernel = (open || attr->exclude_kernel) && !has(letters, 'k');
	attr->exclude_hv = (open || attr->exclude_hv) && !has(letters, 'h');
}

static void apply_sides(const char *letters, struct perf_event_attr *attr)
{
	bool open = !attr->exclude_guest && !attr->exclude_host;

	if (!strpbrk(letters, "GH"))
		return;
	attr->exclude_guest = (open || attr->exclude_guest) && !has(letters, 'G');
	attr->exclude_host = (open || attr->exclude_host) && !has(letters, 'H');
}

bool modifiers_apply(const char *letters, bool leader, struct perf_event_attr *attr)
{
	unsigned int precise = attr->precise_ip;

	for (const char *letter = letters; *letter; letter++)
		precise += *letter == 'p';
	if (precise > PRECISE_MAX)
		return false;
	attr->precise_ip = precise & PRECISE_MAX;
	apply_levels(letters, attr);
	apply_sides(letters, attr);
	attr->exclude_idle |= has(letters, 'I');
	/* The kernel takes these two from a leader alone. */
	attr->pinned |= leader && has(letters, 'D');
	attr->exclusive |= leader && has(letters, 'e');
	return true;
}

static int check_letters(struct parser *parser, const struct word *word)
{
	for (size_t i = 0; word->text[i]; i++) {
		char letter = word->text[i];

		if (!has(MODIFIER_LETTERS, letter))
			return parser_fail(parser, word->at + i,
					   "unknown modifier \"%c\"; use u k h I G H p P D or e",
					   letter);
		if (perf_only_modifier(letter))
			return parser_fail(parser, word->at + i,
					   "the modifier \"%c\" " PERF_ONLY "%s", letter,
					   perf_only_modifier(letter));
		if (letter != 'p' && memchr(word->text, letter, i))
			return parser_fail(parser, word->at + i,
					   "modifier \"%c\" is given twice; drop one", letter);
	}
	return 0;
}

/*
 * perf lowers the precision until the event opens. That ends at what sysfs gives as the PMU's
 * most, or at none for an event that is not the CPU's or does not sample.
 */
static unsigned int most_precise(const char *sysfs, const struct perf_event_attr *attr)
{
	CLEANUP(strvec_free) struct strvec cores = { 0 };
	bool any_core = attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
	uint64_t most = 0;

	if (attr->sample_period)
		pmu_list_cores(sysfs, &cores);
	for (size_t i = 0; i < cores.count && !most; i++) {
		AUTO_FREE char *text = pmu_read(sysfs, cores.items[i], "caps", "max_precise");
		uint32_t type;

		if (text &&
		    (any_core || (pmu_type(sysfs, cores.items[i], &type) && type == attr->type)))
			text_to_u64(text, &most);
	}
	return (unsigned int)MIN(most, PRECISE_MAX);
}

int modifiers_parse(struct parser *parser, struct event *events, size_t count)
{
	struct word word;

	if (parser_word(parser, "a modifier: u k h I G H p P D or e", &word) ||
	    check_letters(parser, &word))
		return -1;
	for (size_t i = 0; i < count; i++) {
		if (!modifiers_apply(word.text, i == 0, &events[i].attr))
			return parser_fail(parser, word.at + (strrchr(word.text, 'p') - word.text),
					   "too many \"p\"; the most precise is ppp");
		if (has(word.text, 'P'))
			events[i].attr.precise_ip =
				MAX(events[i].attr.precise_ip,
				    most_precise(parser->options->sysfs, &events[i].attr)) &
				PRECISE_MAX;
	}
	return 0;
}

static void add_if(struct strbuf *out, bool condition, char letter)
{
	if (condition)
		strbuf_addch(out, letter);
}

void modifiers_format(const struct perf_event_attr *attr, struct strbuf *out)
{
	bool levels = attr->exclude_user || attr->exclude_kernel || attr->exclude_hv;

	add_if(out, levels && !attr->exclude_user, 'u');
	add_if(out, levels && !attr->exclude_kernel, 'k');
	add_if(out, levels && !attr->exclude_hv, 'h');
	add_if(out, attr->exclude_idle, 'I');
	add_if(out, attr->exclude_host && !attr->exclude_guest, 'G');
	add_if(out, attr->exclude_guest && !attr->exclude_host, 'H');
	strbuf_add(out, "ppp", attr->precise_ip);
	add_if(out, attr->pinned, 'D');
	add_if(out, attr->exclusive, 'e');
}
