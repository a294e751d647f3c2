#include "harness/kernels/git.h"

#include "harness/util/file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Under a hook or "git bisect run", these may point at another repository. */
static const char *const foreign_variables[] = {
	"GIT_DIR",	  "GIT_WORK_TREE",	  "GIT_INDEX_FILE",
	"GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE",
};

/* The user's settings must not change our files or our output, or make git write or run things. */
static const char *const overrides[] = {
	"core.sparseCheckout=false", "core.splitIndex=false",	"core.fsmonitor=",
	"core.untrackedCache=false", "core.autocrlf=false",	"core.hooksPath=/dev/null",
	"submodule.recurse=false",   "log.showSignature=false", "i18n.logOutputEncoding=UTF-8",
	"core.ignoreStat=false",
};

static char *run_git(const char *repo, const char *setting, const char *const *args,
		     struct error *err)
{
	struct proc_spec spec = { .package = "git" };
	struct proc_io io = { 0 };
	struct strvec argv = { 0 };
	struct strvec env = { 0 };
	char *output = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(foreign_variables); i++)
		strvec_push(&env, foreign_variables[i]);
	strvec_pushl(&env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", setting, NULL);
	strvec_pushl(&argv, "git", "-C", repo, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(overrides); i++)
		strvec_pushl(&argv, "-c", overrides[i], NULL);
	while (*args)
		strvec_push(&argv, *args++);
	spec.argv = strvec_argv(&argv);
	spec.env = strvec_argv(&env);
	if (!proc_run(&spec, &io, err)) {
		if (io.out.length && io.out.data[io.out.length - 1] == '\n')
			strbuf_truncate(&io.out, io.out.length - 1);
		output = strbuf_detach(&io.out);
	}
	proc_io_free(&io);
	strvec_free(&argv);
	strvec_free(&env);
	return output;
}

char *git_ask(const char *repo, const char *const *args, struct error *err)
{
	return run_git(repo, NULL, args, err);
}

static char *take_line(const char **text)
{
	size_t length = strcspn(*text, "\n");
	char *line = xstrndup(*text, length);

	*text += length + ((*text)[length] == '\n');
	return line;
}

static char *resolve(const char *repo, const char *rev, struct error *err)
{
	char *peeled = xasprintf("%s^{commit}", rev);
	char *id = git_ask(repo, ARGV("rev-parse", "--verify", "--end-of-options", peeled), err);

	free(peeled);
	if (id && *id != '^')
		return id;
	if (id || strstr(err->text, "Needed a single revision"))
		error_set(err, "%s has no revision \"%s\"; check the name, or fetch it", repo, rev);
	else if (err->kind == ERROR_FAILED)
		error_prepend(err, "cannot use %s as a git repository", repo);
	free(id);
	return NULL;
}

int git_find_commit(const char *repo, const char *rev, struct commit *commit, struct error *err)
{
	const char *rest;
	char *text;

	commit->id = resolve(repo, rev, err);
	if (!commit->id)
		return -1;
	text = git_ask(repo, ARGV("log", "-1", "--format=%T%n%s%n%an <%ae>", commit->id, "--"),
		       err);
	if (!text)
		return -1;
	rest = text;
	commit->tree = take_line(&rest);
	commit->subject = take_line(&rest);
	commit->author = take_line(&rest);
	free(text);
	return 0;
}

void git_commit_free(struct commit *commit)
{
	free(commit->id);
	free(commit->tree);
	free(commit->subject);
	free(commit->author);
	*commit = (struct commit){ 0 };
}

int git_export(const char *repo, const char *id, const char *dir, bool recover, struct error *err)
{
	char *git_dir = git_ask(repo, ARGV("rev-parse", "--absolute-git-dir"), err);
	char *setting = xasprintf("GIT_INDEX_FILE=%s/index", dir);
	char *index_lock = path_join(dir, "index.lock");
	char *src = path_join(dir, "src");
	const char *const *read_tree =
		ARGV("--git-dir", git_dir, "--work-tree", src, "read-tree", "--reset", "-u", id);
	const char *const *clean =
		ARGV("--git-dir", git_dir, "--work-tree", src, "clean", "-qxdff");
	char *output = NULL;
	int result;

	unlink(index_lock);
	if (git_dir && !dir_make(src, err))
		output = run_git(src, setting, read_tree, err);
	/* Files that a killed git wrote are in no index, so no later export would remove them. */
	if (output && recover) {
		free(output);
		output = run_git(src, setting, clean, err);
	}
	result = output ? 0 : error_wrap(err, "cannot check out %.12s into %s", id, src);
	free(output);
	free(src);
	free(index_lock);
	free(setting);
	free(git_dir);
	return result;
}
