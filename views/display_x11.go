//go:build !windows && !darwin

package views

// #cgo LDFLAGS: -lX11
// #include <X11/Xlib.h>
import "C"

func displayOpens() bool {
	display := C.XOpenDisplay(nil)
	if display != nil {
		C.XCloseDisplay(display)
	}
	return display != nil
}
