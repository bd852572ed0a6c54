/*
 * costing.h
 *	  Offers the planner a hash join where its filter would beat look-ups.
 */
#ifndef BF_COSTING_H
#define BF_COSTING_H

/* For _PG_init(). */
extern void bf_install_costing_hook(void);

#endif /* BF_COSTING_H */
