package workspace

import "testing"

func TestZoomStaysWithinItsSteps(t *testing.T) {
	for zoom, want := range map[Zoom][2]Zoom{0: {90, 110}, -5: {50, 60}, 50: {50, 60}, 140: {130, 170}, 9000: {250, 300}} {
		if got := [2]Zoom{zoom.Smaller(), zoom.Larger()}; got != want {
			t.Errorf("the steps around %d are %v, want %v", zoom, got, want)
		}
	}
}
