/* What a stack says of its thread's activity. The one table of rules is in stack_roles.c. */
#pragma once

#include "merge/chunks/merged.h"
#include "model/activities.h"

typedef struct {
    Activity running; /* if the thread is on a CPU */
    Activity held;    /* if it is not */
    bool awaits_work; /* unless it is in a request */
} StackRole;

typedef struct StackRoles StackRoles;

/* No stack or symbol may be added while it lives. */
StackRoles *stack_roles_new(const Import *import);
void stack_roles_free(StackRoles *roles);

/* From any thread. Each stack is looked at once. */
StackRole stack_role(StackRoles *roles, StackId stack);
