#include "common/events/event.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct event *event_list_push(struct event_list *list, const char *name)
{
	struct event *event;

	/* Not ARRAY_PUSH(): a failed parse takes events off again. */
	list->events = xreallocarray(list->events, list->count + 1, sizeof(*event));
	event = &list->events[list->count++];
	memset(event, 0, sizeof(*event));
	event->attr.size = sizeof(event->attr);
	snprintf(event->name, sizeof(event->name), "%s", name);
	return event;
}

void event_list_free(struct event_list *list)
{
	free(list->events);
	*list = (struct event_list){ 0 };
}
