/*
 * planner.h
 *	  Adds our nodes to finished plans.
 */
#ifndef BF_PLANNER_H
#define BF_PLANNER_H

extern void bf_install_planner_hook(void);

#endif /* BF_PLANNER_H */
