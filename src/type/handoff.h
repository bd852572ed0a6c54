/*
 * handoff.h
 *	  Temporary files that outlive the parallel worker that wrote them.
 *
 * A partial aggregate's state must otherwise pass through a tuple, and each
 * process on its way makes a copy of that.
 */
#ifndef BF_HANDOFF_H
#define BF_HANDOFF_H

#include "nodes/execnodes.h"
#include "storage/fd.h"

/* Names a file to the other processes of the query. */
typedef struct HandoffName
{
	Oid tablespace;
	int32 pid;
	uint32 number;
} HandoffName;

/* Is this a parallel query, whose leader will remove its files? */
extern bool bf_can_hand_off(const EState *estate);

extern File bf_create_handoff_file(HandoffName *name);
extern File bf_open_handoff_file(HandoffName name);

extern void bf_install_handoff_hooks(void);

#endif /* BF_HANDOFF_H */
