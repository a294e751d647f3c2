#include "microbench/facts.h"

#include "common/arch.h"
#include "common/env.h"
#include "common/io.h"
#include "common/text.h"
#include "microbench/emit.h"

#include <elf.h>
#include <glob.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#define CPU_DIR "/sys/devices/system/cpu"
#define FILE_LIMIT (4 << 20)

/* Frees @value. */
static void report(const char *key, char *value)
{
	if (value && *value)
		emit(RECORD("env", key, value));
	free(value);
}

/* Tells files apart, and is short enough to need no library. */
static char *fingerprint(const struct strbuf *bytes)
{
	uint64_t sum = 14695981039346656037U;

	for (size_t i = 0; i < bytes->length; i++)
		sum = (sum ^ (unsigned char)bytes->data[i]) * 1099511628211U;
	return xasprintf("fnv1a:%016" PRIx64, sum);
}

static char *find_build_id(const struct strbuf *notes)
{
	struct strbuf id = { 0 };
	Elf64_Nhdr note;

	for (size_t at = 0; !id.length && at + sizeof(note) <= notes->length;) {
		size_t name_at = at + sizeof(note);
		size_t data_at;

		memcpy(&note, notes->data + at, sizeof(note));
		data_at = name_at + ((size_t)note.n_namesz + 3) / 4 * 4;
		at = data_at + ((size_t)note.n_descsz + 3) / 4 * 4;
		if (at > notes->length || note.n_type != NT_GNU_BUILD_ID || note.n_namesz != 4 ||
		    memcmp(notes->data + name_at, "GNU", 4))
			continue;
		strbuf_addstr(&id, "build-id:");
		for (size_t i = 0; i < note.n_descsz; i++)
			strbuf_addf(&id, "%02x", (unsigned char)notes->data[data_at + i]);
	}
	return id.data;
}

/* Without a build ID, the banner's build number and date must do. */
static char *identity(void)
{
	struct strbuf bytes = { 0 };
	struct error ignored;
	char *id = NULL;

	if (!io_read_file("/sys/kernel/notes", &bytes, FILE_LIMIT, &ignored))
		id = find_build_id(&bytes);
	if (!id && !io_read_file("/proc/version", &bytes, FILE_LIMIT, &ignored))
		id = fingerprint(&bytes);
	strbuf_free(&bytes);
	return id;
}

static char *config_hash(const char *release)
{
	char *path = xasprintf("/boot/config-%s", release);
	struct strbuf bytes = { 0 };
	struct error ignored;
	char *hash = NULL;

	if (!io_read_file("/proc/config.gz", &bytes, FILE_LIMIT, &ignored) ||
	    !io_read_file(path, &bytes, FILE_LIMIT, &ignored))
		hash = fingerprint(&bytes);
	strbuf_free(&bytes);
	free(path);
	return hash;
}

/* The banner is "Linux version RELEASE (USER@HOST) (COMPILER) #BUILD". */
static char *compiler(void)
{
	char *banner = io_read_setting("/proc/version");
	const char *start = banner ? strstr(banner, ") (") : NULL;
	const char *end = start ? strstr(start, ") #") : NULL;
	char *text = end ? xstrndup(start + 3, (size_t)(end - start - 3)) : NULL;

	free(banner);
	return text;
}

static char *mitigations(void)
{
	struct strbuf list = { 0 };
	glob_t files = { 0 };

	glob(CPU_DIR "/vulnerabilities/*", 0, NULL, &files);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		char *state = io_read_setting("%s", files.gl_pathv[i]);

		if (state && strcmp(state, "Not affected"))
			strbuf_addf(&list, "%s%s: %s", list.length ? " | " : "",
				    strrchr(files.gl_pathv[i], '/') + 1, state);
		free(state);
	}
	if (files.gl_pathc && !list.length)
		strbuf_addstr(&list, "none needed");
	globfree(&files);
	return list.data;
}

/* The value of @key in @cpu's block of /proc/cpuinfo. */
static char *cpuinfo_value(const char *cpuinfo, int cpu, const char *key)
{
	char *heading = xasprintf("processor\t: %d\n", cpu);
	const char *line = cpuinfo ? strstr(cpuinfo, heading) : NULL;

	free(heading);
	while (line && (line = strchr(line, '\n')) && *++line != '\n') {
		const char *value = text_after(line, key);

		if (value && (value = text_after(value + strspn(value, " \t"), ": ")))
			return xstrndup(value, strcspn(value, "\n"));
	}
	return NULL;
}

static char *cpu_model(const char *cpuinfo, int cpu)
{
	char *maker = cpuinfo_value(cpuinfo, cpu, "CPU implementer");
	char *part = cpuinfo_value(cpuinfo, cpu, "CPU part");
	char *model = maker && part ? xasprintf("implementer %s part %s", maker, part) :
				      cpuinfo_value(cpuinfo, cpu, "model name");

	free(maker);
	free(part);
	return model;
}

static char *hypervisor(void)
{
#ifdef __x86_64__
	unsigned int words[4];

	__cpuid(1, words[0], words[1], words[2], words[3]);
	if (!(words[2] >> 31))
		return xstrdup("none");
	__cpuid(0x40000000, words[0], words[1], words[2], words[3]);
	return xstrndup((const char *)&words[1], 3 * sizeof(words[1]));
#else
	return io_read_setting("/sys/hypervisor/type");
#endif
}

static char *machine_name(const char *model)
{
	struct utsname system;

	uname(&system);
	return xasprintf("%s (%s)", system.nodename, model ? model : "unknown CPU");
}

char *facts_machine(int cpu)
{
	AUTO_FREE char *cpuinfo = io_read_setting("/proc/cpuinfo");
	AUTO_FREE char *model = cpu_model(cpuinfo, cpu);

	return machine_name(model);
}

void facts_emit(int cpu)
{
	char *cpuinfo = io_read_setting("/proc/cpuinfo");
	char *model = cpu_model(cpuinfo, cpu);
	struct utsname system;

	uname(&system);
	report(ENV_RELEASE, xstrdup(system.release));
	report(ENV_IDENTITY, identity());
	/* A guest's kernel was examined by the harness, and hashing here is slow. */
	if (getpid() != 1)
		report(ENV_CONFIG_HASH, config_hash(system.release));
	report(ENV_COMPILER, compiler());
	report(ENV_MICROBENCH_COMPILER, xstrdup(__VERSION__));
	report(ENV_CMDLINE, io_read_setting("/proc/cmdline"));
	report(ENV_MITIGATIONS, mitigations());
	report(ENV_ARCH, xstrdup(arch_name(ARCH_HOST)));
	report(ENV_MACHINE, machine_name(model));
	report(ENV_CPU, model);
	report(ENV_CPU_INDEX, xasprintf("%d", cpu));
	report(ENV_MICROCODE, cpuinfo_value(cpuinfo, cpu, "microcode"));
	report(ENV_GOVERNOR, io_read_setting(CPU_DIR "/cpu%d/cpufreq/scaling_governor", cpu));
	report(ENV_CLOCKSOURCE,
	       io_read_setting("/sys/devices/system/clocksource/clocksource0/current_clocksource"));
	report(ENV_HYPERVISOR, hypervisor());
	report(ENV_PARANOID, io_read_setting("/proc/sys/kernel/perf_event_paranoid"));
	free(cpuinfo);
}

void facts_emit_number(const char *key, int decimals, double value)
{
	if (isfinite(value))
		report(key, xasprintf("%.*f", decimals, value));
}

void facts_emit_load(void)
{
	double load;

	if (getloadavg(&load, 1) == 1)
		facts_emit_number(ENV_LOAD, 2, load);
}

bool facts_core_may_be_shared(void)
{
	AUTO_FREE char *host = hypervisor();

	/* A guest is not told of the host's threads. */
	return !text_equal(host, "none") || io_read_number(CPU_DIR "/smt/active", 0);
}
