/*
 * link.h
 *	  Connects our nodes to one another, and to the joins that they watch.
 */
#ifndef BF_LINK_H
#define BF_LINK_H

extern void bf_install_executor_hook(void);

#endif /* BF_LINK_H */
