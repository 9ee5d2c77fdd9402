package workspace

import "slices"

// Zoom is the size of the window's text and controls, in percent. Zero stands for 100.
type Zoom int

var zoomSteps = []Zoom{50, 60, 70, 80, 90, 100, 110, 120, 130, 150, 170, 200, 250, 300}

// step returns the index of the nearest step that is not smaller, since a file may hold any number.
func (z Zoom) step() int {
	if z == 0 {
		z = 100
	}
	index, _ := slices.BinarySearch(zoomSteps, z)
	return min(index, len(zoomSteps)-1)
}

// Factor is 1 for the normal size.
func (z Zoom) Factor() float32 { return float32(zoomSteps[z.step()]) / 100 }

// Larger returns the next step up, or the last.
func (z Zoom) Larger() Zoom { return zoomSteps[min(z.step()+1, len(zoomSteps)-1)] }

// Smaller returns the next step down, or the first.
func (z Zoom) Smaller() Zoom { return zoomSteps[max(z.step()-1, 0)] }
