#include "harness/kernels/apt.h"

#include "common/env.h"
#include "common/io.h"
#include "common/text.h"
#include "harness/kernels/cache.h"
#include "harness/kernels/load.h"
#include "harness/util/file.h"
#include "harness/util/proc.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LISTS_FRESH_SECONDS (24 * 3600)
/* A package that the lists lack is looked for in new ones, but not again and again. */
#define LISTS_RETRY_SECONDS 60
#define APT_TIMEOUT_SECONDS 3600
#define META_DEPTH_MAX 8
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789+.-"

/* The machine's hooks and extra indexes serve its own apt state, not ours. */
static const char settings[] = "#clear APT::Update::Pre-Invoke;\n"
			       "#clear APT::Update::Post-Invoke;\n"
			       "#clear APT::Update::Post-Invoke-Success;\n"
			       "#clear APT::Update::Post-Invoke-Stats;\n"
			       "#clear APT::Architectures;\n"
			       "#clear Acquire::IndexTargets::deb::Contents-deb;\n"
			       "#clear Acquire::IndexTargets::deb::DEP-11;\n"
			       "#clear Acquire::IndexTargets::deb::DEP-11-icons;\n"
			       "#clear Acquire::IndexTargets::deb::DEP-11-icons-small;\n"
			       "#clear Acquire::IndexTargets::deb::CNF;\n"
			       "Acquire::Languages \"none\";\n"
			       "Acquire::Retries \"1\";\n"
			       "APT::Cmd::Pattern-Only \"true\";\n";

struct apt {
	const char *arch; /* as Debian names it */
	char *dir;
	char *stamp; /* as old as the lists */
	char *memo; /* holds what the wanted package last resolved to */
	char *resolved; /* PACKAGE=VERSION of the package with the image */
	struct strbuf complaints; /* from the last update */
	struct progress *progress;
};

bool apt_is_package(const char *text)
{
	const char *end = text + strspn(text, NAME_CHARACTERS);

	if (*end == '=' && end[1])
		end += 1 + strspn(end + 1, NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ:~");
	return isalnum((unsigned char)*text) && !*end;
}

static int run_apt(const struct apt *apt, const char *const *command, const char *dir,
		   struct proc_io *io, struct error *err)
{
	struct proc_spec spec = { .dir = dir, .env = ARGV("LC_ALL=C"), .package = "apt" };
	struct strvec argv = { 0 };
	int result;

	strvec_pushl(&argv, command[0], "-q", NULL);
	strvec_pushf(&argv, "--config-file=%s/apt.conf", apt->dir);
	strvec_pushf(&argv, "--option=APT::Architecture=%s", apt->arch);
	strvec_pushf(&argv, "--option=APT::Architectures::=%s", apt->arch);
	strvec_pushf(&argv, "--option=Dir::State=%s", apt->dir);
	strvec_pushf(&argv, "--option=Dir::State::lists=%s/lists", apt->dir);
	strvec_pushf(&argv, "--option=Dir::Cache=%s", apt->dir);
	strvec_pushl(&argv, "--option=Dir::State::status=/dev/null",
		     "--option=Dir::Cache::pkgcache=pkgcache.bin",
		     "--option=Dir::Cache::srcpkgcache=", NULL);
	while (*++command)
		strvec_push(&argv, *command);
	spec.argv = strvec_argv(&argv);
	io->timeout_seconds = APT_TIMEOUT_SECONDS;
	result = proc_run(&spec, io, err);
	strvec_free(&argv);
	return result;
}

/* One source that is down must not stop us: its complaint counts only if the package is missing. */
static int update(struct apt *apt, struct error *err)
{
	struct proc_io io = { 0 };
	int result;

	progress_status(apt->progress, "updating the %s package lists", apt->arch);
	result = run_apt(apt, ARGV("apt-get", "update"), NULL, &io, err);
	if (io.exit_code >= 0)
		result = file_write(apt->stamp, "", 0, err);
	strbuf_rtrim(&io.errors);
	strbuf_truncate(&apt->complaints, 0);
	if (io.errors.length)
		strbuf_addf(&apt->complaints, "\napt-get update said:\n%s",
			    proc_tail(io.errors.data, 5));
	proc_io_free(&io);
	return result;
}

/* The value of @key in a package's description, or "". */
static char *field(const char *description, const char *key)
{
	char *label = xasprintf("\n%s: ", key);
	const char *line = strstr(description, label);
	const char *value = line ? line + strlen(label) : "";

	free(label);
	return xstrndup(value, strcspn(value, "\n"));
}

/* The kernel package that a meta-package depends on, or NULL. */
static char *kernel_dependency(const char *description)
{
	char *depends = field(description, "Depends");
	struct strvec words = { 0 };
	char *found = NULL;

	strvec_split(&words, depends, " ,|()");
	for (size_t i = 0; i < words.count && !found; i++) {
		const char *word = words.items[i];

		if ((text_after(word, "linux-image-") || text_after(word, "linux-binary-")) &&
		    apt_is_package(word))
			found = xstrdup(word);
		if (found && i + 2 < words.count && !strcmp(words.items[i + 1], "=")) {
			free(found);
			found = xasprintf("%s=%s", word, words.items[i + 2]);
		}
	}
	strvec_free(&words);
	free(depends);
	return found;
}

/* Sets apt->resolved, which stays NULL if the lists lack the package. */
static int resolve(struct apt *apt, const char *package, int depth, struct error *err)
{
	struct proc_io io = { 0 };
	int result = run_apt(apt, ARGV("apt-cache", "show", "--no-all-versions", package), NULL,
			     &io, err);
	char *version = field(strbuf_text(&io.out), "Version");
	char *next = kernel_dependency(strbuf_text(&io.out));

	if (io.exit_code > 0)
		result = 0;
	if (!result && next && depth < META_DEPTH_MAX)
		result = resolve(apt, next, depth + 1, err);
	else if (!result && *version)
		apt->resolved = xasprintf("%.*s=%s", (int)strcspn(package, "="), package, version);
	free(next);
	free(version);
	proc_io_free(&io);
	return result;
}

static int download(const char *dir, void *context, struct error *err)
{
	const struct apt *apt = context;
	struct proc_io io = { 0 };
	int result;

	progress_note(apt->progress, "downloading %s", apt->resolved);
	result = run_apt(apt, ARGV("apt-get", "download", apt->resolved), dir, &io, err);
	proc_io_free(&io);
	/* The archive may have moved on, so the next attempt starts with new lists. */
	if (result && err->kind == ERROR_FAILED)
		unlink(apt->stamp);
	return result ? error_wrap(err, "cannot download %s", apt->resolved) : 0;
}

static char *entry_key(const struct apt *apt)
{
	return xasprintf("%s_%s", apt->resolved, apt->arch);
}

/* The folder with the package that the memo names, or NULL. */
static char *recall(struct apt *apt)
{
	char *key;
	char *dir;

	apt->resolved = io_read_setting("%s", apt->memo);
	if (!apt->resolved)
		return NULL;
	key = entry_key(apt);
	dir = cache_find("packages", key);
	free(key);
	if (!dir) {
		free(apt->resolved);
		apt->resolved = NULL;
	}
	return dir;
}

static int look_up(struct apt *apt, const char *package, struct error *err)
{
	if (cache_age_seconds(apt->stamp) < LISTS_FRESH_SECONDS && resolve(apt, package, 0, err))
		return -1;
	if (apt->resolved || cache_age_seconds(apt->stamp) < LISTS_RETRY_SECONDS)
		return 0;
	return update(apt, err) ? -1 : resolve(apt, package, 0, err);
}

/* Gives the folder that holds the .deb, or NULL. */
static char *fetch(struct apt *apt, const char *package, struct error *err)
{
	char *dir = cache_age_seconds(apt->memo) < LISTS_FRESH_SECONDS ? recall(apt) : NULL;
	char *key;

	if (dir || look_up(apt, package, err))
		return dir;
	if (!apt->resolved) {
		/* A kernel that has left the archive may still be in the cache. */
		dir = recall(apt);
		if (!dir)
			error_as(err, ERROR_BAD_KERNEL,
				 "this machine's apt sources have no package %s for %s; "
				 "\"apt-cache search linux-image\" lists kernels%s",
				 package, apt->arch, strbuf_text(&apt->complaints));
		return dir;
	}
	key = entry_key(apt);
	dir = cache_get("packages", key, download, apt, err);
	free(key);
	if (!dir || !file_replace(apt->memo, apt->resolved, strlen(apt->resolved), err))
		return dir;
	free(dir);
	return NULL;
}

/* Makes the private state and locks it. Returns the lock's descriptor, or -1. */
static int open_state(struct apt *apt, const char *package, struct error *err)
{
	char *area = xasprintf("apt/%s", apt->arch);
	char *name = path_component(package);
	struct strvec paths = { 0 };
	int lock_fd = -1;

	apt->dir = dir_cache(area, err);
	if (apt->dir) {
		apt->stamp = path_join(apt->dir, "updated");
		apt->memo = xasprintf("%s/resolved-%s", apt->dir, name);
		strvec_pushf(&paths, "%s/perfcost.lock", apt->dir);
		strvec_pushf(&paths, "%s/lists/partial", apt->dir);
		strvec_pushf(&paths, "%s/apt.conf", apt->dir);
		lock_fd = file_lock(paths.items[0], true, err);
	}
	if (lock_fd >= 0 && (dir_make(paths.items[1], err) ||
			     file_write(paths.items[2], settings, strlen(settings), err))) {
		close(lock_fd);
		lock_fd = -1;
	}
	strvec_free(&paths);
	free(name);
	free(area);
	return lock_fd;
}

static int load_download(struct kernel *kernel, const struct apt *apt, const char *dir,
			 struct error *err)
{
	struct strvec names = { 0 };
	int result = dir_list(dir, &names, err);

	if (!result && !names.count) {
		dir_remove(dir);
		result = error_set(err, "apt-get downloaded nothing for %s", apt->resolved);
	}
	if (!result) {
		char *path = path_join(dir, names.items[0]);

		result = load_path(kernel, path, apt->progress, err);
		free(path);
	}
	strvec_free(&names);
	return result;
}

static const char *debian_arch(const char *package, const enum arch *arch)
{
	enum arch chosen = ARCH_HOST;

	if (arch)
		chosen = *arch;
	else if (strstr(package, "-arm64"))
		chosen = ARCH_ARM64;
	else if (strstr(package, "-amd64"))
		chosen = ARCH_X86_64;
	return chosen == ARCH_ARM64 ? "arm64" : "amd64";
}

int apt_prepare(struct kernel *kernel, const char *package, const enum arch *arch,
		struct progress *progress, struct error *err)
{
	struct apt apt = { .arch = debian_arch(package, arch), .progress = progress };
	char *dir = NULL;
	int result = -1;
	int lock_fd;

	if (!apt_is_package(package))
		return error_set(err, "\"%s\" is not the name of a package", package);
	lock_fd = open_state(&apt, package, err);
	if (lock_fd >= 0) {
		dir = fetch(&apt, package, err);
		close(lock_fd);
	}
	if (dir)
		result = load_download(kernel, &apt, dir, err);
	if (!result) {
		size_t length = strcspn(apt.resolved, strchr(package, '=') ? "" : "=");

		dict_setf(&kernel->env, ENV_SOURCE, "apt:%.*s", (int)length, apt.resolved);
		if (strcmp(apt.arch, debian_arch(apt.resolved, NULL)))
			dict_setf(&kernel->env, ENV_SOURCE, "apt:%.*s:%s", (int)length,
				  apt.resolved, apt.arch);
	}
	free(dir);
	free(apt.dir);
	free(apt.stamp);
	free(apt.memo);
	free(apt.resolved);
	strbuf_free(&apt.complaints);
	return result;
}
