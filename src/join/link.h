/*
 * link.h
 *	  Connects each BloomScan to the joins above it.
 */
#ifndef BF_LINK_H
#define BF_LINK_H

extern void bf_install_executor_hook(void);

#endif /* BF_LINK_H */
