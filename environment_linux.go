package main

// Set in C, these variables stay out of what servers inherit.

/*
#include <stdlib.h>

__attribute__((constructor)) static void prepare_environment(void) {
	// A desktop finds the window's entry by its WM_CLASS. GLFW takes that from here, or else from the title.
	setenv("RESOURCE_NAME", "mcploupe", 1);
	// GTK starts before any of our Go code, only for the file dialogs, and would load the graphics driver.
	setenv("GDK_GL", "disable", 1);
}
*/
import "C"
