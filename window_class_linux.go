package main

// #include <stdlib.h>
// static void name_window(void) { setenv("RESOURCE_NAME", "mcploupe", 1); }
import "C"

// A desktop finds the window's entry by its WM_CLASS. GLFW takes that from this variable, or else
// from the title, which names the open server. Set in C, it stays out of what servers inherit.
func init() { C.name_window() }
