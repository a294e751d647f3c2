#include "harness/doctor/doctor.h"

#include "harness/command.h"

static void print_section(const char *title, struct findings *findings)
{
	struct strbuf text = { 0 };

	findings_format(findings, title, &text);
	fputs(text.data, stdout);
	strbuf_free(&text);
	findings_free(findings);
}

static int run(const struct strvec *operands, struct progress *progress, struct error *err)
{
	struct findings findings = { 0 };
	struct event_access access;
	bool asked = doctor_check_events(&access, &findings);

	print_section("Events that this user can count", &findings);
	if (asked)
		doctor_check_paranoid(&access, &findings);
	doctor_check_counters("", &findings);
	print_section("\nAccess to counters", &findings);
	doctor_check_noise("", &findings);
	print_section("\nNoise in timed runs", &findings);
	doctor_check_programs(&findings);
	print_section("\nPrograms", &findings);
	return EXIT_DONE;
}

static const struct command doctor_command = {
	.name = "doctor",
	.summary = "say what can be measured here, and how to improve it",
	.about = "Checks permissions, the PMU, sources of noise and the programs that perfcost\n"
		 "starts. Each line is \"ok\", \"note\" or \"no\", with a fix where there is one.\n"
		 "It changes nothing, and its exit status is 0 whatever it finds.",
	.run = run,
};
COMMAND(doctor_command);
